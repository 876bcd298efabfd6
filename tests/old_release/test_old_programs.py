"""Release 1.0.0's own programs beside today's. `./dev test --old-release` runs these."""

import contextlib
import subprocess

import pytest

import old_release
from postgres import Cluster
from programs import (BIN, DATA, ROOT, SAMPLE, Server, blizzard, finish, results, start, wait_until,
                      write)

OLD_CLIENT, OLD_SERVER = map(old_release.program, ("blizzard", "blizzard-server"))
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


@contextlib.contextmanager
def serving(program, folder, database="blizzard.db"):
    server = Server(folder, "--db", database, program=program)
    try:
        yield server
    finally:
        server.stop()


def old(server, *arguments, **options):
    return server.run(*arguments, program=OLD_CLIENT, **options).stdout


def grade(server, folder):
    return old(server, "grade", folder / "class", "--tests", ROOT / "examples", "--id=week",
               "--no-sandbox", "--format=jsonl")


def abandon_upload(server, batch_id):
    client = start("submit", "-", "--id", batch_id, server.flag, program=OLD_CLIENT,
                   stdin=subprocess.PIPE)
    client.stdin.write(UPLOAD)
    client.stdin.flush()
    wait_until(lambda: server.stored(batch_id) > 0)
    client.kill()
    finish(client, -9)


def all_that_is_stored(server):
    """As the old client prints it, with its exit codes."""
    commands = [["batches", "--format=jsonl"], ["results", "mixed", "--verdict=invalid_input"]]
    for name in ("mixed", "run", "cancelled", "week/김", "week/right", "week/broken"):
        commands += [["status", name], ["results", name, "--index=1", "--format=json"],
                     *(["results", name, "--format", form] for form in ("jsonl", "csv", "junit"))]
    printed = (server.run(*command, program=OLD_CLIENT, code=None) for command in commands)
    return [(done.returncode, done.stdout) for done in printed]


def test_the_old_programs_are_that_release():
    for program in (OLD_CLIENT, OLD_SERVER):
        assert blizzard("--version", program=program).stdout.endswith(" 1.0.0\n")


def test_the_old_client_goes_on_with_its_data_under_the_new_server(tmp_path, database):
    write(tmp_path, CLASS)
    with serving(OLD_SERVER, tmp_path, database) as server:
        judged = old(server, "judge", *MIXED, "--format=jsonl", code=1)
        old(server, "submit", *MIXED, "--id=mixed", "--label=주=3", "--wait", code=1)
        old(server, "submit", ROOT / "examples", "--id=run", "--run=echo 14", "--wait", code=1)
        marks = grade(server, tmp_path)
        abandon_upload(server, "cancelled")
        old(server, "cancel", "cancelled")
        abandon_upload(server, "open")
        wait_until(lambda: "pending" not in old(server, "status", "open", code=None))
        before = all_that_is_stored(server)
    assert all(printed for _, printed in before)

    with serving(BIN / "blizzard-server", tmp_path, database) as server:
        assert all_that_is_stored(server) == before
        assert old(server, "judge", *MIXED, "--format=jsonl", code=1) == judged
        assert grade(server, tmp_path) == marks  # The same times show that nobody was run again.
        old(server, "submit", *MIXED, "--id=mixed", "--label=주=3")
        assert old(server, "submit", *MIXED, "--id=new", "--wait", "--format=jsonl",
                   code=1) == judged
        old(server, "submit", "-", "--id=open", text=UPLOAD)
        assert [case["score"] for case in server.results("open", "--wait")] == [20] * 6000
        old(server, "delete", "mixed")
        assert "mixed" not in server.batches()


def test_the_new_client_works_with_the_old_server(tmp_path):
    expected = results("judge", *MIXED, code=1)
    with serving(OLD_SERVER, tmp_path) as server:
        assert results("judge", *MIXED, server.flag, code=1) == expected
        assert results("submit", *MIXED, "--id=b", "--wait", server.flag, code=1) == expected
        assert server.results("b", code=1) == expected


def test_the_old_client_reads_what_the_new_one_stored(tmp_path):
    with serving(BIN / "blizzard-server", tmp_path) as server:
        expected = results("submit", *MIXED, "--id=b", "--wait", server.flag, code=1)
        assert server.results("b", program=OLD_CLIENT, code=1) == expected
        first = server.results("b", "--index=0", program=OLD_CLIENT, code=None)
        assert first == server.results("b", "--index=0", code=None) and first[0]["input"]
