"""Prints the speed targets and what was measured, as one table of ratios within this run."""

import ctypes
import json
import os
import platform
import re
import statistics
import subprocess
import sys
import tempfile
import time
from collections import namedtuple
from pathlib import Path

from programs import BIN, SAMPLE, Server, finish, generate_stubs, json_lines, start

CASES = 5_000
ROUNDS = 5
Usage = namedtuple("Usage", "cpu wall mib")


def row(name, measured, target="", detail=""):
    verdict = ""
    if target:
        limit = float(target.split()[1])
        met = measured >= limit if target.startswith(">=") else measured <= limit
        verdict = "met" if met else "MISSED"
    print(f"{name:<52}{measured:>8.2f}  {target:<7}{verdict:<8}{detail}", flush=True)


def show_machine():
    model = re.search(r"^model name\s*: (.*)", Path("/proc/cpuinfo").read_text(), re.M)
    print(f"\n{model[1] if model else platform.machine()}, {len(os.sched_getaffinity(0))} cores, "
          f"Linux {platform.release().split('-')[0]}\n")
    print(f"{'Ratio':<52}{'measured':>8}  target")


def show_engine():
    # A shared machine's speed drifts, so the rows take turns.
    report = subprocess.run([BIN / "solver_bench", "--benchmark_format=json",
                             "--benchmark_enable_random_interleaving=true"],
                            stdout=subprocess.PIPE, check=True).stdout
    runs = {"/".join(run["run_name"].split("/")[:2]): run
            for run in json.loads(report)["benchmarks"] if run["aggregate_name"] == "median"}
    cpu = {name: run["cpu_time"] / run["cases"] for name, run in runs.items()}

    def against_baseline(name, path, target=""):
        row(name, cpu["largest/baseline"] / cpu[path], target, f"{cpu[path]:.1f} us a case")

    against_baseline("Baseline", "largest/baseline")
    against_baseline("Solver alone", "largest/solve", ">= 50")
    for path in sorted(name for name in runs if "/kernel_" in name):
        kernel = path.split("_")[1]
        against_baseline(f"  {kernel} kernel", path, ">= 4" if kernel == "portable" else "")
    against_baseline("Reading the text, then solving", "largest/read_and_solve")
    for shape in ("full", "sparse", "chains"):
        alone, with_text = (min((cpu[f"{shape}_{size}/baseline"] / cpu[f"{shape}_{size}/{path}"],
                                 size) for size in range(3, 50, 2))
                            for path in ("solve", "read_and_solve"))
        row(f"Solver, least of N = 3 to 49, {shape}", alone[0], ">= 1", f"at N = {alone[1]}")
        row("  with reading the text", with_text[0], ">= 1.5", f"at N = {with_text[1]}")
    row("Pool throughput, 2 threads to 1",
        runs["largest/pool_1"]["real_time"] / runs["largest/pool_2"]["real_time"], ">= 1.7")
    for name, small, large in (("random", "largest", "huge"),
                               ("one chain", "one_chain_49", "one_chain_499")):
        before, after = (1000 * cpu[f"{kind}/solve"] / runs[f"{kind}/solve"]["cell_spells"]
                         for kind in (small, large))
        row(f"Time a cell and spell, N = 499 to 49, {name}", after / before, "<= 3",
            f"{after:.3f} ns to {before:.3f}")


def reap(process):
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = status
    assert status == 0, process.args
    return usage


def measure(folder, *arguments, serve=False, **options):
    """Runs a program into folder/out, with a new server if asked. Gives what both used."""
    with tempfile.TemporaryDirectory(dir=folder) as home, open(folder / "out", "w") as output:
        server = Server(Path(home)) if serve else None
        began = time.monotonic()
        try:
            usages = [reap(start(*arguments, *([server.flag] if serve else []), stdout=output,
                                 stderr=subprocess.DEVNULL, **options))]
            wall = time.monotonic() - began
        finally:
            if serve:
                server.process.terminate()
        if serve:
            usages.append(reap(server.process))
    return Usage(sum(each.ru_utime + each.ru_stime for each in usages), wall,
                 max(each.ru_maxrss for each in usages) / 1024)


def write_cases(path, count):
    with open(path, "w") as cases:
        finish(start(str(count), program="write_cases", stdout=cases), 0)
    return path


def cpu_so_far(process):
    clock = ctypes.c_int()
    assert ctypes.CDLL(None).clock_getcpuclockid(process.pid, ctypes.byref(clock)) == 0
    return time.clock_gettime(clock.value)


def show_programs(folder):
    cases = write_cases(folder / "cases.txt", CASES)
    server = Server(folder)

    def on_running_server(*arguments):
        before = cpu_so_far(server.process)
        client = measure(folder, *arguments, server.flag).cpu
        return client + cpu_so_far(server.process) - before

    def on_new_server(*arguments):
        return measure(folder, *arguments, serve=True).cpu

    judge = ("judge", cases, "--format=jsonl")
    submit = ("submit", cases, "--wait", "--format=jsonl")
    paths = [("blizzard solve", ">= 45", lambda: measure(folder, "solve", cases).cpu),
             ("blizzard judge --server", ">= 30", lambda: on_running_server(*judge)),
             ("  with the server's start and stop", "", lambda: on_new_server(*judge)),
             ("blizzard submit --wait", ">= 22", lambda: on_running_server(*submit)),
             ("  with the server's start and stop", "", lambda: on_new_server(*submit))]
    baseline, times = [], [[] for _ in paths]
    try:
        for _ in range(ROUNDS):
            with open(cases) as text:
                baseline.append(measure(folder, program="plain_solver", stdin=text).cpu)
            expected = list(map(int, (folder / "out").read_text().split()))
            for (*_, run), taken in [*zip(paths, times)] * 3:
                taken.append(run())
                lines = json_lines((folder / "out").read_text())
                assert expected == [line["score"] if isinstance(line, dict) else line
                                    for line in lines]
    finally:
        server.stop()
    for (name, target, _), taken in zip(paths, times):
        cpu = statistics.median(taken)
        row(name, statistics.median(baseline) / cpu, target, f"{cpu / CASES * 1e6:.1f} us a case")


def write_small_files(path, count):
    path.mkdir()
    for i in range(count):
        (path / f"{i}.in").write_text(SAMPLE)
        (path / f"{i}.ans").write_text("20\n")
    return path


def show_growth(folder):
    for name, make, count in (("one file", write_cases, CASES),
                              ("small files", write_small_files, 10_000)):
        inputs = [make(folder / f"{name} {size}", size) for size in (count, 10 * count)]
        # New files are slow to read until their contents and first access times are on the disk.
        for path in inputs:
            measure(folder, "judge", path)
        os.sync()
        for command in (["judge"], ["submit", "--wait"]):
            few, many = zip(*([measure(folder, *command, path, serve=True) for path in inputs]
                              for _ in range(5)))
            row(f"Time for {10 * count:,} to {count:,}, {name}, {command[0]}",
                statistics.median(each.wall for each in many)
                / statistics.median(each.wall for each in few), "<= 11")
            row("  peak MiB of client or server", max(each.mib for each in many), "<= 256")


def show_latency(folder):
    # Imported late: a child's peak memory starts at that of the process that forks it.
    generate_stubs(folder)
    sys.path.append(str(folder))
    import grpc
    from blizzard.v1 import judge_service_pb2

    largest = write_cases(folder / "one.txt", 1).read_text()
    request = judge_service_pb2.JudgeRequest(cases=[{"text": largest}]).SerializeToString()
    # Many spells take far longer to judge than to send, so the queue outlasts the upload.
    lines = largest.splitlines(keepends=True)
    slow_case = "".join(["49 1000\n", *lines[2:51], *lines[51:] * 10])
    (folder / "slow.txt").write_text(slow_case * 40_000)
    server = Server(folder, "--metrics-listen=127.0.0.1:0")
    try:
        with grpc.insecure_channel(server.address) as channel:
            judge = channel.unary_unary("/blizzard.v1.JudgeService/Judge")

            def sample(count):
                times = []
                for _ in range(count):
                    time.sleep(0.001)
                    began = time.perf_counter()
                    judge(request)
                    times.append((time.perf_counter() - began) * 1e6)
                return times

            idle = statistics.median(sample(1000))
            server.run("submit", folder / "slow.txt")
            busy = []
            while (more := sample(50)) and server.metrics()["blizzard_queue_chunks"] > 2:
                busy += more
    finally:
        server.stop()
    slow = statistics.quantiles(busy, n=100)[98]
    row("One Judge under load, 99th percentile to idle median", slow / idle, "<= 10",
        f"{slow:.0f} us to {idle:.0f}, of {len(busy):,} calls")


def main():
    show_machine()
    parts = sys.argv[1:] or ["engine", "programs", "growth", "latency"]
    if "engine" in parts:
        show_engine()
    with tempfile.TemporaryDirectory() as name:
        for show in (show_programs, show_growth, show_latency):
            if show.__name__.removeprefix("show_") in parts:
                show(Path(name))


if __name__ == "__main__":
    main()
