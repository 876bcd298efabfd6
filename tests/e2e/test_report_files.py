"""The reports for other programs, read back by parsers that share nothing with the writers."""

import csv
import io
import json
import os
import resource
import shutil
import signal
import subprocess
from xml.etree import ElementTree

import pytest

from programs import SAMPLE, blizzard, finish, start, write

AWKWARD = ['a,b;"c"', "<x>&amp;]]>", "it's", "two\nlines\tand a tab", "예제 ①", "😀", "back\\slash",
           " spaced ", "%s{0}", "$(id)`id`"]
FORMULAS = ["=1+1", "+1", "-1", "@SUM(A1)", " =1", "\t=1", "＝1"]
MIXED = {"a.in": SAMPLE, "a.ans": "20", "b.in": SAMPLE, "b.ans": "19", "c.in": "5 3\n<&>\n",
         "d.in": "# note\n" + SAMPLE, "d.ans": "20"}

NAMES_IN = {
    "json": lambda data: [case["name"] for case in json.loads(data)["cases"]],
    "jsonl": lambda data: [json.loads(line)["name"] for line in data.splitlines()],
    "csv": lambda data: [row["name"] for row in rows(data)],
    "junit": lambda data: [case.get("name") for case in ElementTree.XML(data).iter("testcase")],
    "gradescope": lambda data: [test["name"] for test in json.loads(data)["tests"]],
}


def rows(data):
    return list(csv.DictReader(io.StringIO(data.decode("utf-8-sig"), newline=""), strict=True))


def report(folder, form, *arguments, code=0):
    return blizzard("judge", ".", "--format", form, *arguments, cwd=folder, code=code,
                    encoding=None).stdout


def cases_named(folder, names):
    return write(folder, {name + ".in": SAMPLE for name in names})


@pytest.mark.parametrize("form", NAMES_IN)
def test_awkward_names_come_back_intact(tmp_path, server, form):
    tests = cases_named(tmp_path / "tests", AWKWARD)
    printed = report(tests, form)
    assert sorted(NAMES_IN[form](printed)) == sorted(AWKWARD)

    saved = tmp_path / "report"
    for command in (["judge", "."], ["submit", ".", "--id=b", "--wait"], ["results", "b"]):
        table = server.run(*command, "--format", form, "--output", saved, cwd=tests).stdout
        assert table.startswith("CASE") and "10 cases" in table
        assert saved.read_bytes() == (b"\xef\xbb\xbf" if form == "csv" else b"") + printed
        saved.unlink()
    one = server.run("results", "b", "--case", AWKWARD[1], "--format", form, encoding=None)
    assert NAMES_IN[form](one.stdout) == [AWKWARD[1]]


def test_what_a_format_cannot_hold_is_spelled_out(tmp_path):
    cases_named(tmp_path, [os.fsdecode(b"\x01\xff") + "\uffff\r\x85"])
    assert NAMES_IN["junit"](report(tmp_path, "junit")) == ["\\x01\\xff\\uffff\r\x85"]
    assert NAMES_IN["csv"](report(tmp_path, "csv")) == ["\\x01\\xff\uffff\\x0d\\u0085"]


def test_csv_holds_no_formula(tmp_path):
    write(tmp_path, {name + ".in": "" for name in FORMULAS})
    table = rows(blizzard("judge", "--format=csv", "--", *(name + ".in" for name in FORMULAS),
                          cwd=tmp_path, code=1, encoding=None).stdout)
    assert [row["name"] for row in table] == ["'" + name for name in FORMULAS]
    assert all(row["detail"].startswith(row["name"] + ".in: ") for row in table)


def test_csv_columns(tmp_path):
    table = rows(report(write(tmp_path, MIXED), "csv", code=1))
    assert [[row[key] for key in ("index", "verdict", "score", "claimed", "error_code",
                                  "warning_codes")] for row in table] == [
        ["0", "accepted", "20", "20", "", ""], ["1", "wrong_answer", "20", "19", "", ""],
        ["2", "invalid_input", "", "", "not_an_integer", ""],
        ["3", "accepted", "20", "20", "", "skipped_text"]]
    assert sum(n * int(table[0][f"exploded_{n}"]) for n in (1, 2, 3)) == 20
    assert table[1]["detail"] == "expected 20, got 19"
    assert all(None not in row and None not in row.values() for row in table)


def test_junit_tells_failures_from_errors(tmp_path):
    root = ElementTree.XML(report(write(tmp_path, MIXED), "junit", code=1))
    for element in (root, *root):
        assert [element.get(key) for key in ("tests", "failures", "errors")] == ["4", "1", "1"]
    a, b, c, d = root.iterfind("testsuite/testcase[@classname][@time]")
    assert list(a) == []
    assert b.findtext("failure") == "wrong_answer: expected 20, got 19"
    assert "c.in:2" in c.findtext("error") and "<&>" in c.find("error").get("message")
    assert "# note" in d.findtext("system-out")


def test_gradescope_shows_only_samples(tmp_path):
    shown = ["data/sample/1", "data/sample/group/1", "example_2", "sample-1", "예제1"]
    secret = ["1", "counterexample", "data/secret/sample-1", "examples/big/1", "sampled",
              "sample_large_stress", "비공개/sample1"]
    write(cases_named(tmp_path, shown + secret), {"1.ans": "19"})
    for flags, rest in (([], "hidden"), (["--visibility=after_due_date"], "after_due_date")):
        document = json.loads(report(tmp_path, "gradescope", *flags, code=1))
        assert {test["name"]: test["visibility"] for test in document["tests"]} == {
            **dict.fromkeys(shown, "visible"), **dict.fromkeys(secret, rest)}
    assert (document["score"], document["stdout_visibility"]) == (11, "hidden")
    assert document["tests"][0] == {"name": "1", "score": 0, "max_score": 1, "status": "failed",
                                    "output": "wrong_answer: expected 20, got 19",
                                    "visibility": "after_due_date"}


@pytest.mark.parametrize("given, visible", [
    (["."], 4), (["data"], 2), (["data/sample"], 0), (["data/secret"], 0), (["examples"], 1),
    (["examples", "data/sample"], 1), (["examples/1.in"], 0), (["examples/sample-2.in"], 1),
    (["examples.zip"], 1), (["data.zip"], 2)])
def test_only_names_below_the_given_folder_make_a_sample(tmp_path, given, visible):
    cases_named(tmp_path, ["data/secret/sample-1", "data/sample/1", "data/sample/a/1",
                           "examples/1", "examples/sample-2"])
    if given[0].endswith(".zip"):
        shutil.make_archive(tmp_path / given[0][:-4], "zip", tmp_path, given[0][:-4])
    printed = blizzard("judge", *given, "--format=gradescope", cwd=tmp_path).stdout
    assert [each["visibility"] for each in json.loads(printed)["tests"]].count("visible") == visible
    said = blizzard("assign", "w", "--db=x.db", *(f"--tests={each}" for each in given),
                    cwd=tmp_path).stdout
    assert said.endswith(f"students can see {visible or 'none'}\n")


def test_the_suffix_of_the_output_file_implies_a_format(tmp_path):
    for name, form in (("r.json", "json"), ("r.jsonl", "jsonl"), ("new/r.CSV", "csv"),
                       ("r.xml", "junit")):
        blizzard("judge", "-", "--output", name, text=SAMPLE, cwd=tmp_path)
        assert NAMES_IN[form]((tmp_path / name).read_bytes()) == ["stdin"]
    for path in ("-", "/dev/stdout"):
        done = blizzard("judge", "-", "--format=json", "--output", path, text=SAMPLE)
        assert NAMES_IN["json"](done.stdout) == ["stdin"]


def test_an_output_file_is_replaced_whole_or_not_at_all(tmp_path):
    old = write(tmp_path, {"out/r.jsonl": "old", "all.in": SAMPLE * 3000}) / "out" / "r.jsonl"
    old.chmod(0o640)

    def untouched():
        return old.read_text() == "old" and os.listdir(old.parent) == [old.name]

    def limit_file_size():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (4096, 4096))

    done = blizzard("judge", tmp_path, "--output", old, preexec_fn=limit_file_size, code=3)
    assert f"cannot write {old}: File too large" in done.stderr and untouched()

    # The table has begun, so the report has too; standard input is never closed.
    client = start("judge", "-", "--all", "--output", old, stdin=subprocess.PIPE)
    feeder = subprocess.Popen(["yes", SAMPLE], stdout=client.stdin)
    assert client.stdout.readline().startswith("CASE")
    client.kill()
    finish(client, -9)
    feeder.wait()
    assert untouched()

    (tmp_path / "link").symlink_to(old)
    blizzard("judge", "all.in", "--format=jsonl", "--output=link", cwd=tmp_path)
    assert len(old.read_text().splitlines()) == 3000 and old.stat().st_mode & 0o777 == 0o640


def test_refuses_an_output_file_before_judging(tmp_path):
    files = {**MIXED, "a.out": "20", "t.zip": ""}
    write(tmp_path, files)
    for path in (".", "a.in/report.xml", "b.in", "t.zip", tmp_path / "a.out"):
        done = blizzard("judge", "a.in", "--output", path, cwd=tmp_path, code=2)
        assert done.stdout == "" and str(path) in done.stderr
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == files
