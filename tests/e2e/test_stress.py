"""`hunt` with a reference solution and a generator."""

import json

import pytest

from problems import SPLIT_RIGHT, SPLIT_WRONG, SUMS_RIGHT, SUMS_WRONG, split_problem, under
from programs import blizzard, write

# Seed 3 is the first that has a negative number, and seed 6 the shortest.
GENERATOR = """import sys
seed = int(sys.argv[1])
print({3: "5 5 5 -5", 6: "1 -1", 7: "22 -22"}.get(seed, f"{seed} 1 1 1 1 1"))
"""
PROGRAMS = {"right.py": SUMS_RIGHT, "wrong.py": SUMS_WRONG, "gen.py": GENERATOR}


def hunt(folder, program, *arguments, code, shrink=0.1):
    return blizzard("hunt", program, "--reference=right.py", "--generator=gen.py", "--budget=1.5",
                    f"--shrink-budget={shrink}", "--jobs=4", *arguments, cwd=folder, code=code)


def test_it_shows_and_saves_the_smallest_failing_input(tmp_path):
    text = hunt(write(tmp_path, PROGRAMS), "wrong.py", "--output=small.in", code=1, shrink=3).stdout
    assert "seed 6" in text and 'line 2: expected "0", got "2"' in text
    assert (tmp_path / "small.in").read_text() == "1 -1\n"
    blizzard("judge", "small.in", "--rules=answers", "--source=right.py", cwd=tmp_path)


def test_a_crash_has_its_line_and_a_right_program_passes(tmp_path):
    write(tmp_path, {**PROGRAMS, "crash.py": "input()\n1 / 0"})
    found = json.loads(hunt(tmp_path, "crash.py", "--format=json", code=1).stdout)
    assert (found["case"]["verdict"], found["location"]["line"]) == ("runtime_error", 2)
    assert "No failure found" in hunt(tmp_path, "right.py", code=0).stdout


def test_it_compares_by_the_problems_rule(tmp_path):
    write(tmp_path, {**under("t", split_problem()), "right.py": "print(1, int(input()) - 1)",
                     "gen.py": "import sys\nprint(int(sys.argv[1]) + 5)",
                     "other.py": SPLIT_RIGHT, "wrong.py": SPLIT_WRONG})
    hunt(tmp_path, "other.py", code=1)
    hunt(tmp_path, "other.py", "--tests=t", code=0)
    found = hunt(tmp_path, "wrong.py", "--assignment=t/assignment.yaml", code=1)
    assert "the sum is 8" in found.stdout


@pytest.mark.parametrize("name, flag", [("gen.py", "--generator"), ("right.py", "--reference")])
def test_a_helper_that_fails_is_not_the_programs_failure(tmp_path, name, flag):
    done = hunt(write(tmp_path, {**PROGRAMS, name: "1 / 0"}), "wrong.py", code=2)
    assert f"{flag} {name} failed on seed" in done.stderr and "ZeroDivisionError" in done.stderr
