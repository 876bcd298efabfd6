"""The languages beyond C, C++, Python and Java, missing toolchains, and builds that are kept."""

import glob
import os
import re
import shutil
import subprocess

import pytest

from parts import require
from programs import DATA, SAMPLE, blizzard, empty_board, json_lines, results, verdicts, write
from solutions import CASE, attempt, grade, needs_sandbox, outcomes
from web import plain_text

OPTIONAL = [pytest.mark.rare_language, pytest.mark.plain_only]


@needs_sandbox
@pytest.mark.parametrize("name, tool", [
    ("right.js", "node"), pytest.param("right.rs", "rustc", marks=OPTIONAL),
    pytest.param("right.go", "go", marks=OPTIONAL),
    pytest.param("right.kt", "kotlinc", marks=OPTIONAL)])
def test_a_right_program_passes_in_the_sandbox(name, tool):
    if not shutil.which(tool):
        pytest.skip(f"there is no {tool} on the PATH")
    found = verdicts(DATA / "traps", "--source", DATA / "languages" / name, "--sandbox")
    assert list(found.values()) == ["accepted"] * 11


def test_javascript_as_students_hand_it_in(tmp_path):
    require("Node.js", shutil.which("node"))
    rows = grade(write(tmp_path, {
        "split/a.js": "console.log(require('./lib/b'))", "split/lib/b.js": "module.exports = 20",
        "module.mjs": "import fs from 'fs'; console.log(20)", "broken.js": "let = ;",
        "deep.js": "const f = (n) => n && 1 + f(n - 1); console.log(f(2e5) / 1e4)",
        "hoard.js": "for (const all = [];;) all.push(Array(1e5).fill(0.5))",
        "two/main.js": "console.log(20)", "two/main_old.js": "console.log(1)"}),
        "--no-sandbox", "--memory-limit=200")
    assert rows.pop("two")["review"]["code"] == "several_programs"
    assert outcomes(rows) == {"broken": "compile_error", "hoard": "memory_limit",
                              **dict.fromkeys(["split", "module", "deep"], "accepted")}


def javac_release():
    """That of the javac on the PATH, or 0."""
    found = re.search(r"^javac (\d+)", subprocess.getoutput("javac -version"), re.M)
    return int(found[1]) if found else 0


@pytest.mark.rare_language
@pytest.mark.plain_only
def test_javas_newer_entry_points(tmp_path):
    jdks = ([os.path.dirname(shutil.which("javac"))] if javac_release() >= 25 else
            glob.glob("/usr/lib/jvm/*-2[5-9]*/bin"))
    if not jdks:
        pytest.skip("there is no JDK 25 or later on the PATH or in /usr/lib/jvm")
    write(tmp_path, {"compact (1).java": "record P(int x) {}\nvoid main() { IO.println(20); }",
                     "instance/A.java": "class A { void main() { IO.println(B.SCORE); } }",
                     "instance/B.java": "class B { static int SCORE = 20; }"})
    rows = grade(tmp_path, "--no-sandbox", env={"PATH": jdks[0] + ":" + os.environ["PATH"]})
    assert outcomes(rows) == {"compact (1)": "accepted", "instance": "accepted"}


PERL = 'languages:\n  perl: {suffixes: [.pl], run: "perl {folder}/{main}", test_program: print 1}'


def test_the_settings_add_a_language_for_every_command(tmp_path, server, start_worker):
    write(tmp_path, {"t/1.in": SAMPLE, "t/assignment.yaml": PERL, "a.PL": "print 20"})
    assert verdicts("t", "--source=a.PL", cwd=tmp_path) == {"1": "accepted"}
    server.run("assign", "w", "--tests=t", cwd=tmp_path)
    start_worker(server.flag, languages="other")
    server.run("handin", "w", "a.PL", "--student=kim", "--wait", cwd=tmp_path)
    assert results("gradebook", "w", server.flag)[0]["language"] == "perl"
    write(tmp_path, {"broken.yaml": PERL.replace("perl {", "perl -Mmissing {")})
    assert "the tools for perl fail on a correct program" in blizzard(
        "judge", CASE, "--source=a.PL", "--assignment=broken.yaml", cwd=tmp_path, code=2).stderr
    assert attempt("--run=echo 20", "--assignment=broken.yaml", cwd=tmp_path)["claimed"] == 20


def test_a_missing_toolchain_holds_up_only_those_who_need_it(tmp_path):
    write(tmp_path, {"class/a.c": "int main() {}", "class/b.py": "print(20)"})

    def run(*arguments, **options):
        done = blizzard("grade", "class", "--tests", CASE, "--no-sandbox", "--output=out.jsonl",
                        "--feedback=pages", "--db=db", "--id=w", *arguments, cwd=tmp_path,
                        **options)
        return json_lines((tmp_path / "out.jsonl").read_text()), done.stderr

    (held, graded), errors = run("--build-command=c=no-such-cc", code=2)
    assert (held["points"], held["review"]["code"], graded["points"]) == (None, "not_graded", 1)
    assert "could not grade a: cannot find no-such-cc" in errors
    assert "no fault of yours" in plain_text(tmp_path / "pages/a.html")
    assert [(row["points"], row["review"]) for row in run()[0]] == [(0, None), (1, None)]


def test_a_kept_build_has_the_sources_that_it_changed(tmp_path):
    write(tmp_path, {"class/a.py": "print(NUMBER)", "t/1.in": SAMPLE})
    for name in ("2.in", "3.in"):
        write(tmp_path / "t", {name: empty_board(int(name[0]))})
        row = grade("class", "--no-sandbox", "--db=db", "--id=w", "--build-command",
                    "python=sh -c 'sed -i s/NUMBER/20/ main.py; touch done'", tests="t",
                    cwd=tmp_path)["a"]
        assert {case["claimed"] for case in row["cases"]} == {20}


def test_a_regrade_reuses_a_build_while_the_tools_are_the_same(tmp_path):
    write(tmp_path, {"cc": f'#!/bin/sh\necho "$3" >> {tmp_path}/builds\nexec gcc "$@"',
                     "class/right.c": (DATA / "programs/c-right.c").read_text(),
                     "class/broken.c": "x", "t/1.in": SAMPLE})
    (tmp_path / "cc").chmod(0o755)

    def points_and_builds():
        write(tmp_path, {"builds": ""})
        rows = grade("class", "--no-sandbox", "--db=db", "--id=w",
                     "--build-command=c=./cc -o {program} {sources}", tests="t", cwd=tmp_path)
        builds = set((tmp_path / "builds").read_text().split()) - {"main.c"}  # That is the trial.
        return [row["points"] for row in rows.values()], builds

    assert points_and_builds() == ([0, 1], {"right.c", "broken.c"})
    shutil.copy(DATA / "traps/simultaneous-5.in", tmp_path / "t")
    assert points_and_builds() == ([0, 2], {"broken.c"})
    with open(tmp_path / "cc", "a") as compiler:
        compiler.write("\n# A new version.")
    write(tmp_path, {"t/3.in": "3 1" + " 0" * 9 + " 1 1"})
    assert points_and_builds() == ([0, 3], {"right.c", "broken.c"})


@pytest.mark.parametrize("name", ["a.c", "a.cpp"])
def test_a_right_loop_that_gcc_12_miscompiles_is_accepted(tmp_path, name):
    write(tmp_path, {name: """#include <stdio.h>
int middle, grid[50][50], hit[99];
void strike(int way, int reach) {
  for (int k = 1; k <= reach; k++) {
    int ways[] = {grid[middle - k][middle], grid[middle + k][middle],
                  grid[middle][middle - k], grid[middle][middle + k]};
    hit[ways[way]] = 1;
  }
}
int main(void) {
  int way, reach;
  sscanf("1 1", "%d %d", &way, &reach);
  middle = 1, grid[2][1] = 5;
  strike(way, reach);
  printf("%d", 20 * hit[5]);
}"""})
    assert attempt("--source", tmp_path / name)["verdict"] == "accepted"
