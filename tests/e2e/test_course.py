"""A whole course from the command line and the API: its roster, links, statements and totals."""

import csv
import io
import json

import pytest

import course
from api import Api, Code
from problems import SPLIT_RIGHT, SUMS, SUMS_RIGHT, split_problem, under
from programs import SAMPLE, blizzard, results, write
from solutions import CASE

ROSTER = "학번,이름,이메일\n20260001,학생가,a@example.org\n20260002,학생나,\n20260003,학생나,\n"
RIGHT = "print(20)"
PDF = b"%PDF-1.4\n" + bytes(range(256)) * 2000


def table(text):
    return list(csv.DictReader(io.StringIO(text.lstrip("\ufeff"))))


@pytest.fixture
def here(tmp_path):
    """Runs a command on a database in the test's folder."""
    def run(*arguments, files=None, **options):
        write(tmp_path, files or {})
        return blizzard(*arguments, "--db=db", cwd=tmp_path, **options)

    return run


def test_from_the_roster_to_the_totals(here, tmp_path):
    done = here("roster", "list.csv", files={"list.csv": ROSTER.encode("cp949")})
    assert "ids from 학번, and names from 이름" in done.stderr and "3 added" in done.stderr
    assert here("roster").stdout == done.stdout and "학생나_20260003  20260003" in done.stdout
    grade = ["grade", "--tests", CASE, "--no-sandbox", "--format=csv"]
    first = here(*grade, "one", "--id=one", files={
        "one/20260001_이름.py": RIGHT, "one/학생나_20260002.py": RIGHT, "one/학생나.py": "print(0)"})
    assert [(row["student"], row["site_id"], row["review"]) for row in table(first.stdout)] == [
        ("학생가_20260001", "20260001", ""), ("학생나", "", "not_on_roster"),
        ("학생나_20260002", "20260002", ""), ("학생나_20260003", "20260003", "no_submission")]
    here(*grade, "two", "--id=two", files={"two/hw2_학생가.py": RIGHT})
    here("student", "one", "학생나", "--withdraw")
    assert "학생나_20260003 has 0.5/1" in here("student", "two", "20260003", "--points=0.5").stdout

    totals = json.loads(here("gradebook", "--format=json").stdout)["students"]
    assert [(row["student"], row["points"], row["max_points"],
             [cell["state"] for cell in row["assignments"].values()]) for row in totals] == [
        ("학생가_20260001", 2, 2, ["marked", "marked"]),
        ("학생나_20260002", 1, 2, ["marked", "missing"]),
        ("학생나_20260003", 0.5, 2, ["missing", "marked"])]
    assert "학생나_20260002        1  missing    1/2" in here("gradebook", "--output=t.csv").stdout
    assert table((tmp_path / "t.csv").read_text())[2] == {
        "student": "학생나_20260003", "name": "학생나", "id": "20260003", "points": "0.5",
        "max_points": "2", "review": "", "points: one": "", "points: two": "0.5"}
    assert "only its formats" in here("gradebook", "--fail-under=50", code=2).stderr
    assert "학생가_20260001 = 학생나_20260002" in here("gradebook", "one").stdout


def test_a_name_that_is_not_on_the_stored_roster_is_refused(here):
    here("roster", "list.csv", files={"list.csv": ROSTER, "a.py": RIGHT})
    here("assign", "w", "--tests", CASE)
    for command in (["handin", "w", "a.py"], ["links", "--url=http://a"], ["rejudge", "w"]):
        assert "nobody on the roster has" in here(*command, "--student=학생갸", code=2).stderr
        assert "학생나_20260002 or 학생나_20260003" in here(*command, "--student=학생나", code=2).stderr
    here("handin", "w", "a.py", "--student=20260003")
    assert "waiting" in here("gradebook", code=3).stdout
    assert "1/1" in here("gradebook", "--wait").stdout


def test_a_students_two_files_go_to_their_one_row(here, tmp_path):
    here("roster", "list.csv", files={"list.csv": ROSTER})

    def first_row(**files):
        [row, *others] = table(here("grade", "class", "--tests", CASE, "--no-sandbox", "--id=w",
                                    "--format=csv", files=files).stdout)
        assert len(others) == 2
        return row["student"], row["points"], row["review"]

    files = {"class/20260001_v1.py": RIGHT, "class/20260001_v2.py": "print(0)"}
    assert first_row(**files) == ("학생가_20260001", "", "several_programs")
    (tmp_path / "class/20260001_v2.py").unlink()
    assert first_row() == ("학생가_20260001", "1", "")
    # The site imports every column, so an old export would undo newer marks.
    here("roster", "export.csv", files={"export.csv": "Student,ID,SIS User ID\n학생가,5,20260001"})
    assert "needs --roster" in here("gradebook", "w", "--format=canvas", code=2).stderr


def test_a_namesake_on_a_sites_list_is_not_the_stored_student(here):
    here("roster", "list.csv", files={"list.csv": "ID,Name\n1001,Su\n"})
    here("grade", "class", "--names=moodle", "--tests", CASE, "--no-sandbox", "--id=w",
         "--roster=sheet.csv", files={
             "sheet.csv": "Identifier,Full name,ID number,Grade\nParticipant 5,Su,1099,\n",
             "class/Su_5_assignsubmission_file/a.py": RIGHT})

    def totals():
        rows = table(here("gradebook", "--format=csv").stdout)
        return {row["student"]: row["points"] for row in rows}

    assert totals() == {"Su_1001": "0", "Su_1099": "1"}
    here("roster", "list.csv", "--same=1001=1099", files={"list.csv": "ID,Name\n1099,Su\n"})
    assert totals() == {"Su_1001": "1"}


def test_a_stored_worksheet_makes_nobody_late_or_a_draft_in_another_assignment(here):
    here("roster", "sheet.csv", files={
        "sheet.csv": "Identifier,Full name,ID number,Status,Grade\n"
                     "Participant 5,Su,1001,Submitted for grading - 2 hours late,\n"
                     "Participant 6,Jo,1002,Draft (not submitted),\n"})
    done = here("grade", "class", "--tests", CASE, "--no-sandbox", "--id=w", "--format=csv",
                files={"class/1001.py": RIGHT, "class/1002.py": RIGHT})
    assert [(row["points"], row["late"], row["review"]) for row in table(done.stdout)] == [
        ("1", "false", "")] * 2


def test_a_list_that_is_not_stored_serves_one_command(tmp_path):
    write(tmp_path, {"list.csv": "Nr,Wer\n20260001,Su\n20260002,Jo\n", "class/20260001.py": RIGHT})
    grade = ["grade", "class", "--tests", CASE, "--no-sandbox", "--roster=list.csv"]
    assert "--id-column" in blizzard(*grade, cwd=tmp_path, code=2).stderr
    rows = results(*grade, "--id-column=Nr", "--name-column=2", cwd=tmp_path)
    assert [(row["student"], row["points"]) for row in rows] == [
        ("20260001", 1), ("Jo_20260002", None)]


def test_each_member_of_a_team_gets_its_mark_in_the_totals(here):
    here("roster", "list.csv", files={"list.csv": "ID,Name\n7,Student A\n8,Student B\n9,Student C"})
    done = here("grade", "class", "--names=moodle", "--tests", CASE, "--no-sandbox", "--id=w",
                "--roster=sheet.csv", "--format=moodle", files={
                    "sheet.csv": course.TEAMS, "class/Team A_7_assignsubmission_file/a.py": RIGHT})
    assert [row["Grade"] for row in table(done.stdout)] == ["", "3", "3"]  # Out of 3 there.
    assert [row["points"] for row in table(here("gradebook", "--format=csv").stdout)] == [
        "0", "1", "1"]
    assert "IDENTICAL" not in here("gradebook", "w").stdout


def test_a_team_from_before_the_roster_keeps_its_row(here):
    grade = ["grade", "class", "--names=gradescope", "--tests", CASE, "--no-sandbox", "--id=w"]
    here(*grade, files={"class/submission_1/a.py": RIGHT, "class/submission_metadata.yml": (
        "submission_1:\n  :submitters:\n  - {':name': A, ':sid': 7}\n  - {':name': B, ':sid': 8}")})
    here("roster", "list.csv", files={"list.csv": "ID,Name\n7,A\n8,B"})
    here(*grade)
    assert [row["points"] for row in table(here("gradebook", "--format=csv").stdout)] == ["1", "1"]
    here("student", "w", "A_7, B_8", "--withdraw")
    assert [(row["student"], row["points"]) for row in table(here(*grade, "--format=csv").stdout)
            ] == [("A_7", "1"), ("B_8", "1")]


def test_the_sources_that_count_are_written_for_other_tools(here, tmp_path):
    here("grade", "class", "--tests", CASE, "--no-sandbox", "--id=w", files={
        "class/a/main.py.txt": f"# 주석입니다\n{RIGHT}".encode("cp949"), "class/b.py": "print(0)"})
    here("gradebook", "w", "--sources=out")
    assert {str(path.relative_to(tmp_path)): path.read_text()
            for path in tmp_path.glob("out/*/*")} == {
        "out/a/main.py": f"# 주석입니다\n{RIGHT}", "out/b/b.py": "print(0)"}
    assert "out is not empty" in here("gradebook", "w", "--sources=out", code=2).stderr


@pytest.fixture
def server(start_server, tmp_path, database):
    server = start_server("--db", database, http=True, tokens=True)
    server.run("roster", write(tmp_path, {"list.csv": ROSTER}) / "list.csv")
    return server


def students_of(server):
    return [Api(server, row["url"].split("=")[1]) for row in table(server.run("links").stdout)]


def test_one_link_opens_every_assignment_and_only_its_own_work(server):
    staff = Api(server)
    first, second, _ = students_of(server)
    staff.put(assignment_id="one", marking={"due": {"seconds": 2**32}})
    staff.put(assignment_id="two")
    staff.put(assignment_id="exam", title="quokka", marking={"opens": {"seconds": 2**32}})
    staff.UpdateStudent(assignment_id="one", student="학생가", decision={"due": {"seconds": 2**33}})
    own = first.hand_in("", assignment_id="two")
    seen = first.GetCourse()
    assert [(each.assignment_id, each.due.seconds) for each in seen.assignments] == [
        ("one", 2**33), ("two", 0)]
    assert [row.student for row in seen.rows] == [own.student] == ["학생가_20260001"]
    assert second.refusal("GetSubmission", assignment_id="two", submission_id=own.id)[0] == (
        Code.NOT_FOUND)
    assert second.refusal("ListSubmissions", assignment_id="two", student=own.student)[0] == (
        Code.PERMISSION_DENIED)
    for method in ("GetLink", "GetTask", "CreateTrial", "GetTrial", "CreateSubmission",
                   "GetSubmission", "GetFeedback", "ListSubmissions"):
        assert first.refusal(method, assignment_id="exam") == first.refusal(
            method, assignment_id="none")

    narrow = staff.as_student("20260001", "two")
    assert [each.assignment_id for each in narrow.GetCourse().assignments] == ["two"]
    assert narrow.ListSubmissions().row.id == own.id
    assert server.run("links", "--revoke", "--student=학생가").stdout == "학생가: revoked 2 links\n"
    assert {first.refusal("GetLink")[0], narrow.refusal("GetLink")[0]} == {Code.UNAUTHENTICATED}
    assert second.GetLink().student == "학생나_20260002"


def test_a_statement_reaches_the_student_however_the_tests_are_sent(server, tmp_path):
    [student, *_] = students_of(server)
    files = {**SUMS, "text/README.md": "# 합\n![a](../a.png)", "a.png": "PNG",
             "assignment.yaml": "rules: answers\ntitle: 누적 합\nstatement: text/README.md\n"}
    write(tmp_path, {**under("folder", files), "a.zip": course.zipped(under("w", files)),
                     **under("pdf", {"1.in": SAMPLE, "a.pdf": PDF,
                                     "assignment.yaml": "statement: a.pdf"}),
                     **under("package", {**under("data", SUMS), "problem.yaml": "name: Sums",
                                         "statement/problem.en.md": "Add."})})
    for tests in ("folder", "a.zip", "pdf", "package"):
        server.run("assign", tests, "--tests", tests, cwd=tmp_path)
    task = student.GetTask(assignment_id="folder")
    assert task.english == student.GetTask(assignment_id="a.zip").english
    assert task.korean.title == "누적 합"
    assert "<h1>합</h1>" in task.english.html and "base64,UE5H" in task.english.html
    assert [(test.input, test.answer) for test in task.visible_tests] == [("1 2\n", "1\n3\n")]
    assert student.GetTask(assignment_id="pdf", pdf=True).pdf.content == PDF
    text = student.GetTask(assignment_id="package").english
    assert (text.title, text.html) == ("Sums", "<p>Add.</p>\n")

    write(tmp_path, {"folder/text/README.md": "Other"})
    assert "statement: changed" in server.run("assign", "folder", "--tests=folder",
                                              cwd=tmp_path).stdout
    (tmp_path / "folder/text/README.md").unlink()
    assert "assignment.yaml:3: the statement" in server.run(
        "assign", "folder", "--tests=folder", cwd=tmp_path, code=2).stderr


def test_a_trial_of_another_problem(server, start_worker, tmp_path):
    [student, *_] = students_of(server)
    start_worker(*server.flags)
    server.run("assign", "w", "--tests", write(tmp_path / "split", split_problem()))

    def tried(code, **fields):
        student.CreateTrial(assignment_id="w", files=[{"name": "a.py", "content": code.encode()}],
                            **fields)
        return student.GetTrial(assignment_id="w", wait={"seconds": 100})

    [run] = tried(SPLIT_RIGHT).runs
    assert run.result.check.accepted and "for the checker" not in str(run)
    rejected = tried(SUMS_RIGHT)
    assert "the sum is None" in str(rejected) and "staff only" not in str(rejected)
    [run] = tried(SPLIT_RIGHT, input="9").runs
    assert run.output == b"2 7\n" and "VERDICT_SOLVED" in str(run)
    assert "VERDICT_RUNTIME_ERROR" in str(tried(SPLIT_RIGHT, input=""))
    assert b"SyntaxError" in tried("print(").compiler_messages
    assert "missing" in server.run("gradebook").stdout


def test_the_history_names_the_person(start_server, tmp_path):
    write(tmp_path, {"tokens": "a owners-token-0123\na assistants-token-0 assistant Kim Su\n"})
    server = start_server("--tokens", tmp_path / "tokens")
    owner, assistant = Api(server, "owners-token-0123"), Api(server, "assistants-token-0")
    owner.put()
    assistant.UpdateStudent(assignment_id="w", student="lee", decision={"points": 1})
    assistant.put(SAMPLE, SAMPLE)
    assistant.Rejudge(assignment_id="w")
    assert [event.author for event in owner.ListEvents(assignment_id="w").events] == [
        "a", "Kim Su", "Kim Su", "Kim Su"]
    caller = assistant.GetCaller()
    assert (caller.course, caller.role, caller.person) == ("a", "assistant", "Kim Su")
