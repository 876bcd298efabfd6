"""The manual's commands for backup and restore, run as typed on a busy server."""

import os
import re
import subprocess
from concurrent.futures import ThreadPoolExecutor

import pytest

from api import Api
from postgres import PROGRAMS
from programs import DATA, ROOT, SAMPLE, wait_until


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
    cases = [{"text": SAMPLE + " " * 1000}] * 500

    def send(to, parts):
        api = Api(to)
        for part in parts:
            api.SubmitCases(batch_id="b", cases=cases, first_index=500 * part, keep_open=part < 30)

    # The batch cannot end before the backup has, since its last part is held back.
    with ThreadPoolExecutor() as threads:
        sending = threads.submit(send, server, range(30))
        wait_until(lambda: server.stored("b") > 0)
        acknowledged = server.stored("b")
        run_as_documented("sqlite3 .*backup" if kind == "sqlite" else "pg_dump", tmp_path,
                          BLIZZARD_DB=live)
        sending.result()
    send(server, [30])

    run_as_documented("install -m 600 backup.db" if kind == "sqlite" else "pg_restore", tmp_path,
                      BLIZZARD_DB=restored)
    successor = start_server("--db", restored)
    assert successor.results("before") == server.results("before")
    assert acknowledged <= successor.stored("b") <= 15_000
    send(successor, range(31))
    assert [case["score"] for case in successor.results("b", "--wait")] == [20] * 15_500
    successor.run("submit", DATA / "traps", "--id=after", "--wait")
    assert list(successor.batches()) == ["after", "b", "before"]
