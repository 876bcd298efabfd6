"""blizzard judge and blizzard solve: verdicts, files and exit codes."""

import csv
import json
import os
import re
import unicodedata
from pathlib import Path

import pytest

from programs import DATA, ROOT, SAMPLE, blizzard, results, verdicts, write

# Published cases that the project may not hold: folders "official" and "public".
OUTSIDE = Path(os.environ.get("BLIZZARD_OUTSIDE_CASES", ROOT.parent / "shared" / "cases"))


@pytest.fixture(params=["in-process", "server"])
def where(request):
    return [request.getfixturevalue("server").flag] if request.param == "server" else []


@pytest.mark.parametrize("folder", [
    DATA / "traps", DATA / "warned", DATA / "messy",
    *(pytest.param(OUTSIDE / name, marks=pytest.mark.may_skip) for name in ("official", "public"))
], ids=lambda path: path.name)
def test_accepts_every_known_case(folder, where):
    if folder.parent == OUTSIDE and not folder.exists():
        pytest.skip(f"{folder} is absent")
    expected = {path.stem: "accepted" for path in folder.glob("*.in")}
    assert expected and verdicts(folder, *where) == expected


def test_refuses_each_invalid_file_at_its_line(where):
    with open(DATA / "invalid" / "expected.tsv") as table:
        expected = {row["file"]: row["line"] for row in csv.DictReader(table, delimiter="\t")}
    cases = results("judge", DATA / "invalid", *where, code=1)
    assert {case["verdict"] for case in cases} == {"invalid_input"}
    assert {Path(case["error"]["file"]).name: str(case["error"].get("line", "-"))
            for case in cases} == expected
    assert "--rules codetree" in cases[1]["error"]["message"]


def test_warns_about_broken_guarantees_and_strict_refuses_them():
    expected = {"gap": "gap", "no-spells": "no_spells", "run-of-four": "run_of_four",
                "size-51": "large_board", "spell-leaves-board": "strike_past_edge"}
    assert {case["name"]: case["warnings"][0]["code"]
            for case in results("judge", DATA / "warned")} == expected
    assert verdicts(DATA / "warned", "--strict", code=1) == expected
    assert set(verdicts(DATA / "traps", "--strict").values()) == {"accepted"}


def test_reads_files_of_several_cases_and_codetree_rules(where):
    assert verdicts(DATA / "multi", *where) == {
        f"{name}#{number}": "accepted" for name in ("back-to-back", "counted") for number in "123"}
    assert verdicts(DATA / "codetree", "--rules", "codetree", *where) == dict.fromkeys(
        "123", "accepted")


def test_stored_batches_and_solve_read_the_same_files(server):
    for folder, flags in (("multi", []), ("messy", []), ("codetree", ["--rules=codetree"])):
        stored = results("submit", DATA / folder, "--wait", *flags, server.flag)
        assert stored == results("judge", DATA / folder, *flags)
        solved = [int(score) for path in sorted((DATA / folder).glob("*.in"), key=lambda p: p.stem)
                  for score in blizzard("solve", path, *flags).stdout.split()]
        assert solved == [case["claimed"] for case in stored]


def test_skipped_text_warns_and_strict_refuses_it():
    skipped = {"comments", "markdown-fence", "title-cp949", "title-korean"}
    cases = results("judge", DATA / "messy")
    assert {case["name"] for case in cases if case["warnings"]} == skipped
    assert {name for name, verdict in verdicts(DATA / "messy", "--strict", code=1).items()
            if verdict != "accepted"} == skipped


def test_a_count_that_does_not_match_is_an_error():
    assert verdicts("-", text="3\n" + SAMPLE * 2, code=1) == {
        "stdin#1": "solved", "stdin#2": "solved", "stdin#3": "bad_case_count"}
    assert verdicts("-", text="1\n" + SAMPLE * 2, code=1) == {
        "stdin#1": "solved", "stdin#2": "bad_case_count"}


def test_a_file_that_cannot_be_read_fails_alone(tmp_path, where):
    write(tmp_path, {"good.in": SAMPLE, "binary.in": bytes(range(128, 256)) * 9,
                     "lost-answer.in": SAMPLE})
    (tmp_path / "dangling.in").symlink_to("nowhere")
    (tmp_path / "lost-answer.ans").symlink_to("nowhere")
    (tmp_path / "loop").symlink_to(".")
    os.mkfifo(tmp_path / "pipe.in")
    with open(tmp_path / "huge.in", "wb") as huge:
        huge.truncate(1 << 36)
    assert verdicts(tmp_path, *where, code=1) == {
        "binary": "no_case", "dangling": "unreadable", "good": "solved",
        "huge": "unreadable" if where else "too_large",  # It is not sent to a server.
        "loop/": "unreadable", "lost-answer": "unreadable", "pipe": "unreadable"}


def test_chunks_by_count_and_by_bytes(tmp_path, where):
    widest = "499 1\n" + ("0 " * 499 + "\n") * 499 + "1 1\n"
    write(tmp_path, {"many.in": SAMPLE * 12_000 + SAMPLE.replace("2 1\n", "2 9\n"),
                     "wide.in": widest * 20})
    cases = results("judge", tmp_path, *where)
    assert [case["index"] for case in cases] == list(range(12_021))
    assert [case["score"] for case in cases[:12_000]] == [20] * 12_000
    assert cases[12_000]["warnings"][0]["line"] == 12_000 * 9 + 8
    assert cases[-1]["name"] == "wide#20"


def test_finding_no_case_is_never_success(tmp_path):
    write(tmp_path, {"empty/notes.txt": "", "full/1.in": SAMPLE})
    for paths in (["empty"], ["missing"], ["full", "empty"]):
        done = blizzard("judge", *paths, cwd=tmp_path, code=2)
        assert done.stdout == "" and paths[-1] in done.stderr


def test_solve_is_a_drop_in_solution():
    assert blizzard("solve", text=SAMPLE).stdout == "20\n"
    assert blizzard("solve", DATA / "multi" / "counted.in").stdout == "12\n18\n5\n"
    assert blizzard("solve", DATA / "messy" / "utf16-powershell.in").stdout == "20\n"
    warned = blizzard("solve", text="title\n" + SAMPLE)
    assert warned.stdout == "20\n" and "warning: stdin:1" in warned.stderr
    assert blizzard("solve", "--strict", text="title\n" + SAMPLE, code=1).stdout == ""


def test_solve_says_where_it_stopped():
    broken = blizzard("solve", text=SAMPLE + "5 3\n1 2\n", code=1)
    assert broken.stdout == "20\n" and "stdin:11: row 1 has 2 cells" in broken.stderr
    assert "no case" in blizzard("solve", text="", code=2).stderr
    assert "No such file" in blizzard("solve", "missing.in", code=2).stderr


@pytest.mark.parametrize("command", ["judge", "solve"])
def test_results_that_cannot_be_written_are_an_error(command):
    case = DATA / "messy" / "clean.in"
    with open("/dev/full", "w") as full:
        assert "No space left" in blizzard(command, case, stdout=full, code=3).stderr
    closed, pipe = os.pipe()
    os.close(closed)
    assert "Broken pipe" in blizzard(command, case, stdout=pipe, code=3).stderr
    os.close(pipe)


@pytest.mark.parametrize("arguments", [
    [], ["juge"], ["judge"], ["judge", DATA, "--format", "xml"], ["judge", DATA, "--server", "x"],
    ["judge", DATA, "--retry-for", "nan"], ["solve", "a", "b"], ["status", ""], ["delete"],
    ["submit", DATA, "--id", "a\nb"], ["submit", DATA, "--label", "x"],
    ["submit", DATA, "--id", "--wait"], ["submit", DATA, "--output", "/dev/null"],
    ["results", "b", "--verdict", "wrong"], ["results", "b", "--case", "x", "--index", "1"]])
def test_wrong_usage_is_exit_2(arguments):
    done = blizzard(*arguments, code=2)
    assert done.stdout == "" and done.stderr


def test_a_repeated_flag_is_refused_in_plain_words():
    done = blizzard("judge", DATA, "--output=a.json", "--output=b.csv", code=2)
    assert "--output may be given only once" in done.stderr


def test_help_opens_with_the_three_uses_and_groups_the_commands():
    opening, rest = blizzard("--help").stdout.split("Usage:")
    assert re.findall(r"^  blizzard (\w+)", opening, re.M) == ["submit", "judge", "results"]
    assert re.findall(r"^(.*):\n  [a-z]+  ", rest, re.M) == [
        "Batches", "Testing a solution", "Test sets", "Courses", "Servers"]


def test_every_command_has_help_with_examples():
    commands = re.findall(r"^  ([a-z]+)  ", blizzard("--help").stdout, re.M)
    assert {"judge", "solve"} <= set(commands)
    for command in commands:
        assert f"Examples:\n  blizzard {command}" in blizzard(command, "--help").stdout
    assert blizzard("--version").stdout.startswith("blizzard ")


def test_korean_names_from_macos_pair_and_are_shown_composed(tmp_path):
    write(tmp_path, {unicodedata.normalize("NFD", name): text
                     for name, text in {"입력1.txt": SAMPLE, "출력1.txt": "19"}.items()})
    assert verdicts(tmp_path, code=1) == {"입력1": "wrong_answer"}


def test_json_tests_may_start_with_a_blank_line(tmp_path):
    write(tmp_path, {"t.json": json.dumps([{"input": "\n" + SAMPLE, "output": "20"}])})
    assert list(verdicts(tmp_path).values()) == ["accepted"]


def test_a_padded_number_is_decimal(tmp_path):
    assert "Wrote 10 cases" in blizzard("generate", "--count=010", "--output", tmp_path).stdout


@pytest.mark.parametrize("arguments", [
    ["submit", "-", "--format=json"], ["submit", "-", "--label=blizzard.tests=x"],
    ["judge", "-", "--output-limit=1"], ["audit", "-", "--output=a.csv"],
    ["explain", "--html=a.html", "--line"], ["explain", "--batch=b", "--index=0", "--rules=boj"]])
def test_a_flag_that_could_not_be_honoured_is_refused(tmp_path, server, arguments):
    blizzard(*arguments, text=SAMPLE, env={"BLIZZARD_SERVER": server.address}, cwd=tmp_path, code=2)
    assert server.batches() == {} and list(tmp_path.iterdir()) == []
