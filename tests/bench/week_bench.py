"""Grades a course site's download of 120 students, and then again with one test changed."""

import shutil
import sys
import tempfile
import time
from pathlib import Path

import course
from cpu_time import cpu_seconds
from programs import blizzard, results, start, write

STUDENTS = 120
TOOLS = {".c": "gcc", ".cpp": "g++", ".py": "python3", ".java": "javac", ".js": "node",
         ".rs": "rustc", ".go": "go"}
SETTINGS = """groups:
  - {name: samples, tests: "sample/*", points: 0, visible: true}
  - {name: small, tests: "secret/small/*", points: 40, scoring: all}
  - {name: large, tests: "secret/large/*", points: 60}
due: 2026-03-01T23:59:00+09:00
late_penalty: 20
"""


def write_tests(folder):
    """Returns a test that the class's mistaken program passes."""
    blizzard("generate", "--output", folder / "all", "--count=88")
    for place, path in enumerate(sorted((folder / "all").glob("*.in"))):
        group = "sample" if place < 3 else "secret/small" if place < 30 else "secret/large"
        write(folder / "tests" / group, {path.name: path.read_text()})
    write(folder, {"tests/assignment.yaml": SETTINGS, "mistaken.py": course.MISTAKEN})
    judged = results("judge", "tests", "--source=mistaken.py", cwd=folder, code=1)
    return next(folder / f"tests/{case['name']}.in" for case in judged
                if (case["group"], case["verdict"]) == ("large", "accepted"))


def timed_grade(folder, site):
    """Returns the CPU time of the command and all that it starts, its wall time, and its table."""
    def grade():
        process = start("grade", f"{site}.zip", "--tests=tests", f"--roster={site}.csv",
                        f"--format={site}", "--output=upload.csv", f"--feedback={site}",
                        f"--db={site}.db", "--id=week", cwd=folder)
        table, errors = process.communicate()
        assert process.returncode == 0, errors
        tables.append(table)

    tables, began = [], time.perf_counter()
    return cpu_seconds(grade), time.perf_counter() - began, tables[0]


def show_site(folder, site, suffixes):
    students = course.made_up_class(site, STUDENTS, suffixes)
    write(folder, {f"{site}.zip": course.download(site, students),
                   f"{site}.csv": course.export(site, students)})
    passed = write_tests(folder)

    def grade_and_check():
        figures = timed_grade(folder, site)
        rows = results("gradebook", "week", f"--db={site}.db", f"--roster={site}.csv", cwd=folder)
        course.check_marks(site, students, (folder / "upload.csv").read_text(), rows, folder / site)
        return figures

    first_cpu, first_wall, _ = grade_and_check()
    # A new input that the mistaken program fails, so that its author moves.
    blizzard("hunt", "--source=mistaken.py", "--seed=2", "--output=new.txt", cwd=folder, code=1)
    head, *rest = (folder / "new.txt").read_text().splitlines()
    size, spells = map(int, head.split())
    passed.write_text("\n".join([f"{size} {spells + 1}", *rest, "1 1\n"]))
    cpu, wall, table = grade_and_check()
    moved = table.split("WHO HAS MOVED")[1].split("\n\n")[0].splitlines()[1:]
    assert [line.split()[0] for line in moved] == ["김철수_1010"]
    print(f"{site:<16}{first_cpu:>12.1f}{first_wall:>12.1f}{cpu:>16.1f}{wall:>12.1f}"
          f"{cpu / first_cpu:>12.3f}")


def main(sites):
    suffixes = [suffix for suffix, tool in TOOLS.items() if shutil.which(tool)]
    print(f"\n{STUDENTS} students on 88 tests, in {' '.join(suffixes)}")
    print(f"{'Site':<16}{'CPU, s':>12}{'wall, s':>12}{'regrade CPU, s':>16}{'wall, s':>12}"
          f"{'CPU ratio':>12}")
    for site in sites:
        with tempfile.TemporaryDirectory() as folder:
            show_site(Path(folder), site, suffixes)


if __name__ == "__main__":
    main(sys.argv[1:] or ["canvas", "moodle"])
