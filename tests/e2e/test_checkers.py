"""Checkers: their two protocols, their sandbox, and their faults."""

import pytest

from api import Api
from problems import (KATTIS_CHECKER, SPLIT, SPLIT_RIGHT, SPLIT_WRONG, TESTLIB_CHECKER,
                      split_problem, under)
from programs import blizzard, results, write
from solutions import both_ways, grade, needs_sandbox

CLASS = {"class/kim.py": SPLIT_RIGHT, "class/lee.py": SPLIT_WRONG}
TESTLIB = {**SPLIT, **under("check", TESTLIB_CHECKER),
           "assignment.yaml": "checker: {source: check/check.c, protocol: testlib}"}
PROTOCOLS = pytest.mark.parametrize("problem", [split_problem(), TESTLIB],
                                    ids=["kattis", "testlib"])


@both_ways
@PROTOCOLS
def test_a_checker_decides(tmp_path, problem, sandbox):
    write(tmp_path, {**under("t", problem), **CLASS})
    judge = ["judge", "t", *sandbox]
    assert len(results(*judge, "--source=class/kim.py", cwd=tmp_path)) == 2
    wrong = results(*judge, "--source=class/lee.py", cwd=tmp_path, code=1)
    assert [(case["verdict"], case["team_message"]) for case in wrong] == [
        ("wrong_answer", "the sum is 7, <not> 5"),
        ("wrong_answer", "the sum is 70003, <not> 70001")]
    assert {case["verdict"] for case in results(*judge, "--run=echo x", cwd=tmp_path, code=1)} == {
        "wrong_answer"}


@PROTOCOLS
def test_students_get_only_the_team_message_of_visible_tests(tmp_path, start_server, start_worker,
                                                             problem):
    server = start_server(tokens=True, http=True)
    start_worker(*server.flags)
    server.run("assign", "w", "--tests=t", cwd=write(tmp_path, under("t", problem)))
    student = Api(server).as_student("lee")
    submission = student.graded(student.hand_in("", SPLIT_WRONG))
    told = f"{submission}{student.GetFeedback(assignment_id='w', submission_id=submission.id)}"
    assert "the sum is 7," in told
    for secret in ("70001", "70003", "staff only", "for the checker"):
        assert secret not in told


def test_the_staff_get_the_judges_message_and_gradescope_does_not(tmp_path):
    write(tmp_path, {**under("t", split_problem(more=", arguments: [a, b]")), **CLASS})
    judge = ["judge", "t", "--source=class/lee.py"]
    assert "staff only: a b" in blizzard(*judge, cwd=tmp_path, code=1).stdout
    report = blizzard(*judge, "--format=gradescope", cwd=tmp_path, code=None).stdout
    assert "the sum is 7," in report and "staff only" not in report


@needs_sandbox
def test_a_program_finds_neither_the_answers_nor_the_checker(tmp_path, server, start_worker):
    answer = "for the " + "checker\n" * 2000  # Large enough for the worker to keep it on disk.
    searches = """import os
SYSTEM = ("proc", "sys", "usr", "etc", "opt")
for top, folders, names in os.walk("/"):
    folders[:] = [name for name in folders if top != "/" or name not in SYSTEM]
    for path in (os.path.join(top, name) for name in names):
        if os.path.isfile(path) and os.access(path, os.R_OK):
            start = open(path, "rb").read(999)
            assert b"rekcehc eht rof"[::-1] not in start and b"egassemmaet"[::-1] not in start
"""
    write(tmp_path, {**under("t", split_problem()), "t/secret/1.ans": answer,
                     "t/sample/1.ans": answer, "class/kim.py": searches + SPLIT_RIGHT})
    start_worker(server.flag, "--jobs=2")
    for place in (["--remote", "--id=w", server.flag], []):
        assert grade("class", *place, tests="t", cwd=tmp_path)["kim"]["points"] == 2


def in_testlib(checker):
    return {**split_problem(checker),
            "assignment.yaml": "checker: {source: check.py, protocol: testlib}"}


def test_a_checker_may_say_much_and_import_a_program_beside_it(tmp_path):
    write(tmp_path, {**in_testlib("import solution\nprint('a' * 9_000_000)\nexit('Error: no')"),
                     "solution.py": "if __name__ == '__main__':\n    print(input())"})
    judged = results("judge", tmp_path, "--run=echo 1", code=1)
    assert [case["team_message"] for case in judged] == ["Error: no"] * 2


@pytest.mark.parametrize("part", ["secret", "secret/1.in"])
def test_some_of_the_tests_still_have_their_checker(tmp_path, server, start_worker, part):
    start_worker(server.flag)
    settings = TESTLIB["assignment.yaml"] + "\ngroups: [{name: a, tests: 'sample/*', points: 9}]"
    write(tmp_path, {**under("t", {**TESTLIB, "assignment.yaml": settings}), **CLASS})
    for place in (["--remote", "--id=w", server.flag], []):
        rows = grade("class", "--rules=answers", *place, tests=f"t/{part}", cwd=tmp_path)
        assert (rows["kim"]["points"], rows["lee"]["points"]) == (1, 0)


def test_audit_builds_the_checker(tmp_path):
    error = blizzard("audit", write(tmp_path, split_problem("\nif")), code=2).stderr
    assert "the checker does not build" in error and "line 2" in error


FAULTS = {
    "crashes": (split_problem("raise ValueError('oops')"), "ValueError: oops"),
    "hangs": (split_problem("while True: pass", ", time_limit: 0.2"), "over 0.2 s"),
    "exits with 0": (split_problem("pass"), "where the Kattis protocol has 42 or 43"),
    "does not build": ({**TESTLIB, "check/lib.h": "#error broken"}, "does not build"),
    "crashes as if wrong": (in_testlib("import sys\nsys.stderr.write('ok ' * 999)\n[][0]"),
                            "exit code 1"),
    "wants other arguments": (in_testlib("import argparse\nargparse.ArgumentParser().parse_args()"),
                              "exit code 2"),
    "gives up": ({**TESTLIB, "sample/1.in": "x"}, "exit code 3")}


@pytest.mark.parametrize("fault", FAULTS)
def test_a_fault_of_the_checker_gives_no_verdict(tmp_path, fault):
    problem, message = FAULTS[fault]
    write(tmp_path, {**under("t", problem), "a.py": "print(2, 3)", "class/kim.py": "print(2, 3)"})
    done = blizzard("judge", "t", "--source=a.py", "--format=jsonl", cwd=tmp_path, code=2)
    assert "checker" in done.stderr and message in done.stderr and "sample/1" not in done.stdout
    done = blizzard("grade", "class", "--tests=t", "--format=jsonl", cwd=tmp_path, code=3)
    assert message in done.stderr and '"points":null' in done.stdout


def test_a_broken_checker_costs_no_mark_and_a_corrected_one_regrades(tmp_path, start_server,
                                                                     start_worker):
    def assign(checker, code=0):
        write(tmp_path / "t", split_problem(checker))
        server.run("assign", "w", "--tests=t", cwd=tmp_path)
        rows = server.rows("w", "--wait", code=code)
        return {student: row["points"] for student, row in rows.items()}

    server = start_server(tokens=True, http=True)
    start_worker(*server.flags)
    assign("raise ValueError(open(__import__('sys').argv[1]).read())")
    kim = Api(server).as_student("kim")
    failed = kim.graded(kim.hand_in("", SPLIT_RIGHT))
    assert not failed.marked and "ValueError" not in str(failed)
    assert "ValueError" in server.rows(code=None)["kim"]["review"]["message"]

    assert assign("exit(42)") == {"kim": 2}
    Api(server).graded(Api(server).hand_in("lee", SPLIT_WRONG))
    assert server.rows()["lee"]["points"] == 2
    assert assign(KATTIS_CHECKER) == {"kim": 2, "lee": 0}
    assert assign("exit(1)", code=None) == {"kim": 2, "lee": 0}


def test_a_checker_is_built_once_for_a_class(tmp_path):
    builds = tmp_path / "builds"
    write(tmp_path, {**under("t", SPLIT), **CLASS, "t/check.own": KATTIS_CHECKER,
                     "t/assignment.yaml": f"""checker: {{source: check.own, protocol: kattis}}
languages:
  own:
    suffixes: [.own]
    build: sh -c 'echo >> {builds}'
    run: python3 {{folder}}/{{main}}"""})
    rows = grade("class", "--no-sandbox", "--jobs=2", tests="t", cwd=tmp_path)
    assert (rows["kim"]["points"], rows["lee"]["points"], builds.read_text()) == (2, 0, "\n")
