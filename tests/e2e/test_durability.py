"""The real server against crashes, damage and files that it must not use."""

import contextlib
import os
import random
import sqlite3
import time
from pathlib import Path

import pytest

from programs import (DATA, SAMPLE, blizzard, finish, json_lines, scores, start, varied_cases,
                      wait_until, write)


@pytest.mark.plain_only
def test_kill_9_at_varied_moments_loses_and_repeats_nothing(server, tmp_path):
    expected = varied_cases(tmp_path, 60_000)
    client = start("submit", tmp_path, "--id=b", "--wait", "--format=jsonl", server.flag)
    assert client.stderr.readline() == "b\n"
    # Its output is not read yet, so the client cannot finish before the last kill.
    moments = random.Random(2)
    for share in (0.01, 0.15, 0.3, 0.5, 0.7, 0.9, 1, 1):
        wait_until(lambda: server.stored("b") >= share * len(expected))
        acknowledged = server.stored("b")
        time.sleep(moments.uniform(0, 0.03))
        server.kill()
        server.start()
        assert server.stored("b") >= acknowledged
    done = finish(client, 0)
    assert scores(json_lines(done.stdout)) == expected and "retrying" in done.stderr

    server.kill()
    server.start()
    assert server.batches()["b"]["summary"]["verdicts"]["solved"] == len(expected)
    assert scores(server.results("b", "--case=all#54321")) == [expected[54320]]


def test_what_was_acknowledged_is_judged_after_a_crash_with_no_client(server, tmp_path):
    expected = varied_cases(tmp_path, 5_000)
    server.run("submit", tmp_path, "--id=b")
    server.kill()
    server.start()
    assert scores(server.results("b", "--wait")) == expected


def test_freed_space_is_used_again_and_a_clean_stop_leaves_one_file(server, tmp_path):
    varied_cases(tmp_path, 5_000, padding=1000)
    sizes = []
    for _ in range(3):
        server.run("submit", tmp_path, "--id=b", "--wait")
        server.run("delete", "b")
        server.stop()
        assert [path.name for path in server.folder.glob("blizzard.db*")] == ["blizzard.db"]
        sizes.append(server.database.stat().st_size)
        server.start()
    assert 5_000_000 < sizes[0] and sizes[-1] < 1.1 * sizes[0]


def refusal(database):
    """Starts a server that must refuse a database and leave it as it was."""
    def contents():
        return {path.name: path.read_bytes() for path in database.parent.glob(database.name + "*")
                if not path.name.endswith("-shm")}  # Shared memory: no data.

    before = contents()
    done = blizzard("--listen=127.0.0.1:0", "--db", database, program="blizzard-server", code=1)
    assert contents() == before
    assert f"cannot use the database {database}" in done.stderr
    return done.stderr


def sql(database, script):
    with contextlib.closing(sqlite3.connect(database)) as connection:
        connection.executescript(script)


def test_a_second_server_on_the_same_file_is_refused(server):
    wait_until(lambda: Path(f"{server.database}-wal").stat().st_size == 0)  # Its start is over.
    assert "another server is using it" in refusal(server.database)
    server.run("submit", DATA / "traps", "--wait")


def test_a_foreign_file_is_refused(tmp_path):
    write(tmp_path, {"notes.txt": SAMPLE})
    assert "not a SQLite database" in refusal(tmp_path / "notes.txt")
    sql(tmp_path / "marks.db", "PRAGMA journal_mode = WAL; CREATE TABLE batches (n)")
    assert "another program's" in refusal(tmp_path / "marks.db")
    assert "No such file" in refusal(tmp_path / "missing" / "x.db")


@pytest.mark.parametrize("state", ["stopped", "crashed", "backup"])
def test_a_newer_database_is_refused(server, state):
    sql(server.database, "UPDATE schema_version SET version = 99")
    server.kill() if state == "crashed" else server.stop()
    if state == "backup":
        sql(server.database, "PRAGMA journal_mode = DELETE")
    assert "schema version 99" in refusal(server.database)


@pytest.mark.parametrize("damage", ["cut", "overwritten"])
def test_a_damaged_database_is_refused(server, tmp_path, damage):
    varied_cases(tmp_path, 3_000)
    server.run("submit", tmp_path, "--wait")
    server.stop()
    whole = server.database.read_bytes()
    middle = len(whole) // 2
    rest = b"" if damage == "cut" else b"\xff" * 40_000 + whole[middle + 40_000:]
    server.database.write_bytes(whole[:middle] + rest)
    assert "damaged" in refusal(server.database)


@pytest.mark.plain_only
def test_a_changed_bit_in_the_file_never_changes_a_report(server):
    def reports(code):
        done = [server.run(*command, "--format=json", "--retry-for=0", code=code)
                for command in (["results", "b"], ["status", "b"], ["results", "b", "--index=7"])]
        return [each.stdout for each in done if each.returncode != 3]

    server.run("submit", DATA / "traps", "--id=b", "--wait")
    true = reports(0)
    server.stop()
    sound = server.database.read_bytes()
    with contextlib.closing(sqlite3.connect(server.database)) as connection:
        blobs = connection.execute("SELECT result FROM cases UNION SELECT record FROM batches")
        # The bytes just before a blob hold the row's other columns.
        places = [sound.index(blob) + offset for blob, in blobs for offset in range(-8, len(blob))]
    chance = random.Random(3)
    noticed = 0
    for place in chance.sample(places, int(os.environ.get("BLIZZARD_TEST_CASES", 20))):
        changed = bytearray(sound)
        changed[place] ^= 1 << chance.randrange(8)
        server.database.write_bytes(changed)
        server.arguments = ["--skip-db-check"]
        server.start()
        served = reports(None)
        server.stop()
        assert set(served) <= set(true)
        noticed += served != true
    assert noticed >= 10


@pytest.mark.parametrize("name, content", [("blizzard.db", b""), ("blizzard.db-wal", b"x" * 999)],
                         ids=["database-emptied", "log-overwritten"])
def test_a_log_that_sqlite_would_throw_away_is_refused(server, name, content):
    server.run("submit", DATA / "traps")
    server.kill()
    write(server.folder, {name: content})
    assert "-wal" in refusal(server.database)
