"""Checks that every C++ file compiles by itself, which a build in groups does not show.

Usage: check_compilation.py FOLDER [PREFIX...], where FOLDER was configured with
-DCMAKE_UNITY_BUILD=OFF. Files whose path starts with a PREFIX are left out.

Most of the time would go to a few large headers, so those are precompiled. A file gets only
headers that it includes anyway, so they cannot hide a missing #include.
"""

import functools
import json
import os
import re
import shlex
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

STATUS, CASE, GTEST = "absl/status/statusor.h", "blizzard/v1/case.pb.h", "gtest/gtest.h"

# A file gets the first of these that it includes all of.
PRECOMPILED = [(GTEST, CASE, STATUS), (CASE, STATUS), (CASE,), (GTEST,), (STATUS,)]

LANGUAGE = ["-std=c++20", "-pthread"]


@functools.cache
def direct_includes(path: Path) -> list[str]:
    return re.findall(r'^#include [<"](.*)[>"]', path.read_text(encoding="utf-8"), re.M)


def all_includes(path: Path, folders: list[Path]) -> set[str]:
    """What the file includes, directly or through the headers in `folders`."""
    names: set[str] = set()
    waiting = [path]
    while waiting:
        new = set(direct_includes(waiting.pop())) - names
        names |= new
        waiting += [folder / name for name in new for folder in folders if (folder / name).exists()]
    return names


def run(command: list[str]) -> str:
    """Returns the errors."""
    done = subprocess.run(command, capture_output=True, text=True)
    return (done.stderr or "the compiler failed\n") if done.returncode else ""


def check(folder: Path, left_out: tuple[str, ...], scratch: Path) -> str:
    generated = folder / "proto"
    headers = {names: scratch / f"{number}.h" for number, names in enumerate(PRECOMPILED)}
    precompile, compile_alone = {}, []
    for entry in json.loads((folder / "compile_commands.json").read_text()):
        path = Path(entry["file"])
        if str(path).startswith((str(folder) + "/", *left_out)):
            continue
        compiler, *flags = shlex.split(entry["command"])
        paths = [flag for before, flag in zip(["", *flags], flags)
                 if flag.startswith(("-I", "-D", "-isystem")) or before == "-isystem"]
        command = [compiler, *LANGUAGE, *paths, "-fsyntax-only", str(path)]
        included = all_includes(path, [generated, *(Path(f[2:]) for f in paths if f[:2] == "-I")])
        if names := next((each for each in PRECOMPILED if included.issuperset(each)), None):
            header = headers[names]
            header.write_text("".join(f"#include <{name}>\n" for name in names))
            precompile[names] = [compiler, *LANGUAGE, "-isystem", str(generated), "-xc++-header",
                                 str(header)]
            command += ["-include", str(header)]
        compile_alone.append(command)
    if not compile_alone:
        return f"{folder} lists no file to check\n"
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        return "".join(pool.map(run, precompile.values())) or "".join(pool.map(run, compile_alone))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        errors = check(Path(sys.argv[1]).resolve(), tuple(sys.argv[2:]), Path(temporary))
    sys.exit(errors or 0)
