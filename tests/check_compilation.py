"""Checks that every C++ file compiles by itself, which a build in groups does not show.

Usage: check_compilation.py FOLDER, where FOLDER was configured with -DCMAKE_UNITY_BUILD=OFF.

Most of the time would go to other people's headers, so files that share some get them precompiled.
A file gets only headers that it includes anyway, so they cannot hide a missing #include.
"""

import collections
import functools
import json
import os
import re
import shlex
import subprocess
import sys
import tempfile
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

# GCC would instantiate a precompiled header's templates again for each file.
COMPILER = ["clang++-22", "-std=c++20", "-w"]

# Fewer files than this do not repay a precompiled header.
LEAST_SHARERS = 3


@dataclass(frozen=True)
class Source:
    path: Path
    flags: tuple[str, ...]
    outside_headers: frozenset[str]


@functools.cache
def direct_includes(path: Path) -> list[str]:
    return re.findall(r'^#include [<"](.*)[>"]', path.read_text(encoding="utf-8"), re.M)


def read_source(path: Path, command: str) -> Source:
    words = shlex.split(command)
    flags = tuple(word for before, word in zip(words, words[1:])
                  if word.startswith(("-I", "-D", "-isystem")) or before == "-isystem")
    folders = [Path(flag[2:]) for flag in flags if flag.startswith("-I")]
    seen: set[str] = set()
    outside = set()
    waiting = [path]
    while waiting:
        for name in set(direct_includes(waiting.pop())) - seen:
            seen.add(name)
            own = [folder / name for folder in folders if (folder / name).exists()]
            waiting += own
            if not own:
                outside.add(name)
    return Source(path, flags, frozenset(outside))


def run(arguments: list[str]) -> str:
    """Returns the compiler's errors."""
    done = subprocess.run([*COMPILER, *arguments], capture_output=True, text=True)
    return (done.stderr or "the compiler failed\n") if done.returncode else ""


class Checker:
    def __init__(self, scratch: Path, pool: ThreadPoolExecutor) -> None:
        self.scratch, self.pool = scratch, pool
        self.jobs: list[Future[str]] = []

    def check(self, sources: list[Source], known: frozenset[str], use_known: list[str]) -> None:
        """Every source includes the `known` headers, which the flags `use_known` load."""
        counts = collections.Counter(name for source in sources
                                     for name in sorted(source.outside_headers - known)
                                     if "/" in name)
        name, count = max(counts.items(), key=lambda item: item[1], default=("", 0))
        if count < LEAST_SHARERS:
            self.jobs += [self.pool.submit(run, [*use_known, *source.flags, "-fsyntax-only",
                                                 str(source.path)]) for source in sources]
            return
        sharers = [source for source in sources if name in source.outside_headers]
        self.check([source for source in sources if source not in sharers], known, use_known)
        shared = frozenset.intersection(*(source.outside_headers for source in sharers))
        header = self.scratch / f"{len(self.jobs)}.h"
        header.write_text("".join(f"#include <{each}>\n" for each in sorted(shared - known)))
        paths = [flag for flag in sharers[0].flags if not flag.startswith("-D")]
        self.jobs.append(self.pool.submit(run, [
            *use_known, *paths, "-fpch-instantiate-templates", "-xc++-header", str(header),
            "-o", f"{header}.pch"]))
        if not self.jobs[-1].result():
            self.check(sharers, shared, ["-include-pch", f"{header}.pch"])


def main(folder: Path) -> str:
    sources = [read_source(Path(entry["file"]), entry["command"])
               for entry in json.loads((folder / "compile_commands.json").read_text())
               if not entry["file"].startswith(f"{folder}/")]
    if not sources:
        return f"{folder} lists no file to check\n"
    with tempfile.TemporaryDirectory() as scratch, \
            ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        checker = Checker(Path(scratch), pool)
        checker.check(sources, frozenset(), [])
        return "".join(job.result() for job in checker.jobs)


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1]).resolve()) or 0)
