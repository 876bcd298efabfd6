"""A made-up class as Canvas or Moodle hands it over, with what each student should get."""

import csv
import dataclasses
import io
import itertools
import zipfile

from programs import DATA

RIGHT = {path.suffix: path.read_text() for path in [*(DATA / "programs").glob("*-right.*"),
                                                    *(DATA / "languages").glob("right.*")]}
MISTAKEN = (DATA / "mistaken/stack-cascade.py").read_text()
UUID = "3f2a9c1e-7b4d-4e0a-9c55-0d1e2f3a4b5c"


def zipped(files):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return packed.getvalue()


@dataclasses.dataclass
class Student:
    name: str
    files: dict  # In the order of their upload.
    outcome: str = "right"  # Or "wrong", "broken", "zero", or the code of a review.
    late: bool = False
    text_entry: bool = False
    id: int = 0

    @property
    def row(self):
        return f"{self.name}_{self.id}"


def awkward(site):
    """A student for each form that needs more than one file with a program in it."""
    python = RIGHT[".py"]
    students = [
        Student("nested", {"hw.zip": zipped({"in.zip": zipped({"a/main.py": python + "#"})})}),
        Student("notepad", {"main.py.txt": python + "##"}),
        Student("twoversions", {"main.py": python, "main_old.py": "print(0)"}, "several_programs"),
        Student("copied", {"main.c": RIGHT[".c"], "main (1).c": RIGHT[".c"]}, "several_programs"),
        Student("header", {"boj-21611.c": '#include "boj-21611.h"\n#include "part-2.h"\n',
                           "boj-21611.h": RIGHT[".c"], "part-2.h": "// Nothing yet.\n"}),
        Student("late", {"main.py": python + "###"}, late=True),
        Student("typed", {}, "no_program", text_entry=True),
        Student("both", {"main.py": python + "####", "report.pdf": "%PDF"}, text_entry=True),
        Student("pasted", {"code.txt": python}, "no_program"),
        Student("torn", {"hw.zip": "PK"}, "unreadable"),
        Student("김철수", {"풀이.py": MISTAKEN}, "wrong"),
        Student("broken", {"main.c": "int main() { return missing; }"}, "broken"),
        Student("echo", {"main.py": "import sys\ntext = sys.stdin.read()\nprint(text)\n"
                                    "print(text, file=sys.stderr)"}, "zero"),
        Student("absent", {}, "no_submission")]
    if site == "canvas":
        students += [Student("again", {"main.py": "print(0)", "main-1.py": python + "#####"}),
                     Student("often", {"main-7.py": "print(0)", f"main-{UUID}.py": python + "#6"}),
                     Student("linked", {"link.html": "<a href=x>"}, "no_program")]
    return students


def made_up_class(site, size, suffixes):
    """The awkward students, and then plain ones. No two programs are alike, so none share runs."""
    students = awkward(site)
    for i, suffix in zip(range(size - len(students)), itertools.cycle(suffixes)):
        code = f"{RIGHT[suffix]}\n{'#' if suffix == '.py' else '//'} {i}\n"
        students.append(Student(f"student{i}", {"main" + suffix: code}, late=i % 10 == 9))
    for number, student in enumerate(students, 1000):
        student.id = number
    return students


def download(site, students):
    entries = {"desktop.ini": "", "Thumbs.db": "", "__MACOSX/._a": ""}
    file_ids = itertools.count(998)  # They pass from three digits to four.
    for student in students:
        if site == "canvas":
            start = f"{student.name}_{'LATE_' * student.late}{student.id}_"
            entries.update({start + name if name == "link.html" else
                            f"{start}{next(file_ids)}_{name}": content
                            for name, content in student.files.items()})
            if student.text_entry:
                entries[start + "text.html"] = "<p>Sorry</p>"
        else:
            start = f"{student.row}_assignsubmission_"
            between = ["/", "_/", "_"][student.id % 3]
            entries.update({f"{start}file{between}{name}": content
                            for name, content in student.files.items()})
            if student.text_entry:
                entries[f"{start}onlinetext{between}onlinetext.html"] = "<p>Sorry</p>"
    return zipped({f"week 3/{name}": content for name, content in entries.items()})


def export(site, students):
    """The site's gradebook or worksheet. MARK_COLUMN names the one to fill in."""
    if site == "canvas":
        rows = [["Student", "ID", "SIS User ID", "SIS Login ID", "Section", "Quiz (7)",
                 MARK_COLUMN[site], "Current Score"],
                ["", "", "", "", "", "Manual Posting", "", ""],
                ["    Points Possible", "", "", "", "", "10.00", "100.00", "(read only)"],
                *([f"{each.name}, A", each.id, f"0{each.id}", each.name, "A", "-1.5", "", "85.00"]
                  for each in students)]
    else:
        rows = [["Identifier", "Full name", "Status", "Grade", "Maximum Grade",
                 "Grade can be changed", "Last modified (submission)", "Last modified (grade)"],
                *([f"Participant {each.id}", each.name, "Submitted for grading", "", "100.00",
                   "Yes", "Monday, 2 March 2026, 12:05 AM" if each.late else
                   "Sunday, 1 March 2026, 11:58 PM", "-"] for each in students)]
    text = io.StringIO()
    csv.writer(text).writerows(rows)
    return text.getvalue()


MARK_COLUMN = {"canvas": "Blizzard (4711)", "moodle": "Grade"}


def check_marks(site, students, sheet, rows, pages):
    """`sheet` is the upload's text, and `rows` are the gradebook's. Late costs 20% of 100."""
    before, after = (list(csv.DictReader(io.StringIO(text)))
                     for text in (export(site, students), sheet))
    marks = [row.pop(MARK_COLUMN[site]) for row in after][-len(students):]
    assert [{key: cell for key, cell in row.items() if key != MARK_COLUMN[site]}
            for row in before] == after
    by_id = {row["site_id"]: row for row in rows}
    assert len(by_id) == len(rows) == len(students)
    for student, mark in zip(students, marks):
        row = by_id[str(student.id)]
        expected = {"right": 80 if student.late else 100, "broken": 0}.get(student.outcome)
        if student.outcome in ("wrong", "zero"):
            expected = row["points"]
            assert 0 < expected < 100 if student.outcome == "wrong" else expected == 0
        assert (row["points"], row["late"]) == (expected, student.late), row
        assert (row["review"] or {}).get("code") == (student.outcome if expected is None else None)
        if site == "canvas" and student.late:  # Its own late policy deducts.
            expected = 100
        assert mark == ("" if expected is None else f"{round(expected, 2):g}"), student.name
        assert (pages / f"{student.row}.html").exists() == (student.outcome != "no_submission")


TEAMS = """\
Identifier,Full name,Status,Group,Grade,Maximum grade
Participant 7,Student A,Submitted for grading,Team B,,3.00
Participant 8,Student B,Submitted for grading,Team A,,3.00
Participant 9,Student C,Submitted for grading,Team A,,3.00
"""
