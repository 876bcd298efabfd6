"""GradingService and WorkerService over a real port. The tests act as the worker themselves."""

import unicodedata

import pytest

from api import Api, Code, module
from programs import DATA, SAMPLE, wait_until

ZERO = "3 1\n0 0 0\n0 0 0\n0 0 0\n1 1\n"
TEN = "3 1\n0 2 2\n1 0 1\n2 2 2\n4 1\n"
GAP = "3 1\n0 0 0\n0 0 0\n0 1 0\n1 1\n"
GRADED, FAILED = 3, 4


@pytest.fixture
def api(server):
    return Api(server)


@pytest.fixture
def on_either(start_server, database):
    return Api(start_server("--db", database))


def test_a_submission_ends_in_points_and_an_ordinary_batch(on_either):
    api = on_either
    put = api.put(SAMPLE, ZERO, GAP, "Title\n" + SAMPLE, labels={"course": "cs"})
    assert (put.assignment.max_points, put.assignment.tests_left_out) == (3, 1)
    assert "t2 is outside the contest's guarantees" in put.notes[0]
    files = [{"name": "과제/Main.PY", "content": "print(20) # 점수".encode("cp949")},
             {"name": "__MACOSX/._Main.py", "content": b"\0"}, {"name": "a.pdf", "content": b"%"}]
    queued = api.CreateSubmission(assignment_id="w", files=files,
                                  student=unicodedata.normalize("NFD", "김")).submission
    assert (queued.student, queued.language, queued.HasField("points")) == ("김", "python", False)
    assert [text.split() for text in api.work()] == [SAMPLE.split(), ZERO.split()]
    done = api.graded(queued)
    assert (done.points, done.max_points, done.batch_id) == (2, 3, "w/김")
    assert (done.first_failure.name, done.first_failure.claimed) == ("t1", 20)
    sent = api.GetSubmission(assignment_id="w", submission_id=done.id, include_files=True).files
    assert [{"name": each.name, "content": each.content} for each in sent] == files
    case = api.GetCaseResult(batch_id="w/김", name="t3", include_input=True)
    assert (case.input.text, case.input.attempt.output) == ("Title\n" + SAMPLE, b"20")
    [batch] = api.ListBatches(labels={"course": "cs", "student": "김"}).batches
    assert (batch.id, batch.submission_id, batch.case_count) == ("w/김", done.id, 3)


def test_calls_are_safe_to_repeat(api):
    assert [api.put().changed for _ in range(2)] == [True, False]
    first = api.hand_in("kim", request_id="1")
    assert api.hand_in("kim", request_id="1").id == first.id
    assert api.hand_in("kim", unless_unchanged=True, request_id="2").id == first.id
    assert api.refusal("CreateSubmission", assignment_id="w", student="kim", request_id="1",
                       review={"code": "other"})[0] == Code.ALREADY_EXISTS
    assert len({first.id, api.hand_in("lee", request_id="1").id, api.hand_in("kim").id}) == 3
    assert api.hand_in("kim", "print(1)").replaced_id
    assert api.hand_in("kim", unless_unchanged=True, request_id="2").id == first.id
    assert [api.DeleteAssignment(assignment_id="w").deleted for _ in range(2)] == [True, False]


def test_a_watch_resumes_with_no_gap_or_repeat_even_after_a_crash(start_server, database):
    server = start_server("--db", database)
    api = Api(server)
    api.put()
    ids = [api.CreateSubmission(assignment_id="w", student=f"s{i}",
                                review={"code": "c", "message": "torn"}).submission.id
           for i in range(110)]
    ids.append(api.hand_in("last").id)
    seen = []
    for reply in api.WatchAssignment(assignment_id="w"):
        seen += reply.submissions
        if seen:
            break
    server.kill()
    server.start()
    wait_until(lambda: server.run("health", code=None).returncode == 0)
    api = Api(server)
    rest = api.WatchAssignment(assignment_id="w", position=reply.position)
    api.work()
    seen += [each for reply in rest for each in reply.submissions]
    assert sorted(each.id for each in seen) == sorted(ids)
    assert seen[0].first_failure.run.standard_error == b"torn"


def test_listings_are_paged_and_a_gradebook_has_the_whole_class_in_its_summary(on_either):
    api = on_either
    api.put(SAMPLE, ZERO, TEN)
    for i, student in enumerate("abcab"):
        submission = api.hand_in(student, f"print({i})")
        api.work(b"20" if i < 4 else b"7")
        api.graded(submission)

    def pages(method, field, key, **fields):
        token = ""
        while True:
            reply = getattr(api, method)(page_size=2, page_token=token, **fields)
            yield "".join(getattr(each, key) for each in getattr(reply, field))
            if not (token := reply.next_page_token):
                return

    assert list(pages("ListSubmissions", "submissions", "id", assignment_id="w")) == [
        "54", "32", "1"]
    assert list(pages("ListSubmissions", "submissions", "id", assignment_id="w",
                      student="a")) == ["41"]
    assert list(pages("GetGradebook", "rows", "id", assignment_id="w")) == ["45", "3"]
    for name in "xy":
        api.put(assignment_id=name)
    assert list(pages("ListAssignments", "assignments", "id")) == ["yx", "w"]
    book = api.GetGradebook(assignment_id="w", page_size=1)
    assert [(test.name, test.failed) for test in book.summary.tests] == [
        ("t0", 1), ("t1", 3), ("t2", 3)]
    assert [(each.points, each.students) for each in book.summary.spread] == [(0, 1), (1, 2)]
    assert api.refusal("GetGradebook", assignment_id="x",
                       page_token=book.next_page_token)[0] == Code.INVALID_ARGUMENT


def test_bad_input_is_refused_and_nothing_is_stored(api):
    api.put()

    def files(*names, size=1):
        return {"files": [{"name": name, "content": b"x" * size} for name in names]}

    for fields, why in [
            (files(), "1 to 256 files"), (files(*map(str, range(257))), "1 to 256 files"),
            (files("a.c", "b.c", size=2_000_000), "over the limit of 4000000"),
            (files("../a.c"), "climbs out"), (files("a/../../a.c"), "climbs out"),
            (files("..\\a.c"), "climbs out"), (files("/etc/a.c"), "relative path"),
            (files("a//b.c"), "relative path"), (files(""), "relative path"),
            (files("a\0.c"), "NUL"), (files("x" * 1025), "too long"),
            (files("a.c", "a.c"), "twice"), ({**files("a.c"), "student": ""}, "student's name")]:
        code, message = api.refusal("CreateSubmission",
                                    **{"assignment_id": "w", "student": "kim", **fields})
        assert code == Code.INVALID_ARGUMENT and why in message
    assert api.refusal("CreateSubmission", assignment_id="none", student="kim", **files("a.c")) == (
        Code.NOT_FOUND, 'there is no assignment "none"')
    for fields, why in [
            ({"tests": []}, "either tests"), ({"tests": [{"text": GAP}]}, "no test is left"),
            ({"tests": [{"name": "bad", "text": "4 1"}]}, "the test bad is invalid"),
            ({"tests": [{"text": ZERO}, {"text": ZERO, "rules": 2}]}, "other rules"),
            ({"settings": {"cpu_seconds": float("nan")}}, "cpu_seconds"),
            ({"settings": {"languages": [{"name": "perl", "run": "x"}]}}, "needs suffixes and run"),
            ({"marking": {"late_penalty": 101}}, "late_penalty is not from 0 to 100"),
            ({"marking": {"groups": [{"name": "g", "tests": ["x*"]}]}}, "matches no test"),
            ({"marking": {"groups": [{"name": "g", "tests": ["*"]}] * 2}}, "occurs twice"),
            ({"marking": {"groups": [{"name": "g", "tests": ["*" * 70000]}]}}, "over 64000 bytes"),
            ({"labels": {"student": "x"}}, "judge's own"),
            ({"assignment_id": "x" * 65}, "1 to 64")]:
        code, message = api.refusal("PutAssignment",
                                    **{"assignment_id": "w", "tests": [{"text": ZERO}], **fields})
        assert code == Code.INVALID_ARGUMENT and why in message
    [kept] = api.ListAssignments().assignments
    assert (kept.revision, kept.submission_count) == (1, 0)


def test_a_flood_from_one_student_is_refused_and_holds_up_nobody(api):
    api.put()
    flood = [api.hand_in("kim", f"print({i})") for i in range(10)]
    code, message = api.refusal("CreateSubmission", assignment_id="w", student="kim",
                                review={"code": "x"})
    assert code == Code.RESOURCE_EXHAUSTED and "10 submissions waiting" in message
    other = api.hand_in("lee")
    wait_until(lambda: all(api.now(each).note for each in [*flood, other]))
    assert [api.claim().submission_id for _ in range(2)] == [flood[0].id, other.id]


def test_a_worker_cannot_end_a_job_early_or_invent_runs(api):
    api.put(SAMPLE, ZERO)
    submission = api.hand_in("kim")
    lease = api.claim().lease
    first, _ = api.ListInputs(lease=lease).inputs
    for runs, why in [([{"input_id": "other", "attempt": {}}], "no input"),
                      ([{"input_id": first.id, "attempt": {"end": 99}}], "unknown end")]:
        assert why in api.refusal("ReportAttempts", lease=lease, runs=runs)[1]
    api.ReportAttempts(lease=lease, runs=[{"input_id": first.id, "attempt": {}}], outcome=1)
    assert "finished without 1 attempt" in api.now(submission).note
    assert api.work() == [ZERO]


def test_a_submission_that_keeps_killing_workers_runs_alone_and_then_says_so(start_server):
    server = start_server("--worker-lease=1")
    api = Api(server)
    api.put()
    submission = api.hand_in("kim")
    jobs = [api.claim() for _ in range(5)]
    assert [job.run_alone for job in jobs] == [False, False, True, True, True]
    assert api.refusal("RenewLease", lease=jobs[0].lease)[0] == Code.ABORTED
    wait_until(lambda: not api.claim(wait=0).lease and api.now(submission).state == FAILED)
    assert "tried 5 times; the last time, its worker died" in api.now(submission).note
    done = server.run("gradebook", "w", "--format=csv", code=3)
    assert "\nkim,,,,judge_error," in done.stdout and "could not grade kim" in done.stderr
    api.put()
    api.work()
    assert (api.graded(submission).state, api.graded(submission).batch_id) == (GRADED, "w/kim")


def test_a_submission_that_no_worker_can_run_says_so_and_in_the_end_fails(start_server):
    server = start_server("--worker-timeout=5s", "--metrics-listen=127.0.0.1:0")
    api = Api(server)
    api.put()
    submission = api.hand_in("kim", "class A {}", name="A.java")
    assert not api.claim(wait=0).lease
    wait_until(lambda: "no worker that runs java is connected" in api.now(submission).note)
    figures = server.metrics()
    assert figures["blizzard_queue_submissions"] == figures["blizzard_connected_workers"] == 1
    assert figures["blizzard_queue_submission_age_seconds"] > 0
    assert "no worker that runs java was connected for 5s" in api.graded(submission).note
    assert server.metrics()["blizzard_queue_submissions"] == 0


def test_explain_gives_the_trace_beside_a_mistake(api):
    text = (DATA / "traps/stale-tail.in").read_text()
    size, spells, *cells = map(int, text.split())
    reply = api.Explain(input={"text": text}, mistake="stale-tail")
    assert list(reply.steps[0].right.board.cells) == cells[:size * size]
    last = reply.steps[-1]
    assert (last.right.spell, last.right.score) == (spells, reply.result.score)
    assert last.wrong.score != last.right.score and len(reply.steps) == reply.step_count
    parted = reply.steps[reply.first_difference]
    assert parted.right.board != parted.wrong.board
    assert parted.right.phase == module("judge_service_pb2").ExplainResponse.Frame.PHASE_TRANSFORM
    assert api.Explain(input={"text": text}, first_step=2).steps[0].right == reply.steps[2].right
    assert api.Explain(input={"text": "4 1"}).result.error.code == "bad_size"
    assert "not a known mistake" in api.refusal("Explain", input={"text": text}, mistake="x")[1]
