"""A student sees nothing of another's work or of a hidden test, and what is deleted is gone."""

import json
import signal
from concurrent.futures import ThreadPoolExecutor

import pytest

from api import Api, Code
from programs import SAMPLE, empty_board, results, wait_until, write
from solutions import needs_sandbox
from web import all_text, saved_replies


def cases_with(*visible):
    texts = {"one": SAMPLE, "two": empty_board(2), "three": empty_board(3)}
    return [{"name": name, "text": text, "source": {"sample": name in visible}}
            for name, text in texts.items()]


def feedback_of(student, submission):
    student.graded(submission)
    return student.GetFeedback(submission_id=submission.id).feedback


@pytest.mark.parametrize("source, names", [
    ("print(1 // 0)", ["2026001_Kim/hw3.py", "lee.PY"]),
    ("class Main { public static void main(String[] a) { int b = 1 / a.length; } }",
     ["Kim.java", "Lee.java"])], ids=["python", "java"])
def test_a_shared_run_names_each_students_own_file(start_server, start_worker, source, names):
    server = start_server(tokens=True)
    staff = Api(server)
    staff.PutAssignment(assignment_id="w", tests=cases_with("one"))
    start_worker(*server.flags, languages="java" if "class" in source else "python")
    runs = set()
    for student, name in zip(["a", "b"], names):
        link = staff.as_student(student)
        feedback = feedback_of(link, link.hand_in(student, source, name))
        row = staff.GetStudent(assignment_id="w", student=student).row
        shown = [row.first_failure, feedback.visible_tests[0].result, feedback.failing_board.result]
        assert [each.run.location.file for each in shown] == [name] * 3
        runs.add(row.first_failure.run.wall_seconds)
    assert len(runs) == 1 and "Kim" not in f"{feedback}{row}"


@needs_sandbox
def test_grades_feedback_pages_name_only_their_own_students(tmp_path):
    write(tmp_path, {"class/kim_1.py": "1 // 0", "class/lee_2.py": "1 // 0", "t/sample.in": SAMPLE})
    rows = results("grade", "class", "--tests=t", "--feedback=out", "--jobs=1", cwd=tmp_path)
    for row, other in zip(rows, ["lee_2", "kim_1"]):
        told = json.dumps(row) + all_text(saved_replies(tmp_path / f"out/{row['student']}.html"))
        assert row["student"] + ".py" in told and other not in told


def test_no_shown_run_follows_a_hidden_one_in_its_sandbox(start_server, start_worker):
    """On a hidden test the program uses up process ids, and on any other it prints its own."""
    source = f"""import os, sys, threading
if sys.stdin.read() in {[empty_board(2), empty_board(3)]}:
    for _ in range(2000): (thread := threading.Thread()).start(), thread.join()
print(-os.getpid())"""
    server = start_server(tokens=True)
    staff = Api(server)
    staff.PutAssignment(assignment_id="w", tests=cases_with("one")[::-1])
    start_worker(*server.flags, "--jobs=1")
    kim = staff.as_student("kim")
    submission = kim.hand_in("kim", source)
    feedback = feedback_of(kim, submission)
    assert [int(each.output) for each in feedback.visible_tests] == [-2]
    assert -2000 < int(feedback.failing_board.output) < 0

    # The stored run of "two" came after that of "three", so it is made anew to be shown.
    staff.PutAssignment(assignment_id="w", tests=cases_with("one", "two")[::-1])
    assert [int(each.output) for each in feedback_of(kim, submission).visible_tests] == [-2, -2]


@pytest.mark.parametrize("end", ["revoked", "deleted"])
def test_a_links_waiting_call_ends_with_the_link(start_server, database, end):
    server = start_server("--db", database, tokens=True)
    staff = Api(server)
    staff.put()
    kim = staff.as_student("kim")
    own = kim.hand_in("kim")
    with ThreadPoolExecutor(1) as pool:
        waiting = pool.submit(kim.refusal, "GetSubmission", submission_id=own.id,
                              wait={"seconds": 1000})
        wait_until(lambda: staff.now(own).note)
        if end == "revoked":
            staff.RevokeLinks(assignment_id="w", students=["kim"])
        else:
            staff.DeleteAssignment(assignment_id="w")
        assert waiting.result()[0] == Code.UNAUTHENTICATED


@pytest.mark.plain_only
def test_a_wait_on_a_paused_replica_never_reaches_a_new_assignment(start_server, postgres):
    steady = start_server("--db", postgres, tokens=True)
    paused = start_server("--db", postgres, "--tokens", steady.folder / "tokens.txt")
    staff = Api(steady)
    staff.put()
    kim = Api(paused, staff.as_student("kim").token)
    own = kim.hand_in("kim")
    with ThreadPoolExecutor(2) as pool:
        waiting = [pool.submit(caller.refusal, "GetSubmission", assignment_id="w",
                               submission_id=own.id, include_files=True, wait={"seconds": 1000})
                   for caller in (kim, Api(paused, steady.token))]
        for _ in range(5):  # By then, both have begun to wait.
            assert kim.GetSubmission(submission_id=own.id, wait={"nanos": 100_000_000})
        paused.process.send_signal(signal.SIGSTOP)
        staff.DeleteAssignment(assignment_id="w")
        staff.put()
        assert staff.hand_in("lee").id == own.id
        staff.work()
        paused.process.send_signal(signal.SIGCONT)
        assert [each.result()[0] for each in waiting] == [Code.UNAUTHENTICATED, Code.NOT_FOUND]


@pytest.mark.parametrize("command", [["delete", "w", "--force"],
                                     ["student", "w", "kim", "--free-space"]])
def test_deleted_source_cannot_be_read_in_the_database_file(server, command):
    def is_on_disk(text):
        return any(text in path.read_bytes() for path in server.folder.glob("blizzard.db*"))

    api = Api(server)
    api.put()
    for source in ("# quokka\n", "# quokka\n" * 50_000, "# stays\n"):
        submission = api.hand_in("kim", source + "print(20)")
        api.work(run={"standard_error": source[:9].encode()})
        api.graded(submission)
    assert is_on_disk(b"quokka")
    server.run(*command)
    wait_until(lambda: not is_on_disk(b"quokka"))
    assert is_on_disk(b"stays") == (command[0] == "student")
