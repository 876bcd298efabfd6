"""Shows what judging adds to starting a program, on the built client."""

import os
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

from cpu_time import cpu_seconds
from programs import DATA, SAMPLE, blizzard
from solutions import bubblewrap_works

CASES = 500
ROUNDS = 7


def seconds(work):
    began = time.perf_counter()
    work()
    return time.perf_counter() - began


def spawn_bare(folder):
    """As little as a run can cost: start it on a file, and wait."""
    actions = [(os.POSIX_SPAWN_OPEN, 0, folder / "1.in", os.O_RDONLY, 0),
               (os.POSIX_SPAWN_OPEN, 1, os.devnull, os.O_WRONLY, 0)]
    for _ in range(CASES):
        child = os.posix_spawn(folder / "solution", ["solution"], {}, file_actions=actions)
        assert os.waitpid(child, 0)[1] == 0


def judge(folder, *arguments):
    """The CPU seconds for CASES cases. A run of one case stands for start-up and the build."""
    def run(count):
        done = blizzard("judge", f"{count}.in", *arguments, cwd=folder)
        assert f": {count} accepted" in done.stdout
    return cpu_seconds(lambda: run(CASES + 1)) - cpu_seconds(lambda: run(1))


def main():
    source = DATA / "programs" / "c-right.c"
    rows = {"--run": ["--run=./solution", "--jobs=1"],
            "--run, through the shell": ["--run=./solution;", "--jobs=1"],
            "--source --no-sandbox": ["--source", source, "--jobs=1", "--no-sandbox"]}
    if bubblewrap_works():
        rows["--source"] = ["--source", source, "--jobs=1", "--sandbox"]
    times = {name: [] for name in ["bare spawn", *rows]}
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        subprocess.run(["gcc", "-O2", "-w", "-o", folder / "solution", source], check=True)
        for count in (1, CASES + 1):
            (folder / f"{count}.in").write_text(SAMPLE * count)
        for _ in range(ROUNDS):
            times["bare spawn"].append(cpu_seconds(lambda: spawn_bare(folder)))
            for row, arguments in rows.items():
                times[row].append(judge(folder, *arguments))
    medians = {row: statistics.median(taken) / CASES * 1000 for row, taken in times.items()}
    bare = medians["bare spawn"]
    print(f"\n{'Running a C solution':<28}{'CPU ms':>10}{'ms over bare':>18}{'ratio':>18}")
    for row, ms in medians.items():
        print(f"{row:<28}{ms:>10.2f}{ms - bare:>18.2f}{ms / bare:>18.2f}")


if __name__ == "__main__":
    main()
