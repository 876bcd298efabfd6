"""What the tests of running solutions share."""

import functools
import os
import subprocess
from pathlib import Path

import pytest

from programs import DATA, results

PROGRAMS = DATA / "programs"
CASE = DATA / "messy" / "clean.in"  # Worth 20.


def attempt(*arguments, **options):
    """Judges a solution on CASE, and returns the result."""
    [result] = results("judge", CASE, *arguments, **options)
    return result


def grade(folder, *arguments, tests=CASE, **options):
    """Returns each student's row, by name."""
    rows = results("grade", folder, "--tests", tests, *arguments, **options)
    return {row["student"]: row for row in rows}


def outcomes(rows):
    return {name: row["first_failure"]["verdict"] if row["first_failure"] else "accepted"
            for name, row in rows.items()}


def processes_with(word):
    """The ids of the live processes that have the word as an argument."""
    found = []
    for name in filter(str.isdigit, os.listdir("/proc")):
        try:
            if word.encode() in Path("/proc", name, "cmdline").read_bytes().split(b"\0"):
                found.append(int(name))
        except OSError:  # It has just ended.
            pass
    return found


@functools.cache
def bubblewrap_works():
    """Asks bubblewrap itself, so that a fault of the client cannot make a test skip."""
    user = {"user": 65534, "group": 65534, "extra_groups": []} if os.getuid() == 0 else {}
    return subprocess.run(["bwrap", "--unshare-all", "--unshare-user", "--disable-userns",
                           "--ro-bind", "/", "/", "--proc", "/proc", "true"],
                          cwd="/", capture_output=True, **user).returncode == 0


needs_sandbox = pytest.mark.skipif(not bubblewrap_works(), reason="bubblewrap cannot run here")
both_ways = pytest.mark.parametrize(
    "sandbox", [["--no-sandbox"], pytest.param(["--sandbox"], marks=needs_sandbox)],
    ids=["open", "sandboxed"])


def earlier_builds(count):
    """Students whose quick builds count towards making the precompiled header."""
    return {f"class/0-{i}.cpp": f"// {i}: bits/stdc++.h\nint main() {{}}" for i in range(count)}
