"""Released clients with today's server. `./dev test --release old-release` runs these."""

import contextlib
import subprocess
import tempfile
from pathlib import Path

import pytest

import old_release
from postgres import Cluster
from programs import (BIN, DATA, ROOT, SAMPLE, Server, Worker, blizzard, empty_board, finish,
                      json_lines, results, start, wait_until, write)
from web import post

MIXED = [DATA / name for name in ("traps", "warned", "invalid", "messy", "multi")]
UPLOAD = (SAMPLE + " " * 1000) * 6000
CLASS = {"class/김.py": "print(14)", "class/right.c": (DATA / "programs/c-right.c").read_text(),
         "class/broken.c": "int main() { return missing; }"}


@pytest.fixture(params=["sqlite", "postgres"])
def database(request):
    if request.param == "sqlite":
        yield "blizzard.db"
        return
    with Cluster() as cluster:
        yield cluster.new_database()


class Release:
    """Its programs. Each method is a use of its client."""

    def __init__(self, version):
        self.version = version
        self.client = old_release.program("blizzard", version)
        self.server = old_release.program("blizzard-server", version)

    def run(self, server, *arguments, **options):
        return server.run(*arguments, program=self.client, **options).stdout

    def grade(self, server, folder):
        return self.run(server, "grade", folder / "class", "--tests", ROOT / "examples",
                        "--id=week", "--no-sandbox", "--format=jsonl")

    def abandon_upload(self, server, batch_id):
        client = start("submit", "-", "--id", batch_id, server.flag, program=self.client,
                       stdin=subprocess.PIPE)
        client.stdin.write(UPLOAD)
        client.stdin.flush()
        wait_until(lambda: server.stored(batch_id) > 0)
        client.kill()
        finish(client, -9)

    def all_that_is_stored(self, server):
        """As it is printed, with the exit codes."""
        commands = [["batches", "--format=jsonl"], ["results", "mixed", "--verdict=invalid_input"]]
        for name in ("mixed", "run", "cancelled", "week/김", "week/right", "week/broken"):
            commands += [["status", name], ["results", name, "--index=1", "--format=json"],
                         *(["results", name, "--format", to] for to in ("jsonl", "csv", "junit"))]
        printed = (server.run(*command, program=self.client, code=None) for command in commands)
        return [(done.returncode, done.stdout) for done in printed]


@pytest.fixture(params=old_release.COMMITS)
def old(request):
    return Release(request.param)


@contextlib.contextmanager
def serving(program, folder, database="blizzard.db", **options):
    """Release 1.1.0 makes no file of tokens, and its clients take a file with just one."""
    token = "t" * 32
    write(folder, {"tokens.txt": f"course {token} owner\n", "token": token})
    server = Server(folder, "--db", database, program=program, **options)
    if server.token:
        server.flags = [server.flag, f"--token-file={folder}/token"]
    try:
        yield server
    finally:
        server.stop()


@contextlib.contextmanager
def working(program, server):
    with tempfile.TemporaryDirectory() as scratch:
        Path(scratch).chmod(0o755)  # Its runs are another user's.
        worker = Worker(server.folder, *server.flags, "--languages=python,c", program=program,
                        env={"TMPDIR": scratch})
        try:
            yield
        finally:
            worker.stop()


def test_the_old_programs_are_that_release(old):
    for program in (old.client, old.server):
        assert blizzard("--version", program=program).stdout.endswith(f" {old.version}\n")


def test_the_old_client_goes_on_with_its_data_under_the_new_server(old, tmp_path, database):
    write(tmp_path, CLASS)
    with serving(old.server, tmp_path, database) as server:
        judged = old.run(server, "judge", *MIXED, "--format=jsonl", code=1)
        old.run(server, "submit", *MIXED, "--id=mixed", "--label=주=3", "--wait", code=1)
        old.run(server, "submit", ROOT / "examples", "--id=run", "--run=echo 14", "--wait", code=1)
        marks = old.grade(server, tmp_path)
        old.abandon_upload(server, "cancelled")
        old.run(server, "cancel", "cancelled")
        old.abandon_upload(server, "open")
        wait_until(lambda: "pending" not in old.run(server, "status", "open", code=None))
        before = old.all_that_is_stored(server)
    assert all(printed for _, printed in before)

    with serving(BIN / "blizzard-server", tmp_path, database) as server:
        assert old.all_that_is_stored(server) == before
        assert old.run(server, "judge", *MIXED, "--format=jsonl", code=1) == judged
        assert old.grade(server, tmp_path) == marks  # The same times: nobody was run again.
        old.run(server, "submit", *MIXED, "--id=mixed", "--label=주=3")
        assert old.run(server, "submit", *MIXED, "--id=new", "--wait", "--format=jsonl",
                       code=1) == judged
        old.run(server, "submit", "-", "--id=open", text=UPLOAD)
        assert [case["score"] for case in server.results("open", "--wait")] == [20] * 6000
        old.run(server, "delete", "mixed")
        assert "mixed" not in server.batches()


def test_the_old_client_reads_what_the_new_one_stored(old, tmp_path):
    with serving(BIN / "blizzard-server", tmp_path) as server:
        expected = results("submit", *MIXED, "--id=b", "--wait", server.flag, code=1)
        assert server.results("b", program=old.client, code=1) == expected
        first = server.results("b", "--index=0", program=old.client, code=None)
        assert first == server.results("b", "--index=0", code=None) and first[0]["input"]


@pytest.mark.parametrize("begun_on", ["its own server", "the new server"])
def test_the_client_of_1_1_0_grades_a_class_on_the_new_server(tmp_path, database, begun_on):
    """Each begins with its server's worker, and the release's worker finishes."""
    old, old_worker = Release("1.1.0"), old_release.program("blizzard-worker", "1.1.0")
    first_server, first_worker = ((old.server, old_worker) if begun_on == "its own server" else
                                  ("blizzard-server", "blizzard-worker"))
    write(tmp_path, {**CLASS, "t/1.in": SAMPLE, "t/2.in": empty_board(1), "a.py": "print(20)",
                     "b.py": "print(0)"})

    def run(*arguments):
        return old.run(server, *arguments, cwd=tmp_path)

    def points(printed):
        return {row["student"]: row["points"] for row in json_lines(printed)}

    def student_of(link):
        status, reply = post(server, "GradingService/GetLink", token=link.strip().split("=")[-1])
        return reply["student"] if status == 200 else status

    with serving(first_server, tmp_path, database, http=True, tokens=True) as server, \
            working(first_worker, server):
        run("assign", "w", "--tests=t")
        run("handin", "w", "a.py", "--student=kim")
        graded = run("grade", "class", "--tests=t", "--id=w", "--no-sandbox", "--format=jsonl")
        assert points(graded).items() >= {"김": 0, "right": 2, "broken": 0}.items()
        link = run("links", "w", "--student=lee")
        before = run("gradebook", "w", "--wait", "--format=jsonl")
        assert points(before) == {"김": 0, "right": 2, "broken": 0, "kim": 1}

    with serving("blizzard-server", tmp_path, database, http=True, tokens=True) as server, \
            working(old_worker, server):
        assert run("gradebook", "w", "--wait", "--format=jsonl") == before
        assert [student_of(link), student_of(run("links", "w", "--student=park"))] == [
            "lee", "park"]
        run("links", "w", "--revoke", "--all")
        assert student_of(link) == 401
        run("handin", "w", "b.py", "--student=lee")
        write(tmp_path, {"t/3.in": empty_board(2)})
        run("assign", "w", "--tests=t", "--wait")
        expected = {"김": 0, "right": 3, "broken": 0, "kim": 1, "lee": 2}
        assert points(run("gradebook", "w", "--wait", "--format=jsonl")) == expected
        assert {name: row["points"] for name, row in server.rows("w").items()} == expected
