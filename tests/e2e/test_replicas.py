"""Servers that share a PostgreSQL database, while they and it come and go."""

import contextlib
import os
import random
import re
import signal
import socket
import subprocess

import grpc
import pytest

from postgres import PASSWORD, PROGRAMS
from programs import (DATA, blizzard, field, finish, json_lines, scores, start, varied_cases,
                      wait_until)


def flag_for(servers):
    return "--server=" + ",".join(server.address for server in servers)


def is_serving(server, service="Batch"):
    with grpc.insecure_channel(server.address) as channel:
        check = channel.unary_unary("/grpc.health.v1.Health/Check")
        return check(field(1, f"blizzard.v1.{service}Service".encode())) == b"\x08\x01"


def test_one_stores_another_judges_and_a_third_answers(postgres, start_server, tmp_path):
    first, second, third = (start_server("--db", postgres, "--metrics-listen=127.0.0.1:0")
                            for _ in range(3))
    expected = varied_cases(tmp_path, 5_000)
    first.run("submit", tmp_path, "--id=과제 1")
    first.stop()
    assert scores(third.results("과제 1", "--wait")) == expected
    assert scores(second.results("과제 1", "--case=all#4321")) == [expected[4320]]
    second.run("delete", "과제 1")
    assert third.batches() == {}


def largest_cases(folder, count):
    """Writes cases with N = 49 and M = 100 as one file, and returns the baseline's scores."""
    written = blizzard("200", program="write_cases").stdout
    answers = map(int, blizzard(program="plain_solver", text=written).stdout.split())
    texts = re.split(r"(?m)^(?=49 100$)", written)[1:]
    chosen = random.Random(1).choices(list(zip(texts, answers, strict=True)), k=count)
    with open(folder / "all.txt", "w") as cases:
        cases.writelines(text for text, _ in chosen)
    return [score for _, score in chosen]


@contextlib.contextmanager
def locked(database, table):
    """Holds up writers to the table, so that a blow falls in the middle of their work.

    Yields a function that returns once one of them waits.
    """
    with subprocess.Popen([f"{PROGRAMS}/psql", "-XqAt", database], stdin=subprocess.PIPE,
                          stdout=subprocess.PIPE, text=True) as session:
        def ask(query):
            print(query, file=session.stdin, flush=True)
            return session.stdout.readline() == "t\n"

        assert ask(f"BEGIN; LOCK TABLE {table} IN SHARE MODE; SELECT true;")
        yield lambda: wait_until(lambda: ask(
            f"SELECT count(*) > 0 FROM pg_locks WHERE relation = '{table}'::regclass "
            "AND NOT granted;"))


def test_a_batch_outlasts_a_kill_a_freeze_and_a_database_crash(cluster, postgres, start_server,
                                                               tmp_path):
    count = int(os.environ.get("BLIZZARD_TEST_CASES", 6_000))
    expected = largest_cases(tmp_path, count)
    killed, frozen, steady = replicas = [start_server("--db", postgres) for _ in range(3)]
    with locked(postgres, "chunks") as await_storing:
        with locked(postgres, "upload_pieces") as await_upload:
            client = start("submit", tmp_path / "all.txt", "--id=b", "--wait", "--format=jsonl",
                           "--retry-for=100", flag_for(replicas))
            await_upload()
            killed.kill()
        await_storing()
        frozen.process.send_signal(signal.SIGSTOP)
    wait_until(lambda: steady.stored("b") > 0)
    frozen.process.send_signal(signal.SIGCONT)
    cluster.crash()
    cluster.start()
    cases = json_lines(finish(client, 0).stdout)
    assert [(case["index"], case["score"]) for case in cases] == list(enumerate(expected))
    assert frozen.results("b") == cases
    assert steady.batches()["b"]["summary"]["verdicts"]["solved"] == count


@pytest.mark.parametrize("outage", ["crash", "freeze"])
def test_an_outage_stops_only_batches_and_mends_itself(cluster, postgres, start_server, outage):
    server = start_server("--db", postgres, "--metrics-listen=127.0.0.1:0")
    server.run("submit", DATA / "traps", "--id=b", "--wait")

    def check_outage():
        wait_until(lambda: not is_serving(server))
        assert is_serving(server, "Judge")
        server.run("judge", DATA / "traps")
        refused = server.run("status", "b", "--retry-for=0", code=3)
        assert "the database is not answering" in refused.stderr and PASSWORD not in refused.stderr
        assert server.metrics()["blizzard_database_up"] == 0

    if outage == "freeze":
        with cluster.frozen():
            check_outage()
    else:
        cluster.crash()
        try:
            check_outage()
        finally:
            cluster.start()
    wait_until(lambda: is_serving(server))
    assert len(server.results("b")) == 11
    assert server.events("trouble") and PASSWORD not in server.log()


def test_a_warning_while_connecting_stays_out_of_the_log(cluster, postgres, start_server):
    """So does one that the database sends as it crashes, which no test can time."""
    cluster.sql(f"ALTER DATABASE {postgres.split('/')[-1]} SET role = admin")
    assert "WARNING" in subprocess.run([PROGRAMS / "psql", "-Xc", "", postgres], text=True,
                                       capture_output=True).stderr
    server = start_server("--db", postgres)
    server.run("submit", DATA / "traps", "--wait")
    assert all(line.startswith("time=") for line in server.log().splitlines())


def test_a_server_may_start_before_its_database(cluster, postgres, start_server):
    cluster.crash()
    try:
        server = start_server(env={"BLIZZARD_DB": postgres})
        assert not is_serving(server)
        server.run("judge", DATA / "traps")
    finally:
        cluster.start()
    server.run("submit", DATA / "traps", "--wait")


def test_the_client_passes_over_a_replica_that_is_gone_or_cut_off(postgres, start_server,
                                                                  tmp_path):
    expected = varied_cases(tmp_path, 5_000)
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        nowhere = "127.0.0.1:%d" % closed.getsockname()[1]
        cut_off = start_server("--db", f"postgresql://{nowhere}/x")
        working = start_server("--db", postgres).address.replace("127.0.0.1", "localhost")
        done = blizzard("submit", tmp_path, "--id=b", "--wait", "--format=jsonl", "--server",
                        f"{nowhere}, {cut_off.address}, {working}")
    assert scores(json_lines(done.stdout)) == expected


def refusal(*arguments, code):
    done = blizzard("--listen=127.0.0.1:0", *arguments, program="blizzard-server", code=code)
    assert PASSWORD not in done.stdout + done.stderr
    return done.stderr


def test_a_database_that_will_not_do_is_refused_at_the_start(cluster, postgres, start_server):
    def why(url):
        return refusal("--db", url, code=1)

    assert "password authentication failed" in why(postgres.replace(PASSWORD, PASSWORD + "x"))
    assert "does not exist" in why(postgres + "x")
    assert "permission denied" in why(cluster.url(user="blizzard"))
    assert "LATIN1" in why(cluster.new_database("ENCODING 'LATIN1'"))
    cluster.sql("CREATE TABLE schema_version (n int)", postgres)
    assert "another program's tables" in why(postgres)
    cluster.sql("DROP TABLE schema_version", postgres)
    start_server("--db", postgres).stop()
    cluster.sql("UPDATE schema_version SET version = 99", postgres)
    assert "schema version 99" in why(postgres)


@pytest.mark.parametrize("slip", [
    "--db=postgresql://u:a@{}@127.0.0.1:{}/x", "--db=postgresql://u:{}/a@127.0.0.1:{}/x",
    "--db=postgresql://u:%{}@127.0.0.1:{}/x", "--db=postgresql://127.0.0.1:{}/x",
    "--db=postgresql://127.0.0.1:{1}?password=a&{0}", "--db=postgresql://u:{}@[::1:{}/x",
    "--db=mysql://u:{}@127.0.0.1:{}/x", "--db=postgresql:/u:{}@127.0.0.1:{}/x",
    "--db=host=127.0.0.1 password={} port={}", "postgresql://u:{}@127.0.0.1:{}/x",
    "--listen=postgresql://u:{}@127.0.0.1:{}/x", "--metrics-listen=postgresql://u:{}@127.0.0.1:{}"])
def test_no_slip_shows_the_password(cluster, slip, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert refusal(slip.format(PASSWORD, cluster.port), code=2)
    assert list(tmp_path.iterdir()) == []
