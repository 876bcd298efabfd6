"""What an operator sees and sets: metrics, the log, the environment and the unit."""

import configparser
import re
import signal

import pytest

from programs import DATA, ROOT, SAMPLE, blizzard, wait_until, write

MANUAL = (ROOT / "docs" / "operations.md").read_text()


def test_metrics_count_cases_calls_and_work(start_server, tmp_path):
    server = start_server("--metrics-listen=127.0.0.1:0", "--threads=3")
    write(tmp_path, {"a.in": SAMPLE, "a.ans": "19", "b.in": "x"})
    server.run("judge", DATA / "traps")
    server.run("submit", tmp_path, "--id=b", "--wait", code=1)
    server.run("status", "unknown", code=3)
    wait_until(lambda: server.metrics()['blizzard_cases_total{verdict="invalid_input"}'])
    metrics = server.metrics()
    for name, value in {
            'cases_total{verdict="accepted"}': 11, 'cases_total{verdict="wrong_answer"}': 1,
            'cases_total{verdict="invalid_input"}': 1, 'cases_total{verdict="judge_error"}': 0,
            'rpcs_total{code="OK",method="JudgeFiles"}': 1,
            'rpcs_total{code="NOT_FOUND",method="GetBatch"}': 1,
            'rpc_duration_seconds_count{method="SubmitFiles"}': 1,
            "workers": 3, "busy_workers": 0, "database_up": 1, "queue_cases": 0}.items():
        assert metrics["blizzard_" + name] == value, name
    assert metrics["blizzard_worker_busy_seconds_total"] > 0
    for name in metrics:
        assert "`%s`" % re.sub(r"(_bucket|_sum|_count)?(\{.*)?$", "", name) in MANUAL


def test_metrics_show_the_queue(shared_cluster, postgres, start_server):
    server = start_server("--db", postgres, "--metrics-listen=127.0.0.1:0")
    shared_cluster.sql(
        "INSERT INTO queue (batch, first_index, case_count, turn, queued, leased_until) "
        "VALUES (1, 0, 7, 1, extract(epoch FROM now() - interval '1 hour') * 1000, 1e18)", postgres)
    metrics = server.metrics()
    assert (metrics["blizzard_queue_cases"], metrics["blizzard_queue_chunks"]) == (7, 1)
    assert round(metrics["blizzard_queue_age_seconds"] / 3600) == 1


def test_a_metrics_port_in_use_is_a_clear_error(server, tmp_path):
    done = blizzard("--listen=127.0.0.1:0", "--metrics-listen", server.address,
                    program="blizzard-server", cwd=tmp_path, code=1)
    assert "choose another with --metrics-listen" in done.stderr and not list(tmp_path.iterdir())


def test_the_log_follows_a_batch_whatever_its_id(server, tmp_path):
    name = 'a" state=\\ 과제'
    write(tmp_path, {"all.in": SAMPLE * 1_500})
    server.run("submit", tmp_path, "--id", name)
    server.run("status", name, "--wait")
    server.run("delete", name)
    server.stop()
    lines = server.events("batch")
    assert {(line["batch"], line["owner"]) for line in lines} == {(name, "default")}
    assert {(line["state"], line["cases"]) for line in lines} == {
        ("open", "1000"), ("running", "1500"), ("completed", "1500"), ("deleted", "1500")}


def test_sighup_without_tokens_does_no_harm(server):
    server.process.send_signal(signal.SIGHUP)
    wait_until(lambda: server.events("tokens not reloaded"))
    server.run("batches")


def test_every_flag_has_a_variable():
    text = blizzard("--help", program="blizzard-server").stdout.split("Examples:")[0]
    flags = set(re.findall(r"^  --([\w-]+)", text, re.M)) - {"version"}
    assert len(flags) == 20
    for flag in flags:
        assert "BLIZZARD_" + flag.upper().replace("-", "_") in text


def test_a_flag_overrides_its_variable(start_server):
    server = start_server("--threads=3", env={"BLIZZARD_THREADS": "5", "BLIZZARD_DB": "named.db"})
    assert server.events("started")[0]["threads"] == "3" and (server.folder / "named.db").exists()


@pytest.mark.parametrize("name, value, why", [
    ("THREADS", "0", "--threads"), ("RETENTION", "soon", "--retention"),
    ("INSECURE", "maybe", "--insecure"), ("INSECURE", "false", "add --insecure"),
    ("INSECURE", "0", "add --insecure"), ("TLS_KEY", "x", "--tls-cert")])
def test_a_variable_is_checked_as_its_flag_is(tmp_path, name, value, why):
    done = blizzard("--listen=192.0.2.1:0", env={"BLIZZARD_" + name: value},
                    program="blizzard-server", cwd=tmp_path, code=2)
    assert why in done.stderr


def test_the_units_reload_signal_is_the_one_that_reloads(start_server, tmp_path):
    unit = configparser.ConfigParser(strict=False, interpolation=None)
    unit.read(ROOT / "service" / "deploy" / "blizzard-server.service")
    name = re.fullmatch(r"kill -(\w+) \$MAINPID", unit["Service"]["ExecReload"])[1]
    server = start_server("--tokens", write(tmp_path, {"tokens": "a b"}) / "tokens")
    server.process.send_signal(signal.Signals["SIG" + name])
    wait_until(lambda: server.events("tokens reloaded"))
