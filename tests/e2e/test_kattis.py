"""Kattis packages of other problems than the puzzle."""

import json
import tarfile

import pytest

from problems import (KATTIS_CHECKER, SPLIT, SPLIT_RIGHT, SPLIT_WRONG, SUMS, SUMS_RIGHT,
                      SUMS_WRONG, under)
from programs import blizzard, results, verdicts, write

CURRENT = "problem_format_version: 2025-09\n"


def package(folder, problem, files):
    return write(folder / "p", {"problem.yaml": problem, **files})


def audit(path, code):
    report = json.loads(blizzard("audit", path, "--format=json", code=code).stdout)
    return {each["name"]: each["earned"] for each in report["solutions"]}


def test_the_default_validator_takes_its_flags_from_the_nearest_place(tmp_path):
    tests = {f"data/secret/{name}.{suffix}": "yes 1.0"
             for name in ("a/1", "b/1", "b/2") for suffix in ("in", "ans")}

    def passed(problem, files):
        found = results("judge", package(tmp_path, problem, {**tests, **files}),
                        "--run=echo YES 1.01", code=None)
        return [case["verdict"] == "accepted" for case in found]

    assert passed("name: a", {}) == [False] * 3
    assert passed("validator_flags: float_tolerance 0.1", {
        "data/secret/b/testdata.yaml": "output_validator_flags: case_sensitive"}) == [
            True, False, False]
    (tmp_path / "p/data/secret/b/testdata.yaml").unlink()
    assert passed(CURRENT, {
        "data/secret/b/test_group.yaml": "output_validator_args: [float_absolute_tolerance, '0.1']",
        "data/secret/b/2.yaml": "output_validator_args: []"}) == [False, True, False]


@pytest.mark.parametrize("problem, place", [("validation: custom", "output_validators/v/check.py"),
                                            (CURRENT, "output_validator/check.py")])
@pytest.mark.parametrize("form", ["p", "p/data", "p.tar.gz"])
def test_a_package_with_a_validator_and_links_is_assigned_as_it_is(tmp_path, server, start_worker,
                                                                   problem, place, form):
    top = package(tmp_path, problem, {**under("data", SPLIT), place: KATTIS_CHECKER})
    for suffix in ("in", "ans"):
        (top / f"data/secret/again.{suffix}").symlink_to(f"../sample/1.{suffix}")
    with tarfile.open(tmp_path / "p.tar.gz", "w:gz") as archive:
        archive.add(top, "p")
    write(tmp_path, {"class/kim.py": SPLIT_RIGHT, "class/lee.py": SPLIT_WRONG})
    start_worker(server.flag)
    server.run("grade", "class", "--tests", form, "--id=w", "--remote", cwd=tmp_path)
    assert {name: row["points"] for name, row in server.rows().items()} == {"kim": 3, "lee": 0}


@pytest.mark.parametrize("folder, part", [("p/data", "."), (".", "p/data/secret/a"),
                                          ("p/data/secret/a", "1.in")])
def test_some_of_its_tests_are_checked_as_the_package_says(tmp_path, server, start_worker, folder,
                                                           part):
    top = package(tmp_path, "type: scoring", {
        "data/secret/testdata.yaml": "output_validator_flags: float_tolerance 0.1",
        "data/secret/a/1.in": "x", "data/secret/a/1.ans": "1", "../class/kim.py": "print(1.01)"})
    start_worker(server.flag)
    for place in (["--remote", "--id=w", server.flag], []):
        [row] = results("grade", top / "../class", "--tests", part, "--rules=answers", *place,
                        cwd=tmp_path / folder)
        assert row["points"] == 1


def test_a_small_graph_is_no_board_and_a_validator_is_not_replaced_in_silence(tmp_path):
    top = package(tmp_path, "validation: custom", {
        "data/secret/1.in": "3 3\n1 2 1\n2 3 1\n1 3 2\n", "data/secret/1.ans": "2",
        "output_validators/check.py": "exit(42)"})
    assert "gives an output validator" in blizzard("judge", top, "--run=echo 1").stderr
    write(top, {"assignment.yaml": "compare: {ignore_case: true}"})
    assert "takes the place of" in blizzard("judge", top, "--run=echo 1", code=1).stderr


@pytest.mark.parametrize("problem, kind", [
    ("validation: custom interactive", "an interactive problem"),
    (CURRENT + "type: [pass-fail, interactive]", "an interactive problem"),
    (CURRENT + "type: multi-pass", "a multi-pass problem"),
    (CURRENT + "type: submit-answer", "an output-only problem"),
    ("validation: custom score", "a problem whose validator gives the scores")])
def test_other_kinds_of_problem_are_refused_by_name(tmp_path, server, problem, kind):
    top = package(tmp_path, problem, under("data", SUMS))
    for command in (["assign", "w", server.flag, "--tests"], ["audit"], ["judge", "--run=true"]):
        error = blizzard(*command, top, code=2).stderr
        assert kind in error and "problem.yaml:" in error


def test_a_package_brings_its_limits(tmp_path):
    top = package(tmp_path, CURRENT + "limits: {time_limit: 0.1}", under("data", SUMS))
    assert set(verdicts(top / "data", "--run=while :; do :; done", code=1).values()) == {
        "time_limit"}


def test_audit_reports_each_solution_that_does_not_earn_its_verdict(tmp_path):
    solutions = {"accepted/a.py": SUMS_RIGHT, "accepted/old.py": "#!/usr/bin/python2\nprint 1",
                 "wrong_answer/b.py": SUMS_WRONG, "run_time_error/c.py": "1 / 0",
                 "time_limit_exceeded/d.py": "while True: pass"}
    top = package(tmp_path, CURRENT + "limits: {time_limit: 0.5}",
                  {**under("data", SUMS), **under("submissions", solutions)})
    assert audit(top, 0) == {name: None if "old" in name else True for name in solutions}

    misplaced = {"accepted/e.py": SUMS_WRONG, "wrong_answer/f.py": SUMS_RIGHT,
                 "wrong_answer/g.py": "1 / 0"}
    (top / "submissions/time_limit_exceeded/d.py").unlink()
    write(top, under("submissions", misplaced))
    assert {name for name, earned in audit(top, 1).items() if earned is False} == set(misplaced)
    write(top, {"submissions/submissions.yaml":
                "wrong_answer: {permitted: [AC, WA, RTE], required: [WA, RTE]}"})
    assert audit(top, 1)["wrong_answer/g.py"]
