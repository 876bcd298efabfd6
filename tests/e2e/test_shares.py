"""Each student has a share of the calls, the disk and the workers, and cannot use another's."""

import contextlib
import json
import re
import signal
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import grpc
import pytest

from api import Api, Code
from programs import SAMPLE, blizzard, empty_board, wait_until
from solutions import processes_with
from web import connect, head, post, request, submission_of

LARGEST = 3_990_000


@pytest.fixture
def server(start_server):
    server = start_server(http=True, tokens=True)
    Api(server).put()
    return server


def links(server, count):
    holders = [{"student": f"s{i}"} for i in range(count)]
    return Api(server).CreateLinks(assignment_id="w", holders=holders).tokens


def hand_in_at_once(server, tokens, source="print(20)"):
    """Returns the HTTP statuses."""
    together = threading.Barrier(len(tokens))

    def hand_in(token):
        together.wait()
        return post(server, "GradingService/CreateSubmission", submission_of(source), token)[0]

    with ThreadPoolExecutor(len(tokens)) as pool:
        return list(pool.map(hand_in, tokens))


def begin_request(server, method, token, body, sent=None):
    connection = connect(server)
    connection.sendall(head(f"GradingService/{method}", len(body), token) + body[:sent].encode())
    return connection


@pytest.mark.plain_only
@pytest.mark.parametrize("padding", [0, 100_000])
def test_500_students_who_hand_in_at_once_all_succeed(start_server, database, padding):
    server = start_server("--db", database, http=True, tokens=True)
    Api(server).put()
    assert hand_in_at_once(server, links(server, 500), "print(20)" + " " * padding) == [200] * 500
    assert Api(server).GetAssignment(assignment_id="w").assignment.student_count == 500


def test_a_link_that_loops_is_the_one_refused(server):
    busy, *others = links(server, 31)
    statuses, done = set(), threading.Event()

    def loop():
        while not done.is_set():
            statuses.add(post(server, "GradingService/ListSubmissions", token=busy)[0])

    with ThreadPoolExecutor(40) as pool, contextlib.ExitStack() as stack:
        stack.callback(done.set)
        for _ in range(40):
            pool.submit(loop)
        wait_until(lambda: 429 in statuses)
        assert hand_in_at_once(server, others) == [200] * 30
    assert {each["link"] for each in server.events("call failed")} == {"w/s0"}


@pytest.mark.parametrize("method, body, sent, count", [
    ("CreateSubmission", " " * 5_000_000, 100_000, 30),
    ("GetSubmission", '{"submissionId": "1", "wait": "1000s"}', None, 64)],
    ids=["stalled uploads", "long waits"])
def test_a_link_that_holds_calls_open_is_the_one_refused(server, method, body, sent, count):
    busy, *others = links(server, 31)
    large = "print(20)" + " " * 100_000
    assert hand_in_at_once(server, [busy]) == [200]
    with contextlib.ExitStack() as stack:
        def is_refused_beside_them():
            for _ in range(count):
                stack.enter_context(begin_request(server, method, busy, body, sent))
            return hand_in_at_once(server, [busy], large) == [429]

        wait_until(is_refused_beside_them)
        assert hand_in_at_once(server, others, large) == [200] * 30
        student = Api(server, others[0])
        assert student.GetSubmission(submission_id=student.ListSubmissions().submissions[0].id,
                                     wait={"nanos": 1000}).submission.student == "s1"


def test_a_link_cannot_take_all_of_the_connections(start_server):
    server = start_server(http=True, tokens=True, descriptors=768)  # That leaves 384 for HTTP.
    Api(server).put()
    busy, *others = links(server, 31)
    assert hand_in_at_once(server, [busy]) == [200]
    with contextlib.ExitStack() as stack:
        for _ in range(500):
            with contextlib.suppress(OSError):
                stack.enter_context(begin_request(server, "GetSubmission", busy,
                                                  '{"submissionId": "1", "wait": "1000s"}'))
        assert hand_in_at_once(server, others) == [200] * 30


def test_a_hand_in_is_on_time_though_the_server_reads_it_late(server):
    [token] = links(server, 1)
    due = int(time.time()) + 3
    staff = Api(server)
    staff.put(marking={"due": {"seconds": due}, "close": {"seconds": due}, "late_penalty": 50})
    server.process.send_signal(signal.SIGSTOP)
    body = json.dumps(submission_of("print(20)"))
    with begin_request(server, "CreateSubmission", token, body) as sent:
        wait_until(lambda: time.time() > due + 0.1)
        server.process.send_signal(signal.SIGCONT)
        assert b" 200 " in sent.recv(99)
    staff.work()
    assert staff.GetStudent(assignment_id="w", student="s0", wait={"seconds": 99}).row.points == 1


def test_a_request_arrives_with_its_last_byte_and_cannot_say_otherwise(server):
    [token] = links(server, 1)
    body = json.dumps(submission_of("print(20)"))
    with begin_request(server, "CreateSubmission", token, body, -1) as slow:
        Api(server).put(marking={"due": {"seconds": int(time.time()) + 1}, "late_penalty": 50})
        time.sleep(1.1)
        slow.sendall(body[-1:].encode())
        assert b"200" in slow.recv(99)
    liar = Api(server, token)
    liar.metadata.append(("blizzard-arrived", "1"))
    liar.hand_in("s0", "print(20) # 2")
    staff = Api(server)
    for _ in range(2):
        staff.work()
    listed = staff.ListSubmissions(assignment_id="w").submissions
    assert [staff.graded(each).late for each in listed] == [True, True]


@pytest.mark.plain_only
def test_on_a_small_disk_a_link_or_an_owner_leaves_room(small_disk, start_server, tmp_path):
    (tmp_path / "tokens").write_text("a token-of-a\nb token-of-b\n")
    server = start_server("--db", small_disk(200) / "x.db", "--tokens", tmp_path / "tokens",
                          http=True)
    mine, other = Api(server, "token-of-a"), Api(server, "token-of-b")

    def fill(caller, student):
        """Returns the first refusal."""
        for i in range(50):
            files = [{"name": "a.py", "content": f"{student} {i}".ljust(LARGEST).encode()}]
            try:
                made = caller.CreateSubmission(assignment_id="w", student=student, files=files)
            except grpc.RpcError as error:
                assert error.code() == Code.FAILED_PRECONDITION
                return error.details()
            mine.work()
            mine.graded(made.submission)

    mine.put()
    kim = mine.as_student("kim")
    assert "--free-space" in fill(kim, "kim")
    assert mine.as_student("lee").hand_in("lee", "#" * LARGEST).id
    mine.work()
    done = server.run("student", "w", "kim", "--free-space", env={"BLIZZARD_TOKEN": "token-of-a"})
    assert re.search(r"deleted 2 submissions, and freed 7\.6 MiB", done.stderr)
    assert "kim has 1/1, from submission 3" in done.stdout
    assert "--owner-quota" in fill(mine, "by the staff")
    other.put()
    assert other.hand_in("park", "#" * LARGEST).id
    assert request(server, "GET", "/healthz").status == 200


def test_health_says_when_the_disk_is_full(small_disk, start_server):
    disk = small_disk(24)
    server = start_server("--db", disk / "x.db", http=True)
    server.run("health")
    (disk / "filler").write_bytes(bytes(16 << 20))
    wait_until(lambda: request(server, "GET", "/healthz").status == 503)
    wait_until(lambda: "disk is full" in server.run("health", code=None).stderr)
    server.run("batches")
    (disk / "filler").unlink()
    wait_until(lambda: server.run("health", code=None).stdout == "serving\n")


def test_the_quotas_can_be_set(start_server):
    server = start_server("--student-quota=1MB", "--owner-quota=2GiB", tokens=True)
    api = Api(server)
    api.put()
    api.hand_in("kim")
    assert json.loads(server.run("student", "w", "kim", "--format=json").stdout)[
        "quota_bytes"] == 1_000_000
    assert api.ListAssignments().disk_use.quota == 2 << 30
    for value in ("20", "-1GiB", "much"):
        said = blizzard(f"--owner-quota={value}", program="blizzard-server", code=2).stderr
        assert "--owner-quota" in said


@pytest.mark.plain_only
def test_reading_source_takes_little_memory(server):
    def peak_mib():
        status = Path(f"/proc/{server.process.pid}/status").read_text()
        return int(re.search(r"VmHWM:\s*(\d+)", status)[1]) >> 10

    before = peak_mib()
    Api(server).hand_in("kim", f"from {'a' * 256} import " + "b," * (LARGEST // 2 - 200))
    assert peak_mib() - before < 64


def start_sleepers(api, count, seconds):
    """Their runs have the argument "quokka-sleep". One has begun once this returns."""
    source = f"import os\nos.execlp('sleep', 'quokka-sleep', '{seconds}')  # %d"
    handed = [api.hand_in(f"sleeper{i}", source % i) for i in range(count)]
    wait_until(lambda: processes_with("quokka-sleep"))
    return handed


@pytest.mark.plain_only
@pytest.mark.parametrize("count", [1, 2])
def test_a_quick_program_waits_for_about_one_run_of_those_that_sleep(server, start_worker, count):
    api = Api(server)
    api.put(*map(empty_board, range(1, 31)), settings={"wall_seconds": 4})
    start_worker(*server.flags, "--jobs=2")
    sleepers, seen = start_sleepers(api, count, 100), set()
    quick = api.hand_in("kim", "print(0)")

    def is_graded():
        seen.update(processes_with("quokka-sleep"))
        return api.now(quick).HasField("points")

    wait_until(is_graded)
    # With no turns, it would see 30 runs or more. A run that is cut short is seen too.
    assert api.now(quick).points == 30 and len(seen) <= 10
    assert not any(api.now(each).HasField("points") for each in sleepers)


MANY_PROCESSES = """import os
for _ in range(20):
    if os.fork() == 0:
        while time.process_time() < 0.03: pass
        os._exit(0)
for _ in range(20): os.wait()"""


@pytest.mark.plain_only
@pytest.mark.parametrize("slow", ["time.sleep(0.6)", MANY_PROCESSES], ids=["waits", "forks"])
def test_slow_programs_that_take_turns_are_marked_rightly(server, start_worker, slow):
    api = Api(server)
    api.put(*map(empty_board, range(1, 5)))
    worker = start_worker(*server.flags, "--jobs=1")
    source = f"import time\n{slow}\nprint(int(input() == '3 %d'))"
    handed = [api.hand_in(f"s{i}", source % (i + 1)) for i in range(2)]
    assert [(each.points, each.first_failure.name) for each in map(api.graded, handed)] == [
        (3, "t0"), (3, "t1")]
    assert "given way" in worker.log() and "outcome=fault" not in worker.log()


@pytest.mark.parametrize("change", ["limit", "deletion"])
def test_runs_that_are_no_longer_wanted_are_killed(start_server, start_worker, change):
    server = start_server("--worker-lease=2")
    api = Api(server)
    api.put(settings={"wall_seconds": 1000})
    start_worker(server.flag, "--jobs=1")
    [sleeper] = start_sleepers(api, 1, 1000)
    if change == "deletion":
        api.DeleteAssignment(assignment_id="w")
    api.put(SAMPLE, settings={"wall_seconds": 0.5} if change == "limit" else {})
    assert api.graded(api.hand_in("kim")).points == 1
    assert change == "deletion" or api.graded(sleeper).points == 0
    wait_until(lambda: not processes_with("quokka-sleep"))
