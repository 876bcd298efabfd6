"""A disk that fills up: with batches, with their results, or with another program's files."""

import contextlib
import os
import resource
import shutil

import pytest

from postgres import ACCOUNT
from programs import (DATA, Server, blizzard, finish, json_lines, scores, start, varied_cases,
                      wait_until, write)

# Its result, with three warnings, is many times its size.
WARNED = "3 1\n1 1 1\n1 0 0\n1 1 1\n4 9\n"


def limit_file_size(server, size):
    resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, (size, resource.RLIM_INFINITY))


def test_a_full_disk_refuses_new_work_answers_reads_and_recovers(server, tmp_path):
    server.run("submit", DATA / "traps", "--id=before", "--wait")
    expected = varied_cases(tmp_path, 40_000)
    limit_file_size(server, 4 << 20)
    refused = server.run("submit", tmp_path, "--id=b", "--retry-for=0", code=3)
    assert "disk is full" in refused.stderr and "--id b" in refused.stderr
    assert 0 < server.stored("b") < len(expected)
    assert len(server.results("before")) == 11
    server.run("judge", DATA / "traps")

    client = start("submit", tmp_path, "--id=b", "--wait", "--format=jsonl", server.flag)
    assert client.stderr.readline() == "b\n" and "disk is full" in client.stderr.readline()
    limit_file_size(server, resource.RLIM_INFINITY)
    assert scores(json_lines(finish(client, 0).stdout)) == expected


def fill(folder):
    """Tries again if a server at work has given back some space meanwhile."""
    def leaves_nothing():
        with contextlib.suppress(OSError), open(folder / "filler", "ab", buffering=0) as filler:
            while filler.write(bytes(1 << 16)):
                pass
        return shutil.disk_usage(folder).free == 0

    wait_until(leaves_nothing)


def pending(server, batch_id):
    return server.batches()[batch_id]["summary"]["verdicts"]["pending"]


def takes_a_new_batch(server, folder):
    expected = varied_cases(folder, 2_000)
    server.run("submit", folder, "--id=new", "--retry-for=0")
    return scores(server.results("new", "--wait")) == expected


@pytest.mark.plain_only
@pytest.mark.parametrize("text", [WARNED * 100_000, (WARNED + " " * 1000 + "\n") * 9_000],
                         ids=["results", "cases"])
def test_all_that_is_admitted_can_be_judged_and_deleted(small_disk, start_server, tmp_path, text):
    server = start_server("--db", small_disk(24) / "x.db")
    write(tmp_path, {"all.in": text})
    refused = server.run("submit", tmp_path, "--id=b", "--retry-for=0", code=3)
    assert "too full for new cases" in refused.stderr and server.stored("b") > 1_000
    wait_until(lambda: pending(server, "b") == 0)
    server.run("delete", "b", "--retry-for=0")
    assert takes_a_new_batch(server, tmp_path)
    assert {each["activity"] for each in server.events("trouble")} <= {"finding room on the disk"}


@pytest.mark.parametrize("end", [
    Server.stop, *(pytest.param(end, marks=pytest.mark.plain_only) for end in (None, Server.kill))])
def test_deletion_frees_space_on_a_disk_with_none_left(small_disk, start_server, tmp_path, end):
    disk = small_disk(48)
    server = start_server("--db", disk / "x.db", "--threads=1")
    server.run("submit", DATA / "traps", "--id=kept", "--wait")
    write(tmp_path, {"all.in": WARNED * 40_000})
    server.run("submit", tmp_path, "--id=b")
    fill(disk)
    if end:
        end(server)
        fill(disk)
        server.start()
    assert "full" in server.run("submit", DATA / "traps", "--retry-for=0", code=3).stderr
    server.run("delete", "b", "--retry-for=0")
    wait_until(lambda: shutil.disk_usage(disk).free > 8 << 20)
    assert takes_a_new_batch(server, tmp_path) and len(server.results("kept")) == 11


def test_a_disk_that_filled_while_the_server_was_down_is_named(small_disk, start_server):
    disk = small_disk(24)
    start_server("--db", disk / "x.db").stop()
    fill(disk)
    refused = blizzard("--listen=127.0.0.1:0", "--db", disk / "x.db", program="blizzard-server",
                       code=1)
    assert "its disk is full" in refused.stderr


def test_deletion_frees_space_on_postgresqls_full_disk(small_disk, cluster, start_server, tmp_path):
    folder = small_disk(24) / "tables"
    folder.mkdir()
    if ACCOUNT:
        os.chown(folder, ACCOUNT["user"], ACCOUNT["group"])
    cluster.sql(f"CREATE TABLESPACE small LOCATION '{folder}'")
    server = start_server("--db", cluster.new_database("TABLESPACE small"))
    write(tmp_path, {"all.in": (WARNED + " " * 1000 + "\n") * 30_000})
    refused = server.run("submit", tmp_path, "--id=b", "--retry-for=0", code=3)
    assert "disk is full" in refused.stderr
    server.run("delete", "b", "--retry-for=0")
    wait_until(lambda: shutil.disk_usage(folder).free > 8 << 20)
    assert takes_a_new_batch(server, tmp_path)
