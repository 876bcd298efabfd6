"""Archives that are odd, damaged or too large. Ordinary ones are in test_layouts.py."""

import gzip
import io
import os
import tarfile
import zipfile

import pytest

from programs import SAMPLE, blizzard, results, verdicts, write

CASE = {"1.in": SAMPLE, "1.ans": "20\n"}


def zipped(files):
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w") as archive:
        for name, text in files:
            archive.writestr(name, text)
    return stream.getvalue()


def tar_entry(name, text="", **fields):
    entry = tarfile.TarInfo(name)
    for field, value in {"size": len(text), **fields}.items():
        setattr(entry, field, value)
    return entry.tobuf() + text.encode() + bytes(-len(text) % 512)


def tarred(*entries):
    return b"".join([*(tar_entry(*item) for item in CASE.items()), *entries, bytes(1024)])


def refusal(folder, name, content):
    done = blizzard("judge", name, cwd=write(folder, {name: content}), code=2)
    assert done.stdout == "" and name in done.stderr
    return done.stderr


@pytest.mark.parametrize("locale", ["C", "C.UTF-8"])
def test_names_in_any_encoding(tmp_path, locale):
    plain = zipped([("KKKK/1.in", SAMPLE), ("KKKK/1.ans", "20"), ("LL.in", SAMPLE),
                    ("LL.ans", "20"), ("한글.in", SAMPLE), ("한글.ans", "20"),
                    ("win\\1.in", SAMPLE), ("win\\1.ans", "20")])
    legacy = plain.replace(b"KKKK", "예제".encode("cp949")).replace(b"LL.", b"\xff\xfe.")
    write(tmp_path, {"p.zip": legacy})
    assert verdicts(tmp_path / "p.zip", env={"LC_ALL": locale}) == dict.fromkeys(
        ["예제/1", r"\xff\xfe", "한글", "win/1"], "accepted")


def test_an_error_names_the_file_inside(tmp_path):
    write(tmp_path, {"p.zip": zipped([("t/1.in", "5 3\n1 2\n")])})
    error = results("judge", "p.zip", cwd=tmp_path, code=1)[0]["error"]
    assert (error["file"], error["line"]) == ("p.zip/t/1.in", 2)


def test_links_stay_inside_and_nothing_is_written(tmp_path):
    write(tmp_path, {"outside.in": SAMPLE, "here/p.tar": tarred(
        tar_entry("soft.in", type=tarfile.SYMTYPE, linkname="1.in"),
        tar_entry("hard.in", type=tarfile.LNKTYPE, linkname="1.in"),
        tar_entry("up.in", type=tarfile.SYMTYPE, linkname="../outside.in"),
        tar_entry("root.in", type=tarfile.SYMTYPE, linkname=str(tmp_path / "outside.in")),
        tar_entry("loop.in", type=tarfile.SYMTYPE, linkname="loop.in"),
        tar_entry("pipe.in", type=tarfile.FIFOTYPE),
        tar_entry("twice.in", SAMPLE), tar_entry("twice.in", SAMPLE),
        tar_entry("../escaped.in", SAMPLE))})
    assert verdicts("p.tar", cwd=tmp_path / "here", code=1) == {
        "1": "accepted", **dict.fromkeys(["soft", "hard", "escaped"], "solved"),
        **dict.fromkeys(["up", "root", "loop", "pipe", "twice"], "unreadable")}
    assert {path.name for path in tmp_path.rglob("*")} == {"outside.in", "here", "p.tar"}


def test_a_damaged_digit_is_never_judged(tmp_path):
    whole = zipped([*CASE.items(), ("2.in", SAMPLE), ("2.ans", "20 \n")])
    damaged = whole.replace(b"20 \n", b"21 \n")
    assert verdicts(write(tmp_path, {"p.zip": damaged}) / "p.zip", code=1) == {
        "1": "accepted", "2": "unreadable"}
    stored = gzip.compress(tarred(), compresslevel=0)
    assert "damaged" in refusal(tmp_path, "p.tgz", stored.replace(b"20\n\0", b"21\n\0"))


def test_an_archive_that_is_cut_short_is_refused_whole(tmp_path):
    for name, whole in (("p.zip", zipped(CASE.items())), ("p.tar.gz", gzip.compress(tarred())),
                        ("p.tar", tarred()[:-1024])):
        for kept in (0, 10, len(whole) // 2 + 1, len(whole) - 5):
            refusal(tmp_path, name, whole[:kept])
    assert "cut short" in refusal(tmp_path, "between-entries.tar", tarred()[:1024])


def test_refuses_what_expands_past_the_limit(tmp_path):
    mib = gzip.compress(bytes(1 << 20))
    stated = gzip.compress(tar_entry("1.in", size=2049 << 20)) + mib * 2050
    assert "2048 MiB" in refusal(tmp_path, "stated.tgz", stated)
    assert "2048 MiB" in refusal(tmp_path, "tail.tgz", gzip.compress(tarred()) + mib * 2049)

    def stating(size):
        honest = zipped([("1.in", SAMPLE)])
        sizes = len(SAMPLE).to_bytes(4, "little")
        return honest.replace(sizes * 2, sizes + size.to_bytes(4, "little"))

    assert "2048 MiB" in refusal(tmp_path, "p.zip", stating(3 << 30))
    assert verdicts(write(tmp_path, {"p.zip": stating(9)}) / "p.zip", code=1) == {"1": "unreadable"}


@pytest.mark.plain_only
def test_refuses_too_many_entries(tmp_path):
    folders = gzip.compress(tar_entry("a", type=tarfile.DIRTYPE) * 1000)
    assert "500000 entries" in refusal(tmp_path, "p.tgz", folders * 501)


@pytest.mark.parametrize("name, most, why", [
    (lambda n: "a/" * n + "1.in", 64, "64 folders deep"),
    (lambda n: "a\\" * n + "1.in", 64, "64 folders deep"),
    (lambda n: ("a" * 200 + "/") * 4 + "1.in".rjust(n - 804, "1"), 1024, "over 1024 bytes")],
    ids=["depth", "windows", "length"])
def test_refuses_a_path_past_its_limits(tmp_path, name, most, why):
    write(tmp_path, {"p.zip": zipped([(name(most), SAMPLE)])})
    assert len(results("judge", tmp_path / "p.zip")) == 1
    assert why in refusal(tmp_path, "p.zip", zipped([(name(most + 1), SAMPLE)]))


@pytest.mark.parametrize("below, count", [("a/" * 60, 9_000), (("a" * 15 + "/") * 60, 3_000)],
                         ids=["folders", "names"])
def test_refuses_paths_that_are_too_much_together(tmp_path, below, count):
    packed = zipped((f"{i}/{below}1.in", "") for i in range(count))
    assert "too many files and folders" in refusal(tmp_path, "p.zip", packed)


def test_says_what_it_cannot_open(tmp_path):
    assert "unpack it first" in refusal(tmp_path, "p.7z", "7z")
    assert "no case" in refusal(tmp_path, "p.zip", zipped([("README.md", "")]))
    os.mkfifo(tmp_path / "pipe.zip")
    assert "not a regular file" in blizzard("judge", tmp_path / "pipe.zip", code=2).stderr
