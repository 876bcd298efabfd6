"""assignment.yaml and Kattis packages: groups, points, limits, lateness and added languages."""

import csv
import json
import re
import shutil
from xml.etree import ElementTree

import pytest

from api import Api
from programs import SAMPLE, blizzard, empty_board, results, write
from solutions import grade

TEN = "3 1\n0 2 2\n1 0 1\n2 2 2\n4 1\n"
ZEROS = [f"3 1\n0 0 0\n0 0 0\n0 0 0\n{direction} 1\n" for direction in (1, 2, 3, 4)]
TESTS = {"sample/1.in": SAMPLE, "secret/small/1.in": ZEROS[0], "secret/small/2.in": TEN,
         "secret/large/1.in": ZEROS[1], "secret/large/2.in": ZEROS[2],
         "secret/large/3.in": SAMPLE + "\n"}
GROUPS = """groups:
  - {name: samples, tests: "sample/*", points: 0, visible: true}
  - {name: small, tests: "secret/small/*", points: 40, scoring: all}
  - {name: large, tests: "secret/large/*", points: 60, scoring: each}
"""


@pytest.fixture
def folder(tmp_path):
    write(tmp_path / "tests", {**TESTS, "assignment.yaml": GROUPS})
    return write(tmp_path, {"class/zero.py": "print(0)"})


def run(folder, *arguments, **options):
    return blizzard("grade", "class", "--tests=tests", "--no-sandbox", *arguments, cwd=folder,
                    **options)


def rows(folder, *arguments, tests="tests", **options):
    return grade("class", "--no-sandbox", *arguments, tests=tests, cwd=folder, **options)


def points(marks):
    return {group["name"]: (group["points"], group["max_points"]) for group in marks["groups"]}


EARNED = {"samples": (0, 0), "small": (0, 40), "large": (40, 60)}


def test_every_report_has_the_groups(folder):
    table = run(folder, "--output=a.csv", "--output=a.json", "--output=a.xml", "--db=db", "--id=w")
    assert table.stdout.split("\n")[1].split()[:4] == ["zero", "40/100", "3", "6"]
    [row] = json.loads((folder / "a.json").read_text())["students"]
    assert (row["points"], row["max_points"], points(row)) == (40, 100, EARNED)
    assert (row["passed"], row["total"], row["cases"][0]["group"]) == (3, 6, "samples")
    [line] = csv.DictReader((folder / "a.csv").read_text().splitlines())
    assert (line["points"], line["points: small"], line["points: large"]) == ("40", "0", "40")
    found = ElementTree.parse(folder / "a.xml").iter("property")
    assert {each.get("name"): each.get("value") for each in found}["points: large"] == "40"
    for command in (["results", "w/zero", "--db=db"], ["judge", "tests", "--source=class/zero.py"]):
        summary = json.loads(blizzard(*command, "--format=json", cwd=folder, code=1).stdout)
        assert (summary["summary"]["points"], points(summary["summary"])) == (40, EARNED)


@pytest.mark.parametrize("pattern", ["secret/small", "secret/small/", "./secret/small/*.in",
                                     "*/small/[12]", ["secret/small/1", "secret/small/2.in"]])
def test_patterns_as_people_write_them_in_an_archive_with_a_top_folder(folder, pattern):
    settings = GROUPS.replace('"secret/small/*"', json.dumps(pattern))
    write(folder, {"tests/assignment.yaml": settings})
    shutil.make_archive(folder / "packed", "zip", folder, "tests")
    assert points(rows(folder, tests="packed.zip")["zero"]) == EARNED


@pytest.mark.parametrize("text, message", [
    (GROUPS + "late_penlty: 5", ':5: the key "late_penlty" is unknown; the keys here are '),
    (GROUPS.replace("scoring: all", "score: all"), ':3: the key "score" is unknown'),
    (GROUPS.replace("large/*", "big/*"), ':4: the pattern "secret/big/*" of the group "large"'),
    (GROUPS.replace("large/*", "*"), ':4: the test secret/small/1 is in two groups, "small" and'),
    (GROUPS.replace("points: 60, ", ""), ":4: a group needs a name, tests and points"),
    (GROUPS.replace("60", "-1"), ":4: points must be a number from 0 to 1000000"),
    (GROUPS.replace("name: large", "name: small"), ':4: there are two groups named "small"'),
    (GROUPS.replace("all", "any").replace("smany", "small"), ":3: scoring must be all or each"),
    ("groups:\n- name: a\n  points: 1\n  tests:\n  - sample/*\n  - none", ":6: the pattern"),
    ("groups:\n- name: a\n  tests: *.in", ":3: this is not YAML"),
    ("\ndue: 2026-03-01", ":2: due must be like"), ("due: 1\ndue: 2", ':2: the key "due" occurs'),
    ("counts: last", ":1: counts must be latest or best"), ("close: 2026-03-01", ":1: close must"),
    ("close: 2026-03-01 09:00\ndue: 2026-03-01 10:00", ":1: close is before due"),
    ("max_attempts: 0", ":1: max_attempts must be"),
    ("late_penalty: 0.2", ":1: late_penalty is a percentage"),
    ("late_penalty: 5\n---\ndue: 1", ":3: a line of --- above this starts a second document"),
    ("late_penalty: .nan", ":1: late_penalty must be a number from 0 to 100"),
    ("time_limit:\n  c++: 1", ':2: the language "c++" is not one of c, cpp, '),
    ("languages:\n  perl: {run: perl}", ':2: the language "perl" is not one of'),
    ("languages:\n  c: {suffixes: .h}", ':2: the language "c" has the suffix ".h", which is a'),
    ("students:\n  zero: {file: b.py}", ":2: zero has no one source file called b.py"),
    ("- 1", ":1: the file must hold keys and values")])
def test_a_mistake_is_refused_with_its_line(folder, text, message):
    done = run(write(folder, {"tests/assignment.yaml": text}), code=2)
    assert "tests/assignment.yaml" + message in done.stderr and done.stdout == ""


@pytest.mark.parametrize("on_server", [False, True])
def test_the_rules_hold_for_a_part_of_the_tests_and_a_typo_does_not_change_them(
        tmp_path, start_server, on_server):
    run = start_server().run if on_server else blizzard
    write(tmp_path / "t", {"part/a.in": "3 1\n0 0 0\n3 0 0\n0 0 0\n2 1\n", "part/a.ans": "3",
                           "assignment.yaml": "rules: codetree"})
    for path in ("t", "t/part", "t/part/a.in"):
        assert "1 accepted" in run("judge", path, cwd=tmp_path).stdout
    write(tmp_path / "t", {"assignment.yaml": "rules: codetree\ntime_limt: 2"})
    assert "assignment.yaml:2" in run("judge", "t", cwd=tmp_path, code=2).stderr


def test_each_time_has_the_local_offset_of_its_own_day(folder, start_server):
    write(folder / "tests", {"assignment.yaml": "due: 2026-10-30 23:59\nclose: 2026-11-06 23:59"})
    server = start_server()
    server.run("assign", "w", "--tests", folder / "tests", env={"TZ": "America/New_York"})
    marking = Api(server).GetAssignment(assignment_id="w").assignment.marking
    assert (marking.due.ToJsonString(), marking.close.ToJsonString()) == (
        "2026-10-31T03:59:00Z", "2026-11-07T04:59:00Z")


def test_a_test_in_no_group_draws_a_warning(folder):
    done = run(write(folder, {"tests/extra.in": ZEROS[3]}))
    assert "the test extra is in no group" in done.stderr and "40/100" in done.stdout


def test_limits_go_by_language_and_a_flag_overrides_them(folder):
    write(folder, {"other.yaml": "time_limit: {default: 3, python: 7}\nmemory_limit: {c: 64}",
                   "class/c.c": "int main() {}"})

    def limits(*arguments):
        graded = rows(folder, "--assignment=other.yaml", "--db=db", "--id=w", *arguments)
        labels = {each["id"]: each["labels"] for each in results("batches", "--db=db", cwd=folder)}
        return [labels[row["batch"]]["blizzard.limits"][:15] for row in graded.values()]

    assert limits() == ["3 s CPU, 64 MiB", "7 s CPU, 1024 M"]
    assert limits("--time-limit=2", "--memory-limit=1024") == ["2 s CPU, 1024 M"] * 2


@pytest.mark.parametrize("jobs", [1, 3])
def test_a_lost_group_is_not_run_to_its_end(tmp_path, jobs):
    write(tmp_path, {f"tests/{'ab'[i > 9]}/{i}.in": empty_board(i) for i in range(1, 12)})
    write(tmp_path, {
        "tests/assignment.yaml": "groups: [{name: a, tests: a, points: 1, scoring: all},\n"
                                 "         {name: b, tests: b, points: 2, scoring: all}]",
        "class/a.py": "m = int(input().split()[1])\n"
                      f"open('{tmp_path}/runs', 'a').write(f'{{m}} ')\n"
                      "while 1 < m < 10: pass\nprint(0)"})
    row = rows(tmp_path, "--time-limit=0.5", f"--jobs={jobs}")["a"]
    assert [case["verdict"] for case in row["cases"]] == [
        "accepted", "time_limit", *["skipped"] * 7, "accepted", "accepted"]
    assert row["points"] == 2 and len(set((tmp_path / "runs").read_text().split())) <= 3 + jobs


def test_the_settings_name_the_file_that_counts(tmp_path):
    prints = "#include <stdio.h>\nint main() { puts(\"%d\"); }"
    write(tmp_path, {"tests/1.in": SAMPLE, "class/kim/main.c": prints % 0,
                     "class/kim/main (1).c": prints % 20, "class/kim/a.py": "",
                     "class/lee/code.txt": "print(20)"})
    book = json.loads(run(tmp_path, "--db=db", "--id=w", "--format=json").stdout)
    assert [(each["student"], each["code"]) for each in book["summary"]["review"]] == [
        ("kim", "several_programs"), ("lee", "no_program")]
    write(tmp_path, {"tests/assignment.yaml": "students:\n  kim: {file: main (1).c}\n"
                                              "  lee: {file: code.txt, language: python}"})
    assert [(row["points"], row["review"], row["submission"])
            for row in rows(tmp_path, "--db=db", "--id=w").values()] == [
        (1, None, "1"), (1, None, "2")]


@pytest.mark.parametrize("files, expected", [
    ({"problem.yaml": "type: scoring\nlimits: {memory: 256}", ".timelimit": "2.5\n",
      "data/testdata.yaml": "on_reject: continue\ngrader_flags: ignore_sample",
      "data/secret/testdata.yaml": "grader_flags: accept_if_any_accepted",
      "data/secret/small/testdata.yaml": "accept_score: 40\nrange: 0 40\ngrader_flags: min",
      "data/secret/large/testdata.yaml": "accept_score: 20\ngrader_flags: sum always_accept"},
     "2.5 s of CPU time, 256 MiB of memory, 3 groups worth 100 points"),
    ({"problem.yaml": "problem_format_version: 2025-09\ntype: [scoring]\nlimits: {time_limit: 4}",
      "data/secret/small/test_group.yaml": "max_score: 40\nrequire_pass: sample",
      "data/secret/large/test_group.yaml": "score_aggregation: sum"},
     "4 s of CPU time, 3 groups worth 100 points")], ids=["legacy", "2025"])
def test_a_kattis_package_gives_groups_scores_and_limits(folder, files, expected):
    write(write(folder / "package", files) / "data", TESTS)
    shutil.make_archive(folder / "package", "zip", folder, "package")
    for tests in ("package", "package.zip", "package/data"):
        done = blizzard("grade", "class", "--tests", tests, "--no-sandbox", "--format=jsonl",
                        cwd=folder)
        assert points(json.loads(done.stdout)) == {
            "sample": (0, 0), "small": (0, 40), "large": (40, 60)}
        assert expected in done.stderr


def test_in_a_pass_fail_package_each_test_is_a_point(folder):
    write(write(folder / "package", {"problem.yaml": "limits: {output: 1}"}) / "data", TESTS)
    row = rows(folder, tests="package")["zero"]
    assert (row["points"], row["max_points"], row["groups"]) == (3, 6, [])


@pytest.mark.parametrize("text, told", [
    ("{time_limit: 2},", ":1: this is not YAML: there is a stray character"),
    ("time_limit: 2\n---\n,\n", ":3: this is not YAML: there is a stray character"),
    ("groups:\n- &g {name: a, points: 1, tests: [" + "a," * 2000 + "]}\n" + "- *g\n" * 4000,
     ": its aliases stand for too much"),
    ("a0: &a0 [x]\n" + "".join(f"a{i + 1}: &a{i + 1} [*a{i}, *a{i}]\n" for i in range(99)),
     ":15: its aliases stand for too much"),
    ("\ngroups: &a [*a]", ":2: a value holds itself")], ids=range(5))
def test_a_file_that_would_never_end_is_refused_with_its_line(tmp_path, text, told):
    write(tmp_path, {"1.in": SAMPLE, "assignment.yaml": text})
    said = blizzard("judge", ".", "--run=echo 20", cwd=tmp_path, code=2).stderr
    assert re.search(r"assignment.yaml:\d+: ", said) and told in said
