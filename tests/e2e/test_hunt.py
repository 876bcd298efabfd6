"""blizzard hunt, and the hints that judge and grade give."""

import json
import re
import shutil
import signal
import subprocess

import pytest

from parts import require_jdk
from programs import DATA, SAMPLE, blizzard, finish, start, wait_until, write
from solutions import PROGRAMS, both_ways
from spoilt import spoilt
from web import saved_replies

MISTAKEN = DATA / "mistaken"
RIGHT = (PROGRAMS / "c-right.c").read_text()
# The budgets only end a hunt that finds nothing, so a slow machine changes no result.
PATIENT = ["--budget=100", "--shrink-budget=100"]


def hunt(*arguments, code=1, **options):
    return json.loads(blizzard("hunt", *arguments, "--format=json", code=code, **options).stdout)


def names(report):
    return [mistake["name"] for mistake in report["mistakes"]]


def build(source, program):
    """For a script that starts it for every case, which it does far sooner than blizzard."""
    subprocess.run(["gcc", "-w", "-o", program, source], check=True)


@pytest.mark.plain_only
@pytest.mark.parametrize("program", sorted(MISTAKEN.iterdir()), ids=lambda path: path.name)
def test_a_known_mistake_is_found_shrunk_and_named(tmp_path, program):
    require_jdk(program.name)
    report = hunt("--source", program, *PATIENT, "--output=a.in", "--html=a.html", cwd=tmp_path)
    case = report["case"]
    assert names(report) == [program.stem] and case["size"] <= 7 and case["fully_shrunk"]
    assert (tmp_path / "a.in").read_text() == case["input"]
    blizzard("judge", "a.in", "--strict", "--require-answers", cwd=tmp_path)
    again = blizzard("judge", "a.in", "--source", program, cwd=tmp_path, code=1).stdout
    assert f"expected {case['score']}, got {case['claimed']}" in again
    told = saved_replies(tmp_path / "a.html")["GetFeedback/"]["feedback"]["diagnosis"]
    assert (names(told), told["failures"][0]["input"]) == ([program.stem], case["input"])


def test_the_report_shows_the_case_and_what_to_do():
    text = blizzard("hunt", "--source", MISTAKEN / "stale-tail.c", *PATIENT, code=1).stdout
    _, case, fields, place, conclusion = text.split("\n\n")
    score = blizzard("solve", text=case).stdout.strip()
    assert fields.split()[:5] == ["verdict", "wrong_answer", "expected", score, "got"]
    assert re.search(r"last written in \w+\(\), stale-tail.c:\d+", place)
    assert "stale-tail: When" in conclusion and "clear the rest" in conclusion


@pytest.mark.plain_only
@pytest.mark.parametrize("change, verdict, size, spells", [
    (("(points = Explode()) > 0;)", "(points = Explode()) > 0 && score < 200;)"), "wrong_answer",
     range(3, 25), range(1, 30)),
    (("points += run * line[i];", "points += (run > 6 ? 6 : run) * line[i];"), "wrong_answer",
     range(3, 8), [1]),
    (("int n, spells, score = 0;", "int n, spells;\nunsigned char score = 0;"), "wrong_answer",
     range(3, 25), range(1, 40)),
    (("for (; s > 0; --s)", "for (s %= 24; s > 0; --s)"), "wrong_answer", [49], [1]),
    (("&n, &spells);", "&n, &spells);\nif (spells > 99) spells = 99;"), "wrong_answer",
     range(3, 10), [100]),
    (("&n, &spells);", "&n, &spells);\nif (n * spells == 4900) return 3;"), "runtime_error",
     [49], [100])], ids=["cap", "long-run", "narrow", "distance-24", "spell-100", "largest"])
def test_a_mistake_that_is_not_in_the_list_is_found_and_not_named(tmp_path, change, verdict, size,
                                                                  spells):
    report = hunt("--source", spoilt(tmp_path, change), "--budget=100", "--shrink-budget=3")
    case = report["case"]
    assert (case["verdict"], names(report)) == (verdict, [])
    assert case["size"] >= min(size) and case["spells"] >= min(spells)
    if case["fully_shrunk"]:
        assert case["size"] in size and case["spells"] in spells


CLEAR = "memset(line + i, 0, run * sizeof(int));"
MISSED = {
    "outermost-cell": [("i < length; ++i) {", "i < length && i < cells - 1; ++i) {")],
    "last-run-survivor": [("0, run * sizeof", "0, (run - (i + run == length)) * sizeof")],
    "one-short-of-full": [("  return points;", "if (points && length == cells - 1) "
                           "line[length - 1] = 0;\nreturn points;")],
    "scan-index-reused": [("int points = 0;", "int points = 0, start = 0, end = -1;"),
                          ("points += run * line[i];", "if (i != end) start = i;"),
                          (CLEAR, "for (int j = start; j < start + run; ++j) points += line[j], "
                           "line[j] = 0;\nstart = i, end = i + run;")],
    "last-run-stays+overflow-pair-short": [("if (run < 4)", "if (run < 4 || i + run == length)"),
                                           ("made < n * n - 1;", "made < n * n - 3;")],
    "last-run-stays+stack-cascade": [("if (run < 4)", "if (run < 4 || i + run == length)"),
                                     (CLEAR, CLEAR + "break;")],
    "lone-marble-crash+stale-tail": [
        ("int made = 0;", "int made = 0; if (length == 1) return 1;"),
        ("memcpy(line, next, sizeof(line));\n    length = made;",
         "memcpy(line, next, made * sizeof(int));\nif (made > length) length = made;\n"
         "memset(line + length, 0, (cells - length) * sizeof(int));")]}


@pytest.mark.plain_only
@pytest.mark.parametrize("name", MISSED)
def test_a_boundary_mistake_or_two_together_are_named(tmp_path, name):
    program = spoilt(tmp_path, ("static int length;", "int length, cells;"),
                     ("&n, &spells);", "&n, &spells);\ncells = n * n - 1;"), *MISSED[name])
    report = hunt(program, *PATIENT)
    together = ["+".join(sorted(each["name"] for each in pair)) for pair in report["together"]]
    assert names(report) + together == [name] and report["case"]["size"] <= 7


@pytest.mark.parametrize("case, mistake, score", [
    ("one-short-of-full", "one-short-of-full", 6), ("last-run-survivor", "last-run-survivor", 12),
    ("outermost-cell", "outermost-cell", 0), ("scan-index-reused", "scan-index-reused", 65),
    ("emptied-line", "emptied-line", 8), ("last-run-late", "last-run-late", 33),
    ("last-run-late-no-ones", "last-run-late", 48)])
def test_a_model_gives_the_score_of_the_real_program(case, mistake, score):
    text = blizzard("explain", DATA / f"missed/{case}.in", "--mistake", mistake).stdout
    assert f"With {mistake} it is {score}." in text


@pytest.mark.plain_only
def test_a_mistake_with_no_name_is_placed(tmp_path):
    program = spoilt(tmp_path, ("for (; s > 0;", "for (s -= d == 2 && s == n / 2; s > 0;"))
    report = hunt(program, "--jobs=1", *PATIENT)
    counts = report["when_counts"]
    assert (names(report), report["phase"], report["when"]) == (
        [], "strike", "the spell reaches the edge and the spell goes down")
    assert (f"It goes wrong when {report['when']}: "
            in blizzard("hunt", program, "--jobs=1", *PATIENT, code=1).stdout)
    assert 8 <= counts["failed"] <= counts["such"] and counts["others"] >= 40


@pytest.mark.plain_only
def test_a_failure_that_cutting_cannot_shrink_is_found_on_a_small_board(tmp_path):
    # The mistake is hidden until it has shown on a large board, and nothing is cut.
    program = spoilt(tmp_path, ("for (; s > 0; --s)",
                                "for (s *= length < n * n - 1; s > 0; --s)"))
    late = ("cat > in; read n m < in; got=$(./a < in); right=$(./right < in); "
            "[ $n -ge 11 -a $got != $right ] && touch seen; "
            "[ -e seen ] && echo $got || echo $right")
    build(program, tmp_path / "a")
    build(PROGRAMS / "c-right.c", tmp_path / "right")
    text = blizzard("hunt", "--run", late, "--jobs=1", "--budget=100", "--shrink-budget=0",
                    cwd=tmp_path, code=1).stdout
    found, shrunk = map(int, re.findall(r"N = (\d+)", text)[:2])
    assert found >= 11 and shrunk <= 5


@pytest.mark.plain_only
def test_a_crash_is_named_and_a_hang_is_not(tmp_path):
    def with_one_marble(action):
        return spoilt(tmp_path, ("int made = 0;", f"int made = 0; if (length == 1) {action};"))

    crash = hunt("--source", with_one_marble("return 1"), *PATIENT)
    assert (crash["case"]["verdict"], names(crash)) == ("runtime_error", ["lone-marble-crash"])
    hang = hunt("--source", with_one_marble("for (volatile int i = 0;; i = 1)"),
                "--time-limit=0.2", "--budget=100", "--shrink-budget=0.5")
    assert (hang["case"]["verdict"], names(hang)) == ("time_limit", [])


@pytest.mark.plain_only
@both_ways
def test_a_right_program_is_not_accused(tmp_path, sandbox):
    report = hunt("--source", PROGRAMS / "cpp-right.cpp", "--budget=1", "--seed=5", *sandbox,
                  "--output=a.in", cwd=tmp_path, code=0)
    assert not report["found"] and report["passed"] > 0 and list(tmp_path.iterdir()) == []


@pytest.mark.plain_only
def test_one_slow_run_accuses_nobody(tmp_path):
    slow_once = f"mkdir once 2>/dev/null && sleep 60; {shutil.which('python3')} a.py"
    shutil.copy(PROGRAMS / "python-right.py", tmp_path / "a.py")
    text = blizzard("hunt", "--run", slow_once, "--wall-limit=3", "--budget=0", "--jobs=1",
                    cwd=tmp_path).stdout
    assert "passed 1 case," in text and "a larger --budget" in text


@pytest.mark.plain_only
def test_one_slow_run_does_not_mislead_the_shrinker(tmp_path):
    script = ("read n m; { [ $n -ge 9 ] || { [ -e seen ] && mkdir once; }; } 2>/dev/null && "
              "touch seen && sleep 60; { echo $n $m; cat; } | ./right")
    build(PROGRAMS / "c-right.c", tmp_path / "right")
    report = hunt("--run", script, "--wall-limit=2", "--jobs=1", "--budget=100",
                  "--shrink-budget=1", cwd=tmp_path)
    assert (tmp_path / "once").exists() and report["case"]["size"] >= 9


@pytest.mark.plain_only
@pytest.mark.parametrize("copy, name", [
    ("", "stale-tail-in-buffer"), ("memcpy(next, line, sizeof(line));", "stale-tail-after-strike"),
    ("CloseGaps(); memset(next, 0, sizeof(next)); memcpy(next, line, length * sizeof(int));",
     "stale-tail-after-close-up")])
def test_a_stale_tail_is_named_wherever_it_comes_from(tmp_path, copy, name):
    program = spoilt(tmp_path, ("length = made;", "length = n * n - 1;"),
                     ("for (int points;", copy + "for (int points;"))
    assert names(hunt("--source", program, *PATIENT)) == [name]


@pytest.mark.plain_only
def test_the_codetree_rules_keep_to_the_inferred_size(tmp_path):
    up_to_25 = spoilt(
        tmp_path, ("&n, &spells);", "&n, &spells);\nif (n > 25) return 1;"),
        ("line[place[n / 2 + s * ((d == 2) - (d == 1))][n / 2 + s * ((d == 4) - (d == 3))]] = 0;",
         "int at = place[n / 2 + s * ((d == 1) - (d == 3))][n / 2 + s * ((d == 0) - (d == 2))];\n"
         "if (at < length) score += line[at], line[at] = 0;"))
    arguments = ["hunt", up_to_25, "--rules=codetree"]
    done = blizzard(*arguments)
    assert re.search(r" [1-9][\d,]* of them with N = 25 and M = 100", done.stdout)
    assert "N <= 25, a limit inferred" in done.stderr
    wider = blizzard(*arguments, "--size=3-49", "--format=json", *PATIENT, code=1)
    assert json.loads(wider.stdout)["case"]["size"] == 27 and "inferred" not in wider.stderr


def test_ctrl_c_keeps_the_best_case_so_far(tmp_path):
    # It is wrong every time, and stops answering once shrinking is under way.
    client = start("hunt", "--run", "echo >> runs; [ $(wc -l < runs) -lt 3 ] || sleep 100; echo -1",
                   "--jobs=1", "--wall-limit=200", *PATIENT, "--output=a.in", cwd=tmp_path,
                   preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL))
    wait_until(lambda: (tmp_path / "runs").exists() and (tmp_path / "runs").stat().st_size == 3)
    client.send_signal(signal.SIGINT)
    text = finish(client, -signal.SIGINT).stdout
    assert "Shrinking was interrupted" in text and (tmp_path / "a.in").read_text() in text
    blizzard("judge", tmp_path / "a.in", "--strict", "--require-answers")


@pytest.mark.parametrize("arguments, code, message", [
    ([], 2, "give a source FILE, or --run CMD"),
    (["--run=no-such-program"], 2, "not found"),
    (["--source=a.c", "--output=a.c"], 2, "would replace the program"),
    (["--run=touch ran", "--html=a.c/page.html"], 2, "a.c/page.html"),
    (["--run=./prog", "--output=x", "--html=x"], 2, "a file of their own"),
    (["--run=./prog", "--output=prog"], 2, "would replace the program prog"),
    (["--source=a.c"], 1, "does not build")])
def test_what_keeps_a_hunt_from_starting(tmp_path, arguments, code, message):
    write(tmp_path, {"a.c": "broken", "prog": ""})
    done = blizzard("hunt", *arguments, cwd=tmp_path, code=code)
    assert message in done.stderr
    assert sorted([path.name for path in tmp_path.iterdir()]) == ["a.c", "prog"]


@pytest.fixture(scope="module")
def small_tests(tmp_path_factory):
    folder = tmp_path_factory.mktemp("tests")
    blizzard("generate", "--output", folder, "--family=trap,chains-meet")
    return folder


def test_judge_gives_the_hint_from_what_it_has(small_tests):
    judge = ["judge", small_tests, DATA / "warned", "--source", MISTAKEN / "stale-tail.c"]
    assert "The answers are consistent with stale-tail: When" in blizzard(*judge, code=1).stdout
    report = json.loads(blizzard(*judge, "--format=json", code=1).stdout)
    assert names(report["summary"]) == ["stale-tail"]
    assert "consistent with stale-tail" in blizzard(*judge, "--format=csv", code=1).stderr
    done = blizzard("judge", small_tests, "--run=echo 1", code=1)
    assert "consistent" not in done.stdout + done.stderr


def test_thin_evidence_names_no_single_mistake(tmp_path):
    write(tmp_path, {"1.in": SAMPLE, "1.ans": "0"})
    assert "consistent" not in blizzard("judge", tmp_path, code=1).stdout
    write(tmp_path, {"1.in": (DATA / "traps/stale-tail.in").read_text(), "1.ans": "12"})
    assert "; blizzard hunt can tell them apart" in blizzard("judge", tmp_path, code=1).stdout


def test_grade_counts_students_by_mistake(small_tests, tmp_path):
    wrong = (MISTAKEN / "stale-tail.c").read_bytes()
    write(tmp_path, {"a.c": wrong, "b.c": RIGHT, "c.c": wrong})
    rows, mistakes, _ = blizzard("grade", tmp_path, "--tests", small_tests,
                                 "--no-sandbox").stdout.split("\n\n")
    assert ["consistent with stale-tail" in row for row in rows.split("\n")[1:]] == [
        True, False, True]
    assert [row.split()[:2] for row in mistakes.split("\n")[1:]] == [["stale-tail", "2"]]
