"""The manual's commands for backup and restore, run as typed on a busy server."""

import os
import re
import subprocess

import pytest

from postgres import PROGRAMS
from programs import DATA, ROOT, finish, start, varied_cases, wait_until


def run_as_documented(program, folder, **variables):
    [command] = re.findall(rf"^\(?(?:umask 077; )?{program}\b.*$",
                           (ROOT / "docs" / "operations.md").read_text(), re.M)
    environment = {**os.environ, "PATH": f"{PROGRAMS}:{os.environ['PATH']}", **variables}
    subprocess.run(command, shell=True, cwd=folder, env=environment, check=True)


@pytest.mark.parametrize("kind", ["sqlite", "postgres"])
def test_a_backup_under_load_restores_whole(kind, request, start_server, tmp_path):
    def new_database(name):
        if kind == "sqlite":
            return str(tmp_path / name)
        return request.getfixturevalue("shared_cluster").new_database()

    live, restored = new_database("live.db"), new_database("restored.db")
    server = start_server("--db", live)
    server.run("submit", DATA / "traps", "--id=before", "--wait")
    expected = [score for *_, score in varied_cases(tmp_path, 15_000, padding=1000)]
    text = (tmp_path / "all.in").read_text()

    # The upload cannot end before the backup has, since its last case is held back.
    client = start("submit", "-", "--id=b", server.flag, stdin=subprocess.PIPE)
    feeder = subprocess.Popen(["head", "-c", "-10", tmp_path / "all.in"], stdout=client.stdin)
    wait_until(lambda: server.stored("b") > 0)
    acknowledged = server.stored("b")
    run_as_documented("sqlite3 .*backup" if kind == "sqlite" else "pg_dump", tmp_path,
                      BLIZZARD_DB=live)
    assert feeder.wait() == 0
    finish(client, 0, text[-10:])

    run_as_documented("install -m 600 backup.db" if kind == "sqlite" else "pg_restore", tmp_path,
                      BLIZZARD_DB=restored)
    successor = start_server("--db", restored)
    assert successor.results("before") == server.results("before")
    assert acknowledged <= successor.stored("b") < len(expected)
    successor.run("submit", "-", "--id=b", text=text)
    assert [case["score"] for case in successor.results("b", "--wait")] == expected
    successor.run("submit", DATA / "traps", "--id=after", "--wait")
    assert list(successor.batches()) == ["after", "b", "before"]
