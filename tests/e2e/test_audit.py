"""blizzard generate and blizzard audit."""

import json
import os
import re
from pathlib import Path

import pytest

from programs import DATA, ROOT, SAMPLE, blizzard, empty_board, verdicts, write
from solutions import PROGRAMS


def audit(*arguments, code=1, **options):
    return json.loads(blizzard("audit", *arguments, "--format=json", code=code, **options).stdout)


def contents(folder):
    return {path.name: path.read_text() for path in sorted(folder.iterdir())}


@pytest.mark.plain_only
@pytest.mark.parametrize("rules", ["boj", "codetree"])
def test_the_default_set_is_sound(tmp_path, rules):
    blizzard("generate", "--output", tmp_path, "--seed=9", "--rules", rules)
    report = audit(tmp_path, "--strict", "--require-answers", "--rules", rules, code=0)
    assert report["sound"] and 50 < report["total"] == report["legal"] <= 100
    assert all(re.fullmatch(r"\d{3}-[a-z-]+\.(in|ans)", name) for name in contents(tmp_path))


@pytest.mark.plain_only
def test_the_answers_are_those_of_an_independent_program(tmp_path):
    blizzard("generate", "--output", tmp_path, "--count=130")
    assert list(verdicts(tmp_path).values()) == ["accepted"] * 130
    assert set(verdicts(tmp_path, "--source", PROGRAMS / "cpp-right.cpp").values()) == {"accepted"}


@pytest.mark.plain_only
def test_narrowing(tmp_path):
    blizzard("generate", "--output", tmp_path, "--family=overflow,deep-chain", "--size=9",
             "--spells=4", "--count=1000")
    files = contents(tmp_path)
    inputs = [text for name, text in files.items() if name.endswith(".in")]
    assert len(set(inputs)) == 1000 and all(text.startswith("9 4\n") for text in inputs)
    families = {re.fullmatch(r"\d{4}-(.*)\..*", name)[1] for name in files}
    assert families == {"overflow", "deep-chain"}


def test_a_seed_repeats_and_another_replaces_nothing_unasked(tmp_path):
    generate = ["generate", "--output", tmp_path, "--family=random"]
    blizzard(*generate)
    first = contents(tmp_path)
    blizzard(*generate)
    assert "--force" in blizzard(*generate, "--seed=2", code=2).stderr
    assert contents(tmp_path) == first
    blizzard(*generate, "--seed=2", "--force")
    assert contents(tmp_path) != first
    assert "also holds 8 other" in blizzard(*generate[:3], "--family=edge").stderr


@pytest.mark.parametrize("arguments, message", [
    (["--size=4"], "must be odd"), (["--size=51"], "from 3 to 49"),
    (["--size=7-3"], "a range such as 3-7"), (["--spells=0-5"], "from 1 to 100"),
    (["--family=none"], "is not one of trap, boundary, empty"),
    (["--family=long-run", "--size=3"], "have no case with that --size")])
def test_what_cannot_be_generated(tmp_path, arguments, message):
    assert message in blizzard("generate", "--output", tmp_path / "a", *arguments, code=2).stderr
    assert list(tmp_path.iterdir()) == []


def test_each_fault_of_a_test_set_is_named(tmp_path):
    small = "3 1\n0 0 0\n%d 0 0\n0 0 0\n1 1\n"
    write(tmp_path, {"1.in": SAMPLE, "1.ans": "20", "2.in": SAMPLE.replace(" ", ", "),
                     "3.in": "4 1", "4.in": small % 1, "4.ans": "5", "5.in": small % 2,
                     "5.ans": "none",
                     "6\033.in": (DATA / "warned" / "size-51.in").read_text()})
    report = audit(tmp_path)
    assert [(fault["case"], fault["fault"]) for fault in report["faults"]] == [
        ("2", "duplicate"), ("3", "invalid_input"), ("4", "wrong_answer"), ("5", "bad_answer"),
        ("6\033", "illegal")]
    assert (report["total"], report["legal"], report["nothing_to_compare"]) == (6, 4, 2)
    events = {event["name"]: event["case"] for event in report["events"]}
    assert (events["smallest-board"], events["largest-board"]) == ("4", None)
    table = blizzard("audit", tmp_path, "--output", tmp_path / "audit.json", code=1).stdout
    assert "the same case as 1" in table and "6\\x1b " in table and "MISTAKE THAT WOULD" in table
    assert json.loads((tmp_path / "audit.json").read_text()) == report


@pytest.mark.plain_only
@pytest.mark.parametrize("trap, mistake", [
    *((name, name) for name in ["stale-tail", "lone-marble-dropped", "phantom-marble",
                                "empty-cells-as-group", "run-after-explosion", "overflow-one-long",
                                "overflow-pair-short"]),
    ("lone-marble", "lone-marble-crash"), ("transform-doubles-line", "overflow-crash"),
    ("simultaneous-5", "stack-cascade"), ("simultaneous-7", "stack-cascade")])
def test_a_case_made_for_a_real_mistake_exposes_its_model(trap, mistake):
    assert mistake not in audit(DATA / "traps" / f"{trap}.in")["uncaught"]


@pytest.mark.plain_only
@pytest.mark.parametrize("outside", [False, pytest.param(True, marks=pytest.mark.may_skip)],
                         ids=["examples", "official"])
def test_fill_closes_every_hole_and_replaces_nothing(tmp_path, outside):
    if outside and "BLIZZARD_OUTSIDE_CASES" not in os.environ:
        pytest.skip("BLIZZARD_OUTSIDE_CASES names no folder with the official samples")
    tests = Path(os.environ["BLIZZARD_OUTSIDE_CASES"], "official") if outside else ROOT / "examples"
    report = audit(tests, "--fill", tmp_path / "a")
    assert "stale-tail" in report["uncaught"] and "largest-case" in report["unreached"]
    named = [[hole for hole in file["closes"] if not re.fullmatch(r"\d+ mutants?", hole)]
             for file in report["filled"]]
    assert sorted(sum(named, [])) == sorted(report["uncaught"] + report["unreached"])
    assert len(list(filter(None, named))) <= 12
    before = report["mutants"]
    assert before["total"] - before["caught"] == sum(each["count"] for each in before["survivors"])
    after = audit(tests, tmp_path / "a", "--fill", tmp_path / "none", code=0)
    assert after["filled"] == []
    assert before["caught"] < after["mutants"]["caught"] == before["total"]

    taken = write(tmp_path / "b", {Path(report["filled"][0]["file"]).name: "mine"})
    assert len(audit(tests, "--fill", taken)["filled"]) == len(report["filled"])
    assert "mine" in contents(taken).values() and not (tmp_path / "none").exists()


@pytest.mark.plain_only
def test_a_subtask_is_made_checked_and_filled_within_its_bounds(tmp_path):
    def sizes(folder):
        return {tuple(map(int, path.read_text().split()[:2])) for path in folder.glob("*.in")}

    bounds = ["--size=3-7", "--spells=1-10"]
    blizzard("generate", "--output", tmp_path / "a", *bounds)
    assert audit(tmp_path / "a", *bounds, code=0)["total"] > 90
    assert "largest-board" in audit(tmp_path / "a")["unreached"]
    faults = audit(tmp_path / "a", "--size=3-5")["faults"]
    assert {(f["fault"], f["detail"]) for f in faults} == {
        ("out_of_bounds", "N is 7, but must be 3-5")}

    write(tmp_path, {"b/1.in": SAMPLE})
    audit(tmp_path / "b", *bounds, "--fill", tmp_path / "b")
    audit(tmp_path / "b", *bounds, code=0)
    assert max(sizes(tmp_path / "a")) == max(sizes(tmp_path / "b")) == (7, 10)
    assert all(spells <= 10 for _, spells in sizes(tmp_path / "a") | sizes(tmp_path / "b"))


def test_what_the_best_constant_earns(tmp_path):
    write(tmp_path, {"a/1.in": SAMPLE, "b/1.in": empty_board(1), "b/2.in": empty_board(2)})
    assert audit(tmp_path)["best_constant"] == {"answer": 0, "points": 2, "max_points": 3}
    write(tmp_path, {"assignment.yaml": "groups: [{name: a, tests: a, points: 7, scoring: all},"
                                        " {name: b, tests: b, points: 3}]"})
    assert "The best constant, 20, earns 7 of 10 points (70%)." in blizzard(
        "audit", tmp_path, code=1).stdout


@pytest.mark.plain_only
def test_the_manual_lists_every_mistake_and_family():
    manual = (ROOT / "docs" / "mistakes.md").read_text() + (ROOT / "docs/test-sets.md").read_text()
    for rules in ("boj", "codetree"):
        report = audit(ROOT / "examples", "--rules", rules, "--size=3-49")
        for goal in report["known_mistakes"]:
            assert f"| `{goal['name']}` | {goal['meaning']}".lower() in manual.lower()
    families = blizzard("generate", "--output=a", "--family=?", code=2).stderr
    for name in re.search("one of (.*)", families)[1].split(", "):
        assert f"| `{name}` |" in manual
