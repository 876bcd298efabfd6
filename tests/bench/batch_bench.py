"""Shows that costs grow neither with a batch nor with idle callers, on the built programs."""

import os
import random
import re
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import cpu_time
from postgres import Cluster
from programs import SAMPLE, Server, generate_stubs, start, write

SIZES = (1_000, 1_000_000)
LOOKUPS = 2_000
TINY_BATCHES = 300


def measure(server, *arguments):
    """Runs the client, and returns its lines of output, its seconds and its peak MiB."""
    began = time.monotonic()
    client = start(*arguments, server.flag, stderr=subprocess.DEVNULL)
    lines = sum(1 for _ in client.stdout)
    _, status, usage = os.wait4(client.pid, 0)
    assert status == 0, arguments
    return lines, time.monotonic() - began, usage.ru_maxrss / 1024


def peak_mib(server):
    status = Path(f"/proc/{server.process.pid}/status").read_text()
    return int(re.search(r"VmHWM:\s+(\d+)", status)[1]) / 1024


def show_memory(server, folder):
    print(f"\n{'Small cases':<28}{'seconds':>10}{'client peak MiB':>18}{'server peak MiB':>18}")
    for size in SIZES:
        path = folder / "all.in"
        with open(path, "w") as cases:
            cases.writelines(SAMPLE for _ in range(size))
        for name, arguments in (("submit --wait", ["submit", path, f"--id={size}", "--wait"]),
                                ("results", ["results", str(size)])):
            lines, seconds, client_mib = measure(server, *arguments, "--format=jsonl")
            assert lines == size
            print(f"{name:<16}{size:>12,}{seconds:>10.2f}{client_mib:>18.0f}"
                  f"{peak_mib(server):>18.0f}")


def show_reports(server, folder):
    print(f"\n{'results, client peak MiB':<28}{SIZES[0]:>10,}{SIZES[1]:>18,}{'ratio':>18}")
    report = folder / "report"
    for form in ("json", "csv", "junit", "gradescope"):
        peaks = []
        for size in SIZES:
            peaks.append(measure(server, "results", str(size), "--format", form,
                                 "--output", report)[2])
            with open(report) as lines:
                assert sum("all#" in line for line in lines) == size
        print(f"{form:<28}{peaks[0]:>10.0f}{peaks[1]:>18.0f}{peaks[1] / peaks[0]:>18.2f}")


def show_lookups(server, folder):
    # Imported late: a child's peak memory starts at that of the process that forks it.
    generate_stubs(folder)
    sys.path.append(str(folder))
    import grpc
    from blizzard.v1 import batch_service_pb2, batch_service_pb2_grpc

    stub = batch_service_pb2_grpc.BatchServiceStub(grpc.insecure_channel(server.address))
    chance = random.Random(1)
    print(f"\n{'GetCaseResult, median us':<28}{SIZES[0]:>10,}{SIZES[1]:>18,}{'ratio':>18}")
    for label, make_key in (
            ("by index", lambda i: {"index": i}),
            ("by name", lambda i: {"name": f"all#{i + 1}"}),
            ("by name, with input", lambda i: {"name": f"all#{i + 1}", "include_input": True})):
        times = {size: [] for size in SIZES}
        for size in SIZES * LOOKUPS:
            index = chance.randrange(size)
            request = batch_service_pb2.GetCaseResultRequest(batch_id=str(size), **make_key(index))
            began = time.perf_counter()
            reply = stub.GetCaseResult(request)
            times[size].append(time.perf_counter() - began)
            assert (reply.result.index, reply.result.score) == (index, 20)
        small, large = (statistics.median(times[size]) * 1e6 for size in SIZES)
        print(f"{label:<28}{small:>10.0f}{large:>18.0f}{large / small:>18.2f}")


def cpu_seconds(server):
    """Of all its threads, those that have ended too."""
    return time.clock_gettime(~server.process.pid << 3 | 2)  # As clock_getcpuclockid makes it.


def show_watchers(folder, kind, database):
    import grpc
    from blizzard.v1 import batch_service_pb2 as schema, batch_service_pb2_grpc

    owners = ["busy", "idle-1", "idle-2", "idle-3"]
    write(folder, {"tokens": "".join(f"{name} token-of-the-owner-{name}\n" for name in owners)})
    server = Server(folder, "--db", database, "--tokens=tokens")
    stub = batch_service_pb2_grpc.BatchServiceStub(grpc.insecure_channel(server.address))

    def watch(owner, batch_id, **request):
        token = [("authorization", f"Bearer token-of-the-owner-{owner}")]
        stub.SubmitCases(schema.SubmitCasesRequest(batch_id=batch_id, **request), metadata=token)
        return stub.WatchBatch(schema.WatchBatchRequest(batch_id=batch_id), metadata=token)

    def cost(name):
        before = cpu_seconds(server)
        for i in range(TINY_BATCHES):
            assert list(watch("busy", f"{name}-{i}", cases=[{"text": SAMPLE}]))[-1].next_index == 1
        return (cpu_seconds(server) - before) / TINY_BATCHES * 1e6

    try:
        alone, watched = [], []
        for turn in range(5):
            alone.append(cost(f"alone-{turn}"))
            idle = [watch(owner, str(i), keep_open=True) for owner in owners[1:] for i in range(30)]
            assert all(next(stream) for stream in idle)
            watched.append(cost(f"watched-{turn}"))
            assert all(stream.cancel() for stream in idle)
            time.sleep(0.5)
    finally:
        server.stop()
    small, large = statistics.median(alone), statistics.median(watched)
    print(f"{kind:<28}{small:>10.0f}{large:>18.0f}{large / small:>18.2f}")


def cpu_of_cluster(cluster):
    """Of PostgreSQL's processes, those that have ended too."""
    first = cluster.process.pid
    ticks = 0
    for each in [first, *cpu_time.children_of(first)]:
        ticks += sum(map(int, Path(f"/proc/{each}/stat").read_text().split(")")[-1].split()[11:15]))
    return ticks / os.sysconf("SC_CLK_TCK")


def show_databases(folder):
    print(f"\n{'A million small cases':<28}{'seconds':>10}{'CPU seconds':>18}{'CPU ratio':>18}")
    write(folder, {"all.in": SAMPLE * SIZES[1]})
    costs = []
    with Cluster(fsync=True) as cluster:
        for kind, database in (("SQLite", "million.db"), ("PostgreSQL", cluster.new_database())):
            def run():
                server = Server(folder, "--db", database)
                try:
                    done.extend(measure(server, "submit", folder / "all.in", "--wait",
                                        "--format=jsonl"))
                finally:
                    server.stop()

            done, before = [], cpu_of_cluster(cluster)
            costs.append(cpu_time.cpu_seconds(run) + cpu_of_cluster(cluster) - before)
            assert done[0] == SIZES[1]
            print(f"{kind:<28}{done[1]:>10.1f}{costs[-1]:>18.1f}{costs[-1] / costs[0]:>18.2f}")


def main():
    with tempfile.TemporaryDirectory() as name:
        server = Server(Path(name))
        try:
            show_memory(server, Path(name))
            show_reports(server, Path(name))
            show_lookups(server, Path(name))
        finally:
            server.stop()
        print(f"\n{'A tiny batch, server CPU us':<28}{'alone':>10}{'90 watchers':>18}{'ratio':>18}")
        show_watchers(Path(name), "SQLite", "watched.db")
        with Cluster() as cluster:
            show_watchers(Path(name), "PostgreSQL", cluster.new_database())
        show_databases(Path(name))


if __name__ == "__main__":
    main()
