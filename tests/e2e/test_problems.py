"""Problems that are judged by their answer files."""

import json
import xml.etree.ElementTree as ElementTree

import pytest

from api import Api, Code
from course import zipped
from problems import SUMS, SUMS_RIGHT, SUMS_WRONG, sums_test, under
from programs import SAMPLE, blizzard, results, verdicts, write
from solutions import grade

ANSWERS = "--rules=answers"
CLASS = {"class/kim.py": SUMS_RIGHT, "class/lee.py": SUMS_WRONG}


@pytest.fixture
def folder(tmp_path):
    return write(tmp_path, {**under("t", SUMS), **CLASS})


def test_a_wrong_answer_shows_the_first_difference_in_every_report(folder):
    judge = ["judge", "t", ANSWERS, "--source=class/lee.py"]
    cases = results(*judge, cwd=folder, code=1)
    assert [case["verdict"] for case in cases] == ["accepted", "wrong_answer", "accepted"]
    assert cases[1]["difference"] == {"line": 2, "expected": "69998", "got": "70004"}
    table = blizzard(*judge, cwd=folder, code=1).stdout
    assert 'line 2: expected "69998", got "70004"' in table and "RIGHT ANSWER" not in table
    junit = ElementTree.fromstring(blizzard(*judge, "--format=junit", cwd=folder, code=1).stdout)
    assert "69998" in junit.find(".//failure").get("message")
    assert "69998" in blizzard(*judge, "--format=csv", cwd=folder, code=1).stdout
    report = json.loads(blizzard(*judge, "--format=gradescope", cwd=folder, code=None).stdout)
    assert report["score"] == 2


def test_an_input_reaches_the_program_unchanged_and_may_be_empty(tmp_path):
    inputs = {"empty": b"", "binary": bytes(range(256)), "windows": b"1 \r\n\r\n2"}
    for name, content in inputs.items():
        write(tmp_path, {f"t/{name}.in": content, f"t/{name}.ans": f"x{content.hex()}"})
    write(tmp_path, {"a.py": "import sys\nprint('x' + sys.stdin.buffer.read().hex())"})
    assert set(verdicts("t", ANSWERS, "--source=a.py", cwd=tmp_path).values()) == {"accepted"}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp949"])
def test_how_an_answer_file_was_saved_does_not_matter(tmp_path, encoding):
    write(tmp_path, {"t/1.in": "", "t/1.ans": "정답 \r\n둘\r\n\r\n".encode(encoding)})
    assert verdicts("t", ANSWERS, "--run=echo 정답 둘", cwd=tmp_path) == {"1": "accepted"}
    assert verdicts("t", ANSWERS, "--run=echo 정답 셋", cwd=tmp_path, code=1) == {
        "1": "output_differs"}


def test_an_input_without_an_answer_is_an_error_and_grades_nobody(folder):
    (folder / "t/secret/zeros.ans").unlink()
    assert verdicts("t", ANSWERS, "--source=class/kim.py", cwd=folder, code=1)[
        "secret/zeros"] == "no_answer"
    done = blizzard("grade", "class", "--tests=t", ANSWERS, cwd=folder, code=1)
    assert "secret/zeros" in done.stderr and done.stdout == ""


def test_the_settings_choose_the_rules_and_the_comparison(tmp_path):
    write(tmp_path, {"t/1.in": "", "t/1.ans": "Yes 0.5\n"})
    for settings, verdict in [("rules: answers", "wrong_answer"),
                              ("# Old line ends\rcompare:\r  ignore_case: true", "wrong_answer"),
                              ("compare: {ignore_case: true, float_tolerance: 1e-2}", "accepted")]:
        write(tmp_path, {"t/assignment.yaml": settings})
        [case] = results("judge", "t", "--run=echo YES 0.504", cwd=tmp_path, code=None)
        assert case["verdict"] == verdict, settings


@pytest.mark.parametrize("settings, message", [
    ("rules: any", ':1: rules must be boj, codetree or answers, not "any"'),
    ("rules: boj\ncompare: {ignore_case: true}", ":2: compare needs the rules answers"),
    ("compare: {float_tolerance: -1}", ":1: float_tolerance"),
    ("compare: {tolerance: 1}", ":1: "),
    ("checker: {source: check.py}", ":1: a checker needs a source, and a protocol"),
    ("checker: {source: gone.py, protocol: kattis}", ":1: the checker t/gone.py"),
    ("rules: answers\nfind_failing_board: true", "only for the built-in puzzle"),
    ("rules: answers\ngroups: [{name: a, tests: '*', points: 1, needs: b}]",
     ':2: no group above this is named "b"')])
def test_wrong_settings_are_refused_with_their_place(folder, settings, message):
    write(folder, {"t/assignment.yaml": settings})
    assert message in blizzard("grade", "class", "--tests=t", cwd=folder, code=2).stderr


def test_the_puzzle_stays_the_default_and_the_message_names_the_flag(folder):
    for command in (["judge", "t"], ["grade", "class", "--tests=t"]):
        done = blizzard(*command, cwd=folder, code=None)
        assert done.returncode != 0 and "--rules answers" in done.stderr


def test_a_damaged_set_of_boards_is_not_taken_for_another_problem(tmp_path):
    damaged = {"1.in": SAMPLE.replace("\n", " 9\n", 2), "1.ans": "20"}
    write(tmp_path, {**under("p/data/secret", damaged), "p/problem.yaml": "name: Week 3",
                     **under("t", damaged), "t/2.in": SAMPLE})
    for tests in "pt":
        done = blizzard("judge", tests, "--run=echo 20", cwd=tmp_path, code=1)
        assert "1 invalid_input" in done.stdout
        assert ("--rules answers" in done.stderr) == (tests == "p")


@pytest.mark.parametrize("command", [
    ["solve", "t/sample/1.in"], ["explain", "t/sample/1.in"], ["generate", "--output=new"],
    ["hunt", "class/lee.py"], ["audit", "t", "--fill=more"]], ids=lambda command: command[0])
def test_what_needs_the_engine_says_so(folder, command):
    done = blizzard(*command, ANSWERS, cwd=folder, code=2)
    assert "only for the built-in puzzle" in done.stderr


def test_saved_outputs_are_stored_and_can_be_queried(folder, server):
    write(folder, {"out/sample/1.out": "1\r\n3\r\n", "out/secret/negative.out": "70001 0"})
    server.run("submit", "t", ANSWERS, "--attempts=out", "--id=b", "--wait", cwd=folder, code=1)
    assert [case["verdict"] for case in server.results("b", code=1)] == [
        "accepted", "wrong_answer", "no_output"]
    shown = server.run("results", "b", "--index=1", code=1).stdout
    assert "input:\n70001 -3 4\n" in shown and "answer:\n70001\n69998\n" in shown
    assert "output:\n70001 0\n" in shown


def test_the_api_compares_an_output_that_it_is_sent(server):
    def case(output, **more):
        return {"rules": "RULES_ANSWERS", "text": "", "answer_content": {"data": b"1 2"},
                "attempt": {"output": output}, **more}

    api = Api(server)
    judged = api.Judge(cases=[case(b"1\n2\n"), case(b"1\n3"),
                              case(b"1 2", comparison={"checker_digest": "a"})]).results
    assert [each.check.accepted for each in judged] == [True, False, False]
    assert (judged[1].check.line, judged[2].error.code) == (2, "bad_field")
    assert api.refusal("Explain", input=case(b""))[0] == Code.INVALID_ARGUMENT


def test_crash_lines_and_the_advice_on_files_need_no_engine(folder):
    write(folder, {"crash.py": "input()\nprint([][0])", "file.py": "open('input.txt')"})
    crashed = results("judge", "t", ANSWERS, "--source=crash.py", cwd=folder, code=1)
    assert crashed[0]["run"]["location"]["line"] == 2
    done = blizzard("judge", "t", ANSWERS, "--source=file.py", cwd=folder, code=1)
    assert "standard input" in done.stdout


def test_a_group_earns_nothing_without_those_that_it_needs(folder):
    write(folder, {"t/assignment.yaml": """rules: answers
groups:
  - {name: negative, tests: secret/negative, points: 10}
  - {name: zeros, tests: secret/zeros, points: 20, needs: [negative]}
  - {name: sample, tests: "sample/*", points: 3}"""})
    rows = grade("class", tests="t", cwd=folder)
    assert (rows["kim"]["points"], rows["lee"]["points"]) == (33, 3)
    table = blizzard("judge", "t", "--source=class/lee.py", cwd=folder, code=1).stdout
    assert "1 of 1 passed; needs all of negative" in table


def test_feedback_shows_visible_tests_and_nothing_of_hidden_ones(folder):
    write(folder, {"class/park.py": "print(input())"})
    grade("class", ANSWERS, "--feedback=pages", tests="t", cwd=folder)
    for student in ("lee", "park"):
        page = (folder / f"pages/{student}.html").read_text()
        assert "70001" not in page and "69998" not in page
    assert 'expected \\"3\\"' in page


def test_a_corrected_answer_regrades_only_its_test(folder, start_server, start_worker, database):
    server = start_server("--db", database)
    start_worker(server.flag)
    write(folder, {"t/secret/negative.ans": "70001 70004 70008",
                   "t/assignment.yaml": "rules: answers"})
    server.run("grade", "class", "--tests=t", "--id=w", "--remote", cwd=folder)
    before = server.rows()
    assert (before["kim"]["points"], before["lee"]["points"]) == (2, 3)

    write(folder, {"t.zip": zipped({**SUMS, "assignment.yaml": "rules: answers"})})
    server.run("assign", "w", "--tests=t.zip", cwd=folder)
    after = server.rows("w", "--wait")
    assert (after["kim"]["points"], after["lee"]["points"]) == (3, 2)
    assert "with another answer" in server.run("history", "w").stdout
    old, new = ([case["run"] for case in server.results(rows["kim"]["batch"], code=None)]
                for rows in (before, after))
    assert [a == b for a, b in zip(old, new)] == [True, False, True]


def test_an_assignment_can_change_from_the_puzzle_to_another_problem(folder, server, start_worker):
    start_worker(server.flag)
    write(folder, {"boards/1.in": SAMPLE, **under("same", sums_test("1", [1]))})
    server.run("grade", "class", "--tests=boards", "--id=w", "--remote", cwd=folder)
    assert server.rows()["kim"]["points"] == 0
    server.run("assign", "w", "--tests=same", ANSWERS, cwd=folder)
    assert server.rows("w", "--wait")["kim"]["points"] == 1
