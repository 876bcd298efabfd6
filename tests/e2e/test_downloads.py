"""Course sites' downloads, their rosters, and the marks going back."""

import csv
import json

import pytest

import course
from programs import DATA, SAMPLE, blizzard, json_lines, results, write
from solutions import CASE, grade, needs_sandbox

RIGHT = "print(20)"


def summary(rows):
    return {name: row["review"]["code"] if row["review"] else row["points"]
            for name, row in rows.items()}


def grade_zip(tmp_path, files, *arguments, **options):
    write(tmp_path, {"class.zip": course.zipped(files)})
    return grade("class.zip", "--no-sandbox", *arguments, cwd=tmp_path, **options)


@pytest.mark.parametrize("site", [pytest.param("canvas", marks=pytest.mark.plain_only), "moodle"])
@needs_sandbox
def test_one_command_goes_from_the_download_to_the_upload(tmp_path, site):
    students = course.made_up_class(site, 18, [".py"])
    write(tmp_path, {
        "class.zip": course.download(site, students), "export.csv": course.export(site, students),
        "tests/1.in": SAMPLE, "tests/2.in": (DATA / "traps/simultaneous-5.in").read_text(),
        "tests/assignment.yaml": "groups: [{name: all, tests: '*', points: 100}]\n"
                                 "due: 2026-03-01T23:59:00+09:00\nlate_penalty: 20%"})
    done = blizzard("grade", "class.zip", "--tests=tests", "--roster=export.csv", "--format", site,
                    "--output=upload.csv", "--feedback=pages", "--db=db", "--id=w", cwd=tmp_path)
    rows = results("gradebook", "w", "--db=db", "--roster=export.csv", cwd=tmp_path)
    upload = (tmp_path / "upload.csv").read_text()
    course.check_marks(site, students, upload, rows, tmp_path / "pages")
    listed = done.stdout.split("TO REVIEW")[1].split("\n\n")[0].splitlines()[1:]
    assert [line.split("  ")[0] for line in listed] == [
        row["student"] for row in rows if row["review"]]
    assert blizzard("gradebook", "w", "--db=db", "--roster=export.csv", "--format", site,
                    cwd=tmp_path).stdout == upload


def test_canvas_under_anonymous_grading(tmp_path):
    rows = grade_zip(tmp_path, {"anon_aB3xZ_901_main.py": "import util", "anon_7_text.html": "",
                                "anon_aB3xZ_902_util.py": RIGHT, "LATE_anon_Qw9Rt_9_a.py": RIGHT})
    assert summary(rows) == {"anon_7": "no_program", "anon_Qw9Rt": 1, "anon_aB3xZ": 1}
    assert [(row["site_id"], row["late"]) for row in rows.values()][1:] == [
        ("Qw9Rt", True), ("aB3xZ", False)]


def test_the_settings_can_choose_an_earlier_upload(tmp_path):
    write(tmp_path, {"s.yaml": "students: {kim_1: {file: a-1.py}}\nlate_penalty: 50"})
    files = {"kim_1_9_a-1.py": RIGHT, "kim_LATE_1_10_a-2.py": "", "lee_2_8_a.py": RIGHT}
    assert summary(grade_zip(tmp_path, files)) == {"kim_1": 0, "lee_2": 1}
    assert summary(grade_zip(tmp_path, files, "--assignment=s.yaml")) == {"kim_1": 1, "lee_2": 1}


def test_a_later_upload_is_never_passed_over_in_silence(tmp_path):
    files = {"a_1_1_main.py": "", "a_1_2_main.py.txt": RIGHT, "b_2_3_main.py": "",
             "b_2_4_final.rar": "", "_3_5_main.py": RIGHT, "model.py": RIGHT}
    write(tmp_path, {"class.zip": course.zipped(files)})
    flags = ["--tests", CASE, "--no-sandbox", "--db=db", "--id=w", "--format=jsonl"]
    done = blizzard("grade", "class.zip", *flags, cwd=tmp_path)
    assert {row["student"]: row["points"] for row in json_lines(done.stdout)} == {
        "_3": 1, "a_1": 1, "b_2": 0, "model": 1}
    assert "b_2 also handed in final.rar, which is not graded" in done.stderr
    unpacked = blizzard("grade", write(tmp_path / "unpacked", files), *flags, cwd=tmp_path)
    assert unpacked.stdout == done.stdout


def test_blackboard(tmp_path):
    write(tmp_path, {"s.yaml": "due: 2026-03-01 12:00 -05:00\nlate_penalty: 50"})
    rows = grade_zip(tmp_path, {
        "HW_1_lee_attempt_2026-03-01-11-00-00_main.py": "print(0)",
        "HW_1_lee_attempt_2026-03-01-12-00-01_a.py": RIGHT,
        "HW_1_kim_su_poging_2026-03-01-12-00-00_main.py": RIGHT,
        "HW_1_kim_su_attempt_2026-03-01-12-00-00.txt": "Name: Kim Su (kim_su)",
        "HW_1_han_attempt_2026-03-01-09-00-00.txt": "Name: Han (han)"}, "--assignment=s.yaml")
    assert summary(rows) == {"han": "no_program", "kim_su": 1, "lee": 0.5}


METADATA = """---
submission_1001:
  :submitters:
  - {":name": Kim Su, ":sid": '01'}
  - {":name": Lee, ":sid": '02'}
  :created_at: 2026-03-01 15:00:01.5 Z
submission_1002:
  :submitters:
  - :name: Han
    :sid:
"""


def test_gradescope_and_a_teams_marks(tmp_path):
    files = {"export/submission_1001/a.py": RIGHT, "export/submission_1003/a.py": RIGHT,
             "export/submission_metadata.yml": METADATA}
    write(tmp_path, {"s.yaml": "due: 2026-03-01T23:59:00+09:00\nlate_penalty: 50",
                     "r.csv": "Student,ID,SIS User ID,Section\nA,7,01,x\nB,8,02,x\nC,02,03,x\n"})
    assert summary(grade_zip(tmp_path, files, "--assignment=s.yaml")) == {
        "Han": "no_program", "Kim Su_01, Lee_02": 0.5, "submission_1003": 1}
    assert blizzard("grade", "class.zip", "--tests", CASE, "--no-sandbox", "--roster=r.csv",
                    "--format=canvas", cwd=tmp_path).stdout.split() == [
        "Student,ID,SIS", "User", "ID,Section,Blizzard", "A,7,01,x,1", "B,8,02,x,1",
        "C,02,03,x,"]
    folder = write(tmp_path / "unpacked", files)
    assert list(grade(folder, "--no-sandbox")) == ["Han", "Kim Su_01, Lee_02", "submission_1003"]
    assert list(grade(folder / "export", "--no-sandbox", "--names=none")) == [
        "submission_1001", "submission_1003"]


def test_gradescopes_metadata_gives_each_student_a_name_of_their_own(tmp_path):
    names = ["Han", "Han_submission_3", "Han", "submission_5"]
    metadata = "".join(f'submission_{number}:\n  :submitters:\n  - :name: {name}\n'
                       for number, name in enumerate(names, 1))
    files = {"submission_1/a.py": RIGHT, "submission_2/a.py": "print(0)",
             "submission_3/a.py": RIGHT, "submission_4/a.py": "print(0)",
             "submission_5/a.py": RIGHT, "submission_metadata.yml": metadata}
    assert summary(grade_zip(tmp_path, files)) == {
        "Han": 1, "Han_submission_3": 0, "Han_submission_3_submission_3": 1,
        "submission_5_submission_4": 0, "submission_5": 1}
    write(tmp_path / "class", {**files, "submission_metadata.yml": metadata + '"":\n'})
    refused = blizzard("grade", "class", "--tests", CASE, "--no-sandbox", cwd=tmp_path, code=2)
    assert "submission_metadata.yml:13: the key must name a submission's folder" in refused.stderr


@pytest.mark.parametrize("names, expected", [
    (["hw_3_2025001_kim.py", "hw_3_2025002_lee.py"], ["hw_3_2025001_kim", "hw_3_2025002_lee"]),
    (["kim_2025_3_a.py", "lee_2025_3_a.py"], ["kim_2025_3_a", "lee_2025_3_a"]),
    (["all/week/kim.py", "all/week/lee/a.py", "all/list.csv"], ["kim", "lee"]),
    (["kim/main.py", "kim/main_old.py"], ["kim"]), (["kim/a.py", "kim/a (1).py"], ["kim"]),
    (["kim/game.py", "kim/board.py"], ["kim"])])
def test_in_doubt_nobody_is_joined_or_split(tmp_path, names, expected):
    files = dict.fromkeys(names, "import board")
    assert list(grade_zip(tmp_path, files)) == expected
    assert list(grade(write(tmp_path / "folder", files), "--no-sandbox")) == expected


@pytest.fixture
def small(tmp_path):
    """Runs grade on two students from Canvas, of whom Kim is right."""
    write(tmp_path, {"class/kim_11_901_a.py": RIGHT, "class/lee_12_902_a.py": "print(0)"})

    def run(roster, *arguments, **options):
        write(tmp_path, {"roster.csv": roster})
        return blizzard("grade", "class", "--names=canvas", "--tests", CASE, "--no-sandbox",
                        "--roster=roster.csv", *arguments, cwd=tmp_path, **options)

    return run


EXPORT = ('Student,ID,Section,Week 3 (5)\n  Points Possible,,,1\n"김, 철수",11,A,\n'
          '=HYPERLINK(1),12,"A\nB",EX\n박영희,13,A,-1\n')
FILLED = [["Student", "ID", "Section", "Week 3 (5)"], ["  Points Possible", "", "", "1"],
          ["김, 철수", "11", "A", "1"], ["'=HYPERLINK(1)", "12", "A\nB", "EX"],
          ["박영희", "13", "A", "-1"]]


@pytest.mark.parametrize("saved", [
    EXPORT, EXPORT.replace("\n", "\r\n").encode("utf-8-sig"), EXPORT.encode("cp949"),
    EXPORT.replace(",", "\t").replace("\t ", ", ").encode("utf-16"),
    "sep=;\n;;;;\n" + EXPORT.replace(",", ";").replace("; ", ", ") + ";;;;;\n"],
    ids=["plain", "bom", "cp949", "unicode text", "semicolons"])
def test_an_export_as_excel_saves_it(small, saved):
    upload = small(saved, "--format=canvas").stdout
    assert list(csv.reader(upload.lstrip("\ufeff").splitlines(True))) == FILLED


def test_a_worksheet_in_another_language(tmp_path):
    sheet = ("ID;Vollständiger Name;Gruppe;Bewertung;Bestwertung;Zuletzt geändert\n"
             "Teilnehmer/in1042;Kim;1;;2,50;-\nTeilnehmer/in7;Lee;1;;2,50;-\n")
    write(tmp_path, {"Kim_1042_assignsubmission_file/a.py": RIGHT, "sheet.csv": sheet,
                     "s.yaml": "groups: [{name: a, tests: '*', points: 2.5}]"})
    assert blizzard("grade", ".", "--names=moodle", "--tests", CASE, "--no-sandbox",
                    "--assignment=s.yaml", "--roster=sheet.csv", "--format=moodle",
                    cwd=tmp_path).stdout.splitlines()[1:] == [
        'Teilnehmer/in1042,Kim,1,"2,5","2,50",-', 'Teilnehmer/in7,Lee,1,,"2,50",-']


def test_one_sites_id_is_never_taken_for_anothers(small):
    done = small("Student,ID,SIS User ID,Week\nA,7,11,\nB,8,12,\nC,12,9,5\n", "--format=canvas")
    assert done.stdout.split() == ["Student,ID,SIS", "User", "ID,Week", "A,7,11,", "B,8,12,",
                                   "C,12,9,0"]
    assert "review kim_11" in done.stderr and "lee_12 has 5 on the site" in done.stderr


def test_a_list_of_names_shows_who_is_missing_and_who_is_unknown(small):
    book = json.loads(small("\nKIM \r\nHan, Su\n", "--format=json").stdout)
    assert [(row["student"], row["state"], row["points"]) for row in book["students"]] == [
        ("kim_11", "graded", 1), ("lee_12", "graded", 0), ("Han, Su", "missing", None)]
    assert [(each["student"], each["code"]) for each in book["summary"]["review"]] == [
        ("lee_12", "not_on_roster"), ("Han, Su", "no_submission")]


TWO_COLUMNS = "Student,ID,Section,A (1),B (2)\nPoints Possible,,,5,10\nKim,11,x,,\n"


def test_the_named_column_gets_marks_out_of_its_own_maximum(small):
    flags = ["--format=canvas", "--column=b"]
    assert small(TWO_COLUMNS, *flags, "--no-scaling").stdout.split()[-1] == "Kim,11,x,,1"
    assert small(TWO_COLUMNS.replace(",10", ",0"), *flags).stdout.split()[-1] == "Kim,11,x,,1"
    done = small(TWO_COLUMNS, *flags)
    assert done.stdout.split()[-1] == "Kim,11,x,,10" and "scaled from 1 to" in done.stderr
    assert "review lee_12: the roster has no" in done.stderr


@pytest.mark.parametrize("roster, arguments, message", [
    (TWO_COLUMNS, ["--format=canvas"], 'could go in "A (1)" or "B (2)"; name the column'),
    (TWO_COLUMNS, ["--format=canvas", "--column=C"], "found no column"),
    (EXPORT, ["--format=canvas", "--column=ID"], "found no column"),
    (EXPORT, ["--format=moodle"], "needs --roster with the assignment's grading worksheet"),
    (EXPORT, ["--output=roster.csv"], "would replace the roster"),
    (EXPORT.replace("13", "1.3E+01"), [], 'roster.csv:6: the ID "1.3E+01" is not'),
    (EXPORT.replace("13", "11"), [], "roster.csv:6: the ID 11 is on an earlier row"),
    (EXPORT.replace('B"', "B"), [], "roster.csv:4: a quotation mark"),
    (EXPORT.replace('"김, 철수",11,A,', "김, 철수,11,A,2"), [], "roster.csv:3: the row has more"),
    ("Identifier,Name,Grade\nParticipant 11,Kim,\n", [], "from canvas, but roster.csv is from"),
    ("Student,ID\nKim,11\n", ["--format=canvas", "--column=Final Score"], "would ignore it"),
    (EXPORT.replace("Week 3", "Final Grade"), ["--format=canvas"], "would ignore it"),
    ("Han\n", [], "none of the students"), ("\n", [], "lists nobody"),
    (course.zipped({"xl/workbook.xml": ""}), [], "save it as CSV")], ids=range(15))
def test_a_roster_that_will_not_do_is_refused_before_grading(small, roster, arguments, message):
    done = small(roster, *arguments, code=2)
    assert message in done.stderr and done.stdout == ""


@pytest.fixture
def moodle(tmp_path):
    """Fills in a worksheet, for a download in which each of these folders has a right program."""
    def run(sheet, folders, *arguments, **options):
        write(tmp_path, {
            "s.yaml": "due: 2026-03-01T23:59:00+09:00\nlate_penalty: 50", "sheet.csv": sheet,
            **{f"class/{name}_assignsubmission_file/a.py": RIGHT for name in folders}})
        return blizzard("grade", "class", "--names=moodle", "--tests", CASE, "--no-sandbox",
                        "--assignment=s.yaml", "--roster=sheet.csv", "--format=moodle",
                        "--output=upload.csv", *arguments, cwd=tmp_path, **options)

    return run


def uploaded(folder, column="Grade"):
    with open(folder / "upload.csv", newline="", encoding="utf-8") as upload:
        return [row[column] for row in csv.DictReader(upload)]


FIRST, THIRD, FOURTH = (f'"{day} March 2026, 9:05 PM"'
                        for day in ("Sunday, 1", "Tuesday, 3", "Wednesday, 4"))
COMMENT = "- see line 3 (twice!)\r\n=1"
WORKSHEET = ("Identifier,Full name,Status,Due date,Grade,Maximum grade,Grade can be changed,"
             "Last modified (submission),Feedback comments\n"
             f'Participant 1,A,Submitted,{FOURTH},,1.00,Yes,{THIRD},"{COMMENT}"\n'
             f"Participant 2,B,Submitted,{FIRST},,1.00,Yes,{THIRD},\n"
             f"Participant 3,C,Draft (not submitted),{FIRST},,1.00,Yes,{FIRST},\n"
             f"Participant 4,D,Submitted,{FIRST},,1.00,No,{FIRST},\n")


def test_moodles_overrides_drafts_locks_and_comments(moodle, tmp_path):
    done = moodle(WORKSHEET, ["A_1", "B_2", "C_3", "D_4"])
    assert uploaded(tmp_path) == ["1", "0.5", "", ""]
    assert uploaded(tmp_path, "Feedback comments")[0] == COMMENT
    assert [line.split()[:2] for line in done.stdout.split("DETAIL\n")[1].splitlines()[:2]] == [
        ["C_3", "draft"], ["D_4", "locked"]]


def test_a_moodle_teams_mark_goes_to_its_members(moodle, tmp_path):
    moodle(course.TEAMS, ["Team A_7"])
    assert uploaded(tmp_path) == ["", "3", "3"]


def test_no_mark_is_over_moodles_maximum_where_it_would_be_dropped(moodle, tmp_path):
    moodle(WORKSHEET.replace("1.00", "0.50"), ["A_1", "B_2"])
    assert uploaded(tmp_path)[:2] == ["0.5", "0.25"]


@pytest.mark.parametrize("sheet, why", [(WORKSHEET.replace("Maximum grade", "Scale"), "on a scale"),
                                        (WORKSHEET.replace("Yes", "No"), "no grade can be")],
                         ids=["scale", "locked"])
def test_marks_that_moodle_would_drop_are_refused(moodle, sheet, why):
    assert why in moodle(sheet, ["A_1"], code=2).stderr


def test_canvas_deducts_for_lateness_and_we_do_not(small, tmp_path):
    write(tmp_path, {"s.yaml": "late_penalty: 50", "class/han_LATE_13_903_a.py": RIGHT})
    flags = ["--format=canvas", "--assignment=s.yaml"]
    done = small(EXPORT, *flags)
    assert done.stdout.split()[-1] == "박영희,13,A,1" and "--deduct-late writes 0.5" in done.stderr
    assert small(EXPORT, *flags, "--deduct-late").stdout.split()[-1] == "박영희,13,A,0.5"
    done = small(EXPORT.replace(",,,1", ",,,30"), *flags)
    assert done.stdout.split()[-1] == "박영희,13,A,30" and "--deduct-late writes 15" in done.stderr
