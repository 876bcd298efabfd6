"""Compares a class on 100 MB of tests, through a server and a worker, with a bare loop."""

import contextlib
import random
import shlex
import statistics
import subprocess
import tempfile
from pathlib import Path

from batch_bench import peak_mib
from class_bench import running
from cpu_time import cpu_seconds
from grade_bench import BARE, SYSTEM_TOOLS
from problems import SUMS_IN_C, SUMS_RIGHT, sums_test
from programs import Server, Worker, write

# How many numbers each test has. The largest has 19 MB of input and 30 MB of answer.
TESTS = [10] * 4 + [10_000] * 6 + [200_000] * 10 + [1_900_000]
PROGRAMS = {
    ".c": SUMS_IN_C,
    ".cpp": "#include <iostream>\nint main() {\n  std::ios::sync_with_stdio(false);\n"
            "  std::cin.tie(nullptr);\n  for (long long total = 0, next; std::cin >> next;)\n"
            "    std::cout << (total += next) << '\\n';\n}\n",
    ".py": SUMS_RIGHT}
CLASS = [".cpp"] * 10 + [".c"] * 5 + [".py"] * 5
ROUNDS = 3


def write_problem(folder):
    numbers = random.Random(1)
    for i, count in enumerate(TESTS):
        write(folder / "tests", sums_test(i, numbers.choices(range(10**9), k=count)))
    for i, suffix in enumerate(CLASS):
        comment = "#" if suffix == ".py" else "//"
        for copy in ("class", "bare"):
            write(folder / copy, {f"s{i}/{BARE[suffix][0]}": f"{PROGRAMS[suffix]}{comment} {i}\n"})
    return sum(path.stat().st_size for path in (folder / "tests").iterdir())


def serve(folder, turn, peaks):
    """All of it counts: starting both, sending and storing the tests, and fetching them."""
    with contextlib.ExitStack() as stack:
        server = stack.enter_context(running(Server(folder, f"--db={turn}.db")))
        worker = stack.enter_context(running(
            Worker(folder, server.flag, "--languages=c,cpp,python", env=SYSTEM_TOOLS)))
        server.run("grade", "class", "--tests=tests", "--rules=answers", "--id=w", "--remote",
                   "--time-limit=20", cwd=folder)
        assert [row["passed"] for row in server.rows().values()] == [len(TESTS)] * len(CLASS)
        peaks.append((peak_mib(server), peak_mib(worker)))


def bare_loop(folder):
    for source in sorted(folder.glob("bare/*/main.*")):
        _, build, run = BARE[source.suffix]
        there = {"cwd": source.parent, "env": SYSTEM_TOOLS, "check": True}
        subprocess.run(shlex.split(build), **there)
        for test in folder.glob("tests/*.in"):
            with open(test) as given, open(folder / "printed", "w") as printed:
                subprocess.run(shlex.split(run), stdin=given, stdout=printed, **there)
            subprocess.run(["cmp", folder / "printed", test.with_suffix(".ans")], **there)


def main():
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        size = write_problem(folder)
        peaks = []
        rounds = [(cpu_seconds(lambda: serve(folder, turn, peaks)),
                   cpu_seconds(lambda: bare_loop(folder))) for turn in range(ROUNDS)]
    ours, theirs = map(statistics.median, zip(*rounds))
    ratio = statistics.median(one / other for one, other in rounds)
    print(f"\n{len(CLASS)} students on {size / 1e6:.0f} MB of tests")
    print(f"CPU seconds: {ours:.1f} against {theirs:.1f} in a bare loop, a ratio of {ratio:.2f}"
          "  (target <= 1.1)")
    print("Peak MiB: server {:.0f}, worker {:.0f}  (target < 150)".format(*map(max, zip(*peaks))))


if __name__ == "__main__":
    main()
