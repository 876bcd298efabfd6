"""Neither another student's program nor the machine's load may cost a student a mark."""

import contextlib
import os
import subprocess
import sys

import pytest

from programs import blizzard, write
from solutions import CASE, attempt, both_ways, grade, needs_sandbox, outcomes

either_way = pytest.mark.parametrize(
    "sandbox", [["--no-sandbox"], pytest.param([], marks=needs_sandbox)], ids=["open", "sandboxed"])


def with_array(ints):
    """A right program that is four times as many bytes once built."""
    return f'#include <stdio.h>\nint a[{ints}] = {{1}};\nint main() {{ printf("%d", 19 + a[0]); }}'


@either_way
def test_large_programs_leave_room_for_the_next(small_disk, tmp_path, sandbox):
    sizes = {"a": 30_000_000, "b": 1, "c": 11_000_000, "d": 11_000_000, "e": 11_000_000, "f": 1}
    write(tmp_path, {f"{name}.c": with_array(ints) for name, ints in sizes.items()})
    rows = grade(tmp_path, "--jobs=4", *sandbox, env={"TMPDIR": str(small_disk(128))})
    assert "the program is too large: over 64 MiB" in rows.pop("a")["first_failure"]["detail"]
    assert outcomes(rows) == dict.fromkeys("bcdef", "accepted")


@either_way
def test_a_disk_too_small_for_one_build_is_no_mark(small_disk, tmp_path, sandbox):
    write(tmp_path, {"a.c": with_array(5_000_000)})
    done = blizzard("grade", tmp_path, "--tests", CASE, *sandbox, code=3,
                    env={"TMPDIR": str(small_disk(12))})
    assert "TMPDIR can name another folder" in done.stderr and "compile_error" not in done.stdout


@needs_sandbox
def test_a_compilers_words_cannot_stop_the_class(small_disk, tmp_path):
    write(tmp_path, {"a.c": "#error No space left on device", "b.c": with_array(1)})
    rows = grade(tmp_path, env={"TMPDIR": str(small_disk(128))})
    assert outcomes(rows) == {"a": "compile_error", "b": "accepted"}


def test_a_run_that_is_killed_from_outside_is_made_once_more(tmp_path):
    once = attempt("--run=test -e killed || { touch killed; kill -9 $$; }; echo 20", cwd=tmp_path)
    assert once["verdict"] == "accepted"


def test_the_limit_on_a_program_can_be_set(tmp_path):
    source = write(tmp_path, {"a.c": with_array(500_000)}) / "a.c"
    assert attempt("--source", source, "--program-limit=3")["verdict"] == "accepted"
    assert attempt("--source", source, "--program-limit=1", code=1)["verdict"] == "compile_error"


@contextlib.contextmanager
def crowded_core(busy):
    """Gives the options that put a process on one core with that many busy ones."""
    core = {min(os.sched_getaffinity(0))}
    options = {"preexec_fn": lambda: os.sched_setaffinity(0, core)}
    # A session each, or the kernel may share the core between sessions and not between processes.
    loop = ["sh", "-c", "while :; do :; done"]
    loops = [subprocess.Popen(loop, start_new_session=True, **options) for _ in range(busy)]
    try:
        yield options
    finally:
        for loop in loops:
            loop.kill()
            loop.wait()


@pytest.mark.plain_only
@both_ways
def test_waiting_for_a_core_is_not_the_programs_time(tmp_path, sandbox):
    write(tmp_path, {"a.py": "import time\nwhile time.process_time() < 0.3: pass\nprint(20)"})
    with crowded_core(4) as options:
        limit = ["--wall-limit=0.8", *sandbox]
        busy = attempt("--run", f"{sys.executable} {tmp_path / 'a.py'}", *limit, **options)
        asleep = attempt("--run=sleep 100", *limit, code=1, **options)
    assert (busy["verdict"], asleep["verdict"]) == ("accepted", "time_limit")
