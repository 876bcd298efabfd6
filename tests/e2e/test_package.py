"""blizzard generate --package, and what audit does with a package's solutions."""

import json
import shutil
import subprocess
import uuid

import pytest
import yaml

from programs import DATA, SAMPLE, blizzard, write
from solutions import PROGRAMS, needs_sandbox


def audit(*arguments, code):
    return json.loads(blizzard("audit", *arguments, "--format=json", code=code).stdout)


@pytest.mark.parametrize("rules", ["boj", "codetree"])
def test_a_package_is_sound_and_its_validators_keep_each_group_in_bounds(tmp_path, rules):
    blizzard("generate", "--package", tmp_path, "--rules", rules)
    report = audit(tmp_path, "--rules", rules, "--no-sandbox", "--require-answers", code=0)
    assert [(each["name"], each["earned"]) for each in report["solutions"]] == [
        ("accepted/line.cpp", True)]
    assert report["suggested_time_limit"] >= 1 and report["best_constant"]["points"] == 0

    def validate(case):
        settings = (tmp_path / "data/secret/small/testdata.yaml").read_text()
        flags = settings.split("input_validator_flags:")[1].split()
        return subprocess.run([tmp_path / "input_validators/blizzard/run", *flags],
                              input=case.read_bytes(), capture_output=True).returncode

    assert len(list(tmp_path.glob("data/sample/*.in"))) == 3
    assert {validate(case) for case in tmp_path.glob("data/secret/small/*.in")} == {42}
    assert {validate(case) for case in tmp_path.glob("data/secret/large/*.in")} == {43}


@pytest.mark.parametrize("rules", ["boj", "codetree"])
def test_a_package_in_the_current_format(tmp_path, rules):
    blizzard("generate", "--package", tmp_path, "--package-format=2025-09", "--rules", rules)
    assert sorted(path.name for path in tmp_path.iterdir()) == [
        "assignment.yaml", "data", "input_validators", "output_validator", "problem.yaml",
        "statement", "submissions"]
    problem = yaml.safe_load((tmp_path / "problem.yaml").read_text())
    assert (problem["type"], uuid.UUID(problem["uuid"]).version) == ("pass-fail", 8)
    assert "points" not in (tmp_path / "statement/problem.en.tex").read_text()

    for group in ("sample", "secret/small", "secret/large"):
        folder = tmp_path / "data" / group
        settings = yaml.safe_load((folder / "test_group.yaml").read_text())
        case = max(folder.glob("*.in"))
        answer = case.with_suffix(".ans")
        for given, command in (
                (case, ["input_validators/blizzard/run", *settings["input_validator_args"]]),
                (answer, ["output_validator/run", case, answer, ".",
                          *settings["output_validator_args"]])):
            assert subprocess.run(command, cwd=tmp_path, input=given.read_bytes()).returncode == 42


def test_a_package_grades_by_its_groups_and_is_not_replaced_unasked(tmp_path):
    package = tmp_path / "p"
    blizzard("generate", "--package", package)
    small_only = (PROGRAMS / "c-right.c").read_text().replace("kMost = 49", "kMost = 7")
    write(tmp_path, {"a.c": small_only})
    summary = json.loads(blizzard("judge", package, "--source", tmp_path / "a.c", "--format=json",
                                  code=1).stdout)["summary"]
    assert (summary["points"], summary["max_points"]) == (40, 100)

    write(package, {"problem.yaml": "name: Mine"})
    assert "--force" in blizzard("generate", "--package", package, code=2).stderr
    assert (package / "problem.yaml").read_text() == "name: Mine"
    write(package, {"data/secret/old.in": SAMPLE, "submissions/accepted/mine.py": ""})
    assert "1 other file from" in blizzard("generate", "--package", package, "--force").stderr
    assert "small group" in blizzard("generate", "--package", package, "--size=9-49", code=2).stderr


@needs_sandbox
def test_each_solution_must_earn_its_folder(tmp_path):
    right = (PROGRAMS / "python-right.py").read_text()
    solutions = {"accepted/right.py": (right, True),
                 "accepted/zero.py": ("print(0)", False),
                 "run_time_error/broken.c": ("broken", False),
                 "run_time_error/crash.py": ("exit(1)", True),
                 "time_limit_exceeded/loop.py": ("while True: pass", True),
                 "wrong_answer/crash.py": ("exit(1)", False),
                 "wrong_answer/notes.rtf": ("", None),
                 "wrong_answer/stale.c": ((DATA / "mistaken/stale-tail.c").read_text(), False),
                 "wrong_answer/zero.py": ("print(0)", True)}
    package = write(tmp_path / "p", {
        "problem.yaml": "name: A", "data/secret/1.in": SAMPLE, "submissions/drafts/a.py": "",
        **{f"submissions/{name}": text for name, (text, _) in solutions.items()}})
    report = audit(shutil.make_archive(tmp_path / "p", "zip", package), code=1)
    assert {each["name"]: each["earned"] for each in report["solutions"]} == {
        name: earned for name, (_, earned) in solutions.items()}
    details = {each["name"]: each["detail"] for each in report["solutions"]}
    assert details["wrong_answer/stale.c"] == "passes every test"
    assert f"over {report['suggested_time_limit']:g} s" in details["time_limit_exceeded/loop.py"]
    assert audit(package, "--no-solutions", code=1)["solutions"] == []
