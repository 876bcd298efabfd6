"""Each stated limit on a case or a batch, met exactly and passed by one, under a memory cap."""

import json
import os
import resource
import threading

import grpc
import pytest

from programs import SAMPLE, SANITIZED, blizzard, field, verdicts, wait_until, write

MIB = 1 << 20


def cap_memory(process=0):
    """Thread stacks count too. A sanitizer reserves terabytes."""
    if not SANITIZED:
        resource.prlimit(process, resource.RLIMIT_DATA, (768 * MIB, 768 * MIB))


@pytest.fixture
def server(start_server):
    started = start_server("--threads=2")
    cap_memory(started.process.pid)
    return started


def peak_kib(server):
    with open(f"/proc/{server.process.pid}/status") as status:
        return next(int(line.split()[1]) for line in status if line.startswith("VmHWM"))


def board(size, spells):
    rows = [[str(1 + (i + j) % 3) for j in range(size)] for i in range(size)]
    rows[size // 2][size // 2] = "0"
    return "\n".join([f"{size} {spells}", *map(" ".join, rows), *["1 1"] * spells, ""])


def json_tests(size):
    return json.dumps({"tests": [{"input": SAMPLE}]}).ljust(size)


def nested_json(values):
    return '{"tests": [{"input": %s}], "x": %s}' % (
        json.dumps(SAMPLE), "[" * (values - 4) + "]" * (values - 4))


@pytest.mark.parametrize("name, make, most, step, code", [
    ("1.in", lambda size: board(size, 1000), 499, 2, "bad_size"),
    ("1.in", lambda size: board(size, 1), 3, -2, "bad_size"),
    ("1.in", lambda spells: board(3, spells), 1000, 1, "bad_spell_count"),
    ("1.in", lambda size: SAMPLE.strip().replace(" ", " " * (size - len(SAMPLE) + 2), 1), MIB, 1,
     "too_large"),
    pytest.param("1.json", json_tests, 16 * MIB, 1, "too_large", marks=pytest.mark.plain_only),
    pytest.param("1.json", nested_json, 1_000_000, 1, "too_large", marks=pytest.mark.plain_only)],
    ids=["largest", "smallest", "spells", "text", "json", "nesting"])
def test_a_case(server, tmp_path, name, make, most, step, code):
    for amount, exit_code, outcome in ((most, 0, "solved"), (most + step, 1, code)):
        path = write(tmp_path, {name: make(amount)}) / name
        judged = verdicts(path, server.flag, code=exit_code, preexec_fn=cap_memory)
        assert list(judged.values()) == [outcome]


@pytest.mark.parametrize("flags, most", [
    (lambda n: ["--id", "i" * n], 128), (lambda n: [f"--label=k{i}=v" for i in range(n)], 16),
    (lambda n: [f"--label={'k' * n}=v"], 64), (lambda n: [f"--label=k={'v' * n}"], 256)],
    ids=["id", "labels", "key", "value"])
def test_a_batch(server, flags, most):
    server.run("submit", "-", *flags(most), text=SAMPLE)
    assert str(most) in server.run("submit", "-", *flags(most + 1), text=SAMPLE, code=2).stderr
    assert len(server.batches()) == 1


def request_of(size):
    """One empty case, and a field that the schema does not know."""
    rest = size - 7
    length = bytes([rest & 127 | 128, rest >> 7 & 127 | 128, rest >> 14 & 127 | 128, rest >> 21])
    return field(1, b"") + b"\x7a" + length + bytes(rest)


@pytest.mark.parametrize("make, most, code", [
    (lambda cases: field(1, b"") * cases, 1000, grpc.StatusCode.INVALID_ARGUMENT),
    (request_of, 4 * MIB, grpc.StatusCode.RESOURCE_EXHAUSTED)], ids=["cases", "bytes"])
def test_a_message(server, make, most, code):
    with grpc.insecure_channel(server.address) as channel:
        judge = channel.unary_unary("/blizzard.v1.JudgeService/Judge")
        with pytest.raises(grpc.RpcError) as refusal:
            judge(make(most + 1))
        assert refusal.value.code() == code
        assert judge(make(most))


@pytest.mark.parametrize("method", ["blizzard.v1.JudgeService/Judge",
                                    "grpc.health.v1.Health/Check"])
def test_a_huge_message_is_refused_before_it_has_all_come(server, method):
    with grpc.insecure_channel(server.address) as channel:
        with pytest.raises(grpc.RpcError) as refusal:
            channel.unary_unary("/" + method)(bytes(700 * MIB))
        assert refusal.value.code() == grpc.StatusCode.RESOURCE_EXHAUSTED
    assert SANITIZED or peak_kib(server) < 300 << 10
    server.run("judge", "-", text=SAMPLE)


@pytest.mark.parametrize("method, silent", [("JudgeStream", 128), ("Judge", 400)])
def test_silent_calls_do_not_block_working_ones(start_server, method, silent):
    server = start_server()
    over = threading.Event()
    with grpc.insecure_channel(server.address) as channel:
        try:
            begin = channel.stream_stream(f"/blizzard.v1.JudgeService/{method}")
            calls = [begin(iter(over.wait, True)) for _ in range(silent)]
            # Each call that has reached the server has a thread.
            threads = f"/proc/{server.process.pid}/task"
            wait_until(lambda: len(os.listdir(threads)) > min(silent, 256))
            server.run("judge", "-", text=SAMPLE)
            assert channel.unary_unary("/blizzard.v1.JudgeService/Judge")(field(1, b""))
            wait_until(lambda: sum(call.is_active() for call in calls) <= 256)
        finally:
            over.set()


def test_a_compressed_message_is_refused_before_it_can_expand(server):
    with grpc.insecure_channel(server.address, compression=grpc.Compression.Gzip) as channel:
        for method in ("/blizzard.v1.JudgeService/Judge", "/grpc.health.v1.Health/Check"):
            with pytest.raises(grpc.RpcError) as refusal:
                channel.unary_unary(method)(request_of(64 * MIB))
            assert refusal.value.code() == grpc.StatusCode.UNIMPLEMENTED
    assert SANITIZED or peak_kib(server) < 64 << 10


def test_a_solutions_source_and_output(tmp_path):
    def judge(source, code):
        write(tmp_path, {"1.in": SAMPLE, "a.py": source})
        return blizzard("judge", "1.in", "--source=a.py", "--output-limit=1", cwd=tmp_path,
                        code=code)

    judge("print(20)\n#".ljust(4 * MIB), 0)
    assert "4 MiB" in judge("print(20)\n#".ljust(4 * MIB + 1), 2).stderr
    judge(f"print('20'.ljust({MIB - 1}))", 0)
    assert "output_limit" in judge(f"print('20'.ljust({MIB}))", 1).stdout
