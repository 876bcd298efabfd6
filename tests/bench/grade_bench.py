"""Compares the CPU time of `grade` with that of a bare loop over the programs."""

import re
import shlex
import subprocess
import tempfile
from pathlib import Path

import course
from cpu_time import cpu_seconds
from programs import BIN, blizzard, json_lines, write

TESTS = 88
WHOLE_LIBRARY = "#include <bits/stdc++.h>\n"

# By suffix: the file's name, and the commands that build and run it, as in docs/solutions.md.
BARE = {
    ".c": ("main.c", "gcc -std=gnu11 -O2 -w -DONLINE_JUDGE -o program main.c -lm", "./program"),
    ".cpp": ("main.cpp", "g++ -std=gnu++20 -O2 -w -DONLINE_JUDGE -o program main.cpp", "./program"),
    ".py": ("main.py", "python3 -I -m py_compile main.py", "python3 -B main.py"),
    ".java": ("Main.java", "javac -J-XX:+UseSerialGC -J-XX:TieredStopAtLevel=1 -J-XX:-UsePerfData "
              "-proc:none -nowarn Main.java", "java -XX:+UseSerialGC -XX:NewRatio=9 "
              "-XX:-UsePerfData -Xms8m -Xmx1024m -Xss64m Main")}
# As bare as a sandbox's. PYTHONUNBUFFERED, for one, would slow the loop's programs alone.
SYSTEM_TOOLS = {"PATH": "/usr/bin:/bin", "LANG": "C.UTF-8"}


def write_class(folder, suffixes):
    """All are right, and no two alike. Every other C++ program includes the whole library."""
    for i, suffix in enumerate(suffixes):
        head = WHOLE_LIBRARY if suffix == ".cpp" and i % 2 else ""
        comment = "#" if suffix == ".py" else "//"
        source = re.sub(r"public class \w+", "public class Main", course.RIGHT[suffix])
        source = re.sub(r"package .*;", "", source)  # A bare loop runs only the plain form of Java.
        write(folder, {f"s{i}/{BARE[suffix][0]}": f"{head}{source}{comment} {i}\n"})
    return folder


def grade(students, tests):
    rows = json_lines(subprocess.check_output(
        [BIN / "blizzard", "grade", students, "--tests", tests, "--format=jsonl"], env=SYSTEM_TOOLS,
        stderr=subprocess.DEVNULL, text=True))
    assert [row["passed"] for row in rows] == [TESTS] * len(list(students.iterdir()))


def bare_loop(students, tests):
    for source in sorted(students.glob("*/*")):
        _, build, run = BARE[source.suffix]
        there = {"cwd": source.parent, "env": SYSTEM_TOOLS}
        subprocess.run(shlex.split(build), check=True, **there)
        for test in tests.glob("*.in"):
            with open(test) as text:
                printed = subprocess.check_output(shlex.split(run), stdin=text, **there)
            assert printed.split() == test.with_suffix(".ans").read_bytes().split()


def main():
    with tempfile.TemporaryDirectory() as name:
        tests = Path(name, "tests")
        blizzard("generate", "--output", tests, f"--count={TESTS}")
        students = write_class(Path(name, "mixed"),
                               [".cpp"] * 8 + [".py"] * 6 + [".c"] * 3 + [".java"] * 3)
        ours = cpu_seconds(lambda: grade(students, tests))
        theirs = cpu_seconds(lambda: bare_loop(students, tests))
    print(f"\n20 mixed programs on {TESTS} tests")
    print(f"CPU seconds: {ours:.1f} against {theirs:.1f} in a bare loop, a ratio of "
          f"{ours / theirs:.2f}  (target <= 1.1)")


if __name__ == "__main__":
    main()
