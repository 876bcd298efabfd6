"""blizzard-worker, with real programs in the real sandbox."""

import os
import re
import signal
import subprocess
import sys

import pytest

from api import Api, stubs_folder
from parts import require_jdk
from programs import (DATA, ROOT, SAMPLE, TIMEOUT, blizzard, empty_board, finish, start, wait_until,
                      write)
from solutions import PROGRAMS, needs_sandbox

RUNNING = 2
TRAPS = [path.read_text() for path in sorted((DATA / "traps").glob("*.in"))]


def test_the_python_example_outlasts_a_worker_that_is_killed_halfway(start_server, start_worker,
                                                                     tmp_path):
    server = start_server("--worker-lease=1")
    blizzard("generate", "--output=tests", "--size=7", "--count=12", cwd=tmp_path)
    write(tmp_path, {f"tests/trap-{i}.in": text for i, text in enumerate(TRAPS)})
    first = start_worker(server.flag, "--jobs=1", languages="c,python")
    example = subprocess.Popen(
        [sys.executable, ROOT / "examples/grade_class.py", server.address, "w", tmp_path / "tests",
         PROGRAMS / "python-right.py", DATA / "mistaken/stale-tail.c"],
        env={"PYTHONPATH": stubs_folder()}, stdout=subprocess.PIPE, text=True)
    wait_until(lambda: server.events("assignment") and any(
        row.state == RUNNING for row in Api(server).GetGradebook(assignment_id="w").rows))
    first.kill()
    start_worker(server.flag, languages="c,python")
    printed = example.communicate(timeout=TIMEOUT)[0]
    assert example.returncode == 0 and "python-right: 23 of 23 points\n" in printed
    points = int(re.search(r"^stale-tail: (\d+) of 23 points$", printed, re.M)[1])
    assert printed.count("VERDICT_WRONG_ANSWER") == 23 - points > 0
    assert "consistent with stale-tail: " in printed and server.events("submission taken over")


@pytest.mark.plain_only
def test_it_finds_its_languages_and_each_runs_under_the_filter(server, start_worker):
    require_jdk()
    assert "languages=c,cpp,python,java" in start_worker(server.flag, languages=None).log()
    api = Api(server)
    api.put()
    handed = [api.hand_in(path.stem, path.read_text(), path.name)
              for path in PROGRAMS.glob("*-right.*")]
    assert [api.graded(each).points for each in handed] == [1] * 4


def test_a_worker_that_is_stopped_hands_its_submission_back_at_once(start_server, start_worker):
    server = start_server("--worker-lease=3600")
    api = Api(server)
    api.put(settings={"wall_seconds": 1000})
    worker = start_worker(server.flag)
    submission = api.hand_in("kim", "import time; time.sleep(1000)")
    wait_until(lambda: api.now(submission).state == RUNNING)
    worker.stop()
    api.work()
    assert api.graded(submission).points == 1 and not server.events("submission taken over")


@pytest.mark.plain_only
def test_grade_that_wakes_from_a_freeze_takes_its_class_back_and_undoes_no_revision(start_server,
                                                                                    tmp_path):
    server = start_server("--worker-lease=2")
    write(tmp_path, {"tests/1.in": SAMPLE, "later/1.in": SAMPLE, "later/2.in": empty_board(1),
                     **{f"class/{name}.py": f"import time; time.sleep(1); print(20) # {name}"
                        for name in "ab"}})
    grading = start("grade", "class", "--tests=tests", "--id=w", "--no-sandbox", "--jobs=1",
                    server.flag, cwd=tmp_path)
    assert "storing the assignment" in grading.stderr.readline()
    grading.send_signal(signal.SIGSTOP)
    server.run("assign", "w", "--tests", tmp_path / "later")
    wait_until(lambda: all(row.lacks_worker
                           for row in Api(server).GetGradebook(assignment_id="w").rows))
    grading.send_signal(signal.SIGCONT)
    finish(grading, 0)
    assert {(row["passed"], row["total"]) for row in server.rows().values()} == {(1, 2)}


@pytest.mark.plain_only
def test_a_run_that_is_longer_than_the_lease_keeps_it(start_server, start_worker):
    server = start_server("--worker-lease=2")
    api = Api(server)
    api.put()
    start_worker(server.flag, "--jobs=2")
    assert api.graded(api.hand_in("kim", "import time; time.sleep(3.5); print(20)")).points == 1
    assert not server.events("submission taken over")


@pytest.mark.parametrize("command, why", [("no-such-python", "cannot find no-such-python"),
                                          (sys.executable, "only from its PATH")])
def test_a_fault_of_the_worker_is_named_and_is_no_mark(server, start_worker, command, why):
    api = Api(server)
    api.put(settings={"languages": [{"name": "python", "run": command + " {folder}/{main}"}]})
    start_worker(server.flag)
    submission = api.hand_in("kim")
    wait_until(lambda: why in api.now(submission).note)
    assert not api.now(submission).HasField("points")
    api.put()
    assert api.graded(submission).points == 1


@pytest.mark.plain_only
def test_a_worker_whose_machine_breaks_takes_no_more_until_it_is_mended(server, start_worker,
                                                                        tmp_path):
    api = Api(server)
    api.put()
    (tmp_path / "scratch").mkdir()
    worker = start_worker(server.flag, env={"TMPDIR": str(tmp_path / "scratch")})
    (tmp_path / "scratch").rmdir()
    submission = api.hand_in("kim")
    # The note is also there before the worker's first claim, so the fault must be seen first.
    wait_until(lambda: "outcome=fault" in worker.log())
    wait_until(lambda: "no worker that runs python" in api.now(submission).note)
    (tmp_path / "scratch").mkdir()
    # A claim that was under way at the first fault may have brought it back once.
    assert api.graded(submission).points == 1 and worker.log().count("outcome=fault") in (1, 2)


@pytest.mark.parametrize("refusal, advice", [
    (None, "install bubblewrap"),
    ("loopback: Failed RTM_NEWADDR: Operation not permitted", "bwrap-userns-restrict")])
def test_it_refuses_to_start_without_a_sandbox_and_says_what_to_do(server, tmp_path, refusal,
                                                                   advice):
    if refusal:
        write(tmp_path, {"bwrap": f"#!/bin/sh\necho 'bwrap: {refusal}' >&2; exit 1"})
        (tmp_path / "bwrap").chmod(0o755)
    done = blizzard(server.flag, program="blizzard-worker", env={"PATH": str(tmp_path)}, code=2)
    assert advice in done.stderr and "--no-sandbox" not in done.stderr and done.stdout == ""


@pytest.mark.parametrize("name", ["tls-ca", "token-file"])
def test_an_empty_setting_never_turns_protection_off(server, name):
    variable = "BLIZZARD_" + name.upper().replace("-", "_")
    for arguments, env in (([], {variable: ""}), (["--" + name, ""], {})):
        done = blizzard(server.flag, *arguments, program="blizzard-worker", env=env, code=2)
        assert "the value is empty" in done.stderr


@needs_sandbox
def test_it_needs_a_workers_token(start_server, start_worker, tmp_path):
    write(tmp_path, {"tokens": "a owner-token\na reader-token reader\n* worker-token worker\n"})
    server = start_server("--tokens", tmp_path / "tokens")
    for token, why in [("", "needs a token"), ("reader-token", "a reader's token may not")]:
        done = blizzard(server.flag, program="blizzard-worker", env={"BLIZZARD_TOKEN": token},
                        code=1)
        assert why in done.stderr and done.stdout == ""
    start_worker(server.flag, env={"BLIZZARD_TOKEN": "worker-token"})
    api = Api(server, "owner-token")
    api.put()
    peek = "import os; print(20 + ('token' in str(os.environ)))"
    assert api.graded(api.hand_in("kim", peek)).points == 1


@pytest.mark.plain_only
def test_nothing_is_lost_or_counted_twice_as_workers_and_replicas_die_and_freeze(
        start_server, start_worker, postgres, tmp_path):
    students = int(os.environ.get("BLIZZARD_TEST_STUDENTS", 24))
    replicas = [start_server("--db", postgres, "--worker-lease=2") for _ in range(3)]
    steady = Api(replicas[0])
    steady.put(SAMPLE, *TRAPS[:5])
    # Only its own replica is frozen under a worker: the worker then loses its lease.
    workers = [start_worker(flag, "--jobs=1") for flag in (
        f"--server={replicas[0].address},{replicas[1].address}", replicas[2].flag,
        replicas[0].flag, replicas[1].flag)]
    right = (PROGRAMS / "python-right.py").read_text()
    for i in range(students):
        steady.hand_in(f"s{i}", f"# {i}\n" + (right if i % 2 else "print(-1)"))

    def after(share):
        wait_until(lambda: steady.GetAssignment(
            assignment_id="w").assignment.waiting_count <= (1 - share) * students)

    after(0.1)
    workers[2].process.send_signal(signal.SIGSTOP)
    workers[3].kill()
    after(0.3)
    replicas[1].kill()
    replicas[2].process.send_signal(signal.SIGSTOP)
    after(0.6)
    workers[2].process.send_signal(signal.SIGCONT)
    replicas[2].process.send_signal(signal.SIGCONT)
    seen = [each for reply in steady.WatchAssignment(assignment_id="w")
            for each in reply.submissions]
    assert sorted((each.batch_id, each.points) for each in seen) == sorted(
        (f"w/s{i}", 6 * (i % 2)) for i in range(students))
    assert len(replicas[0].batches()) == students
    assert any(each.events("submission taken over") for each in replicas)
