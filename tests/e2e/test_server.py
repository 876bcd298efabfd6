"""blizzard-server as a process, and the client's dealings with it."""

import json
import socket
from xml.etree import ElementTree

import grpc
import pytest

from programs import DATA, SAMPLE, blizzard, field, finish, json_lines, start, write

LONG_NAME = "x" * 240  # So that a report outgrows what gRPC buffers.


@pytest.mark.parametrize("version", ["v1", "v1alpha"])
def test_health_and_reflection(server, version):
    with grpc.insecure_channel(server.address) as channel:
        check = channel.unary_unary("/grpc.health.v1.Health/Check")
        serving = b"\x08\x01"
        assert check(b"") == check(field(1, b"blizzard.v1.JudgeService")) == serving
        reflect = channel.stream_stream(
            f"/grpc.reflection.{version}.ServerReflection/ServerReflectionInfo")
        listed, judge, health, by_name, unknown = reflect(iter([
            field(7, b""), field(4, b"blizzard.v1.JudgeService"),
            field(4, b"grpc.health.v1.Health"), field(3, b"blizzard/v1/case.proto"),
            field(4, b"blizzard.v1.Nothing")]))
    assert b"DIRECTION_UP" in by_name and b"no such file or symbol" in unknown
    assert b"blizzard.v1.JudgeService" in listed and b"blizzard.v1.BatchService" in listed
    assert b"JudgeStream" in judge and b"HealthCheckRequest" in health


@pytest.mark.parametrize("version", ["v1", "v1alpha"])
def test_reflection_describes_itself_and_knows_no_other_type(server, version):
    name = f"grpc.reflection.{version}.ServerReflection".encode()
    with grpc.insecure_channel(server.address) as channel:
        listed, described, known, unknown = channel.stream_stream(
            f"/{name.decode()}/ServerReflectionInfo")(iter([
                field(7, b""), field(4, name),
                field(6, b"blizzard.v1.Case"), field(6, b"a.Nothing")]))
    assert field(1, name) in listed and f"{version}/reflection.proto".encode() in described
    assert field(5, field(1, b"blizzard.v1.Case")) in known and b"no such file or symbol" in unknown


def test_protobufs_complaints_go_through_the_log_and_its_rate_limit(server):
    with grpc.insecure_channel(server.address) as channel:
        judge = channel.unary_unary("/blizzard.v1.JudgeService/Judge")
        for _ in range(200):
            with pytest.raises(grpc.RpcError, match="not UTF-8"):
                judge(field(1, field(1, "과제".encode("cp949"))))
    assert all(line.startswith("time=") for line in server.log().splitlines())
    assert 0 < len(server.events("grpc")) < 200 and "Case.name" in server.log()


def test_a_port_in_use_is_a_clear_error(server, tmp_path):
    done = blizzard("--listen", server.address, program="blizzard-server", cwd=tmp_path, code=1)
    assert done.stdout == "" and f"{server.address}: the port is already in use" in done.stderr
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize("flag", ["--threads=0", "--listen=50051", "--listen=", "--what",
                                  "--listen=127.0.0.1:65536", "--retention=30", "--retention=0d",
                                  "--retention=1m1d", "--drain-for=nan"])
def test_wrong_usage_is_exit_2(flag, tmp_path):
    assert blizzard(flag, program="blizzard-server", cwd=tmp_path, code=2).stderr


@pytest.mark.parametrize("name", ["BLIZZARD_TOKENS", "BLIZZARD_TLS_CERT", "BLIZZARD_DB"])
def test_an_empty_variable_does_not_pass_for_none(name, tmp_path):
    done = blizzard("--listen=127.0.0.1:0", program="blizzard-server", env={name: ""}, cwd=tmp_path,
                    code=2)
    assert f"{name}: the value is empty" in done.stderr


def test_sigterm_does_not_wait_for_ever_on_an_idle_stream(start_server):
    server = start_server("--drain-for=0.2")
    with grpc.insecure_channel(server.address) as channel:
        watch = channel.unary_stream("/grpc.health.v1.Health/Watch")(b"")
        assert next(watch) == b"\x08\x01"
        server.stop()
        assert next(watch) == b"\x08\x02"
    assert "stopped" in server.log()


def long_judge(server, tmp_path, *flags):
    """Starts a run, and returns once it is under way and held up by its unread output."""
    write(tmp_path, {LONG_NAME + ".in": SAMPLE * 30_000})
    client = start("judge", tmp_path, server.flag, *flags, bufsize=0, encoding=None)
    return client, client.stdout.read(1)


def test_sigterm_lets_a_running_judge_finish(start_server, tmp_path):
    server = start_server("--drain-for=100")
    client, first = long_judge(server, tmp_path, "--format=jsonl", "--retry-for=0")
    server.process.terminate()
    assert len(json_lines((first + finish(client, 0).stdout).decode())) == 30_000
    finish(server.process, 0)


def test_judge_carries_on_after_a_restart(server, tmp_path):
    client, first = long_judge(server, tmp_path, "--format=jsonl")
    server.kill()
    server.start()
    done = finish(client, 0)
    assert b"retrying" in done.stderr
    names = [case["name"] for case in json_lines((first + done.stdout).decode())]
    assert names == [f"{LONG_NAME}#{n}" for n in range(1, 30_001)]


def test_a_run_cut_short_is_exit_3_and_says_so_in_valid_json(server, tmp_path):
    client, first = long_judge(server, tmp_path, "--format=json", "--retry-for=0.2")
    server.kill()
    done = finish(client, 3)
    document = json.loads(first + done.stdout)
    assert document["summary"]["complete"] is False and len(document["cases"]) < 30_000
    assert server.address.encode() in done.stderr


def test_a_run_cut_short_cannot_pass_as_junit_and_saves_no_report(server, tmp_path):
    saved = write(tmp_path, {"r.xml": "old"}) / "r.xml"
    printing, first = long_judge(server, tmp_path, "--format=junit", "--retry-for=0.2")
    saving = start("judge", tmp_path, server.flag, "--all", "--output", saved, "--retry-for=0.2")
    assert saving.stdout.readline().startswith("CASE")
    server.kill()
    report = ElementTree.XML(first + finish(printing, 3).stdout)
    assert [error.get("type") for error in report.iter("error")] == ["incomplete"]
    assert "saved no report" in finish(saving, 3).stderr and saved.read_text() == "old"


@pytest.mark.parametrize("listening", [False, True], ids=["closed", "silent"])
def test_an_unreachable_server_is_exit_3_and_named(listening):
    with socket.socket() as port:
        port.bind(("127.0.0.1", 0))
        if listening:
            port.listen()
        address = "127.0.0.1:%d" % port.getsockname()[1]
        done = blizzard("judge", DATA / "traps", env={"BLIZZARD_SERVER": address}, code=3)
    assert done.stdout == "" and address in done.stderr and "blizzard-server" in done.stderr


def test_the_server_may_be_named_localhost(server):
    blizzard("judge", DATA / "traps", server.flag.replace("127.0.0.1", "localhost"))


def test_a_web_proxy_does_not_divert_the_client(server):
    with socket.socket() as port:
        port.bind(("127.0.0.1", 0))
        proxy = "http://127.0.0.1:%d" % port.getsockname()[1]
        done = blizzard("judge", DATA / "traps", server.flag, env={"https_proxy": proxy})
    assert "11 accepted" in done.stdout
