"""Checks that every C++ file compiles by itself, which a build in groups does not show.

Usage: check_compilation.py FOLDER, where FOLDER was configured with -DCMAKE_UNITY_BUILD=OFF.

Most of the time would go to headers, so files that share some get them precompiled. A file gets
only headers that it includes anyway, so they cannot hide a missing #include. Of the project's
headers, x.cc gets only those that x.h includes, so that x.h too is compiled with no help.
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

# A header that protoc makes takes about this many times as long to read as another.
GENERATED_COST = 20


@dataclass(frozen=True)
class Source:
    path: Path
    flags: tuple[str, ...]
    headers: frozenset[str]  # Those that may be precompiled for it.


@functools.cache
def direct_includes(path: Path) -> list[str]:
    names = re.findall(r'^#include [<"](.*)[>"]', path.read_text(encoding="utf-8"), re.M)
    # Generated code also includes parts of protobuf that cannot stand by themselves.
    return [name for name in names if name.endswith(".pb.h") or not path.name.endswith(".pb.h")]


def all_includes(path: Path, folders: list[Path]) -> tuple[set[str], set[str]]:
    """What it includes at any depth: the project's headers, and outside or generated ones."""
    own: set[str] = set()
    outside: set[str] = set()
    waiting = [path]
    while waiting:
        for name in set(direct_includes(waiting.pop())) - own - outside:
            found = [folder / name for folder in folders if (folder / name).exists()]
            waiting += found
            (own if found and not name.endswith(".pb.h") else outside).add(name)
    return own, outside


def read_source(path: Path, command: str) -> Source:
    words = shlex.split(command)
    flags = tuple(word for before, word in zip(words, words[1:])
                  if word.startswith(("-I", "-D", "-isystem")) or before == "-isystem")
    folders = [Path(flag[2:]) for flag in flags if flag.startswith("-I")]
    folders += [Path(flag) for flag in flags if Path(flag, "blizzard").is_dir()]  # protoc's output.
    own, outside = all_includes(path, folders)
    if path.with_suffix(".h").exists():
        own, _ = all_includes(path.with_suffix(".h"), folders)
    return Source(path, flags, frozenset(outside | {name for name in own if name.endswith(".h")}))


def common_headers(sources: list[Source]) -> frozenset[str]:
    return frozenset.intersection(*(source.headers for source in sources))


def saving(sharers: list[Source], known: frozenset[str]) -> int:
    """Roughly what it saves to precompile what else these have in common."""
    return (len(sharers) - 1) * sum(GENERATED_COST if name.endswith(".pb.h") else 1
                                    for name in common_headers(sharers) - known)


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
        includers: dict[str, list[Source]] = collections.defaultdict(list)
        for source in sources:
            for name in sorted(source.headers - known):
                includers[name].append(source)
        choices = [each for each in includers.values() if len(each) > 1]
        if not choices:
            self.jobs += [self.pool.submit(run, [*use_known, *source.flags, "-fsyntax-only",
                                                 str(source.path)]) for source in sources]
            return
        sharers = max(choices, key=lambda each: saving(each, known))
        self.check([source for source in sources if source not in sharers], known, use_known)
        shared = common_headers(sharers)
        header = self.scratch / f"{len(self.jobs)}.h"
        header.write_text("".join(f"#include <{each}>\n" for each in sorted(shared - known)))
        flags = [flag for flag in sharers[0].flags
                 if not flag.startswith("-D") or all(flag in each.flags for each in sharers)]
        self.jobs.append(self.pool.submit(run, [
            *use_known, *flags, "-fpch-instantiate-templates", "-xc++-header", str(header),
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
