"""Real signals to a real worker's compilers and programs, and workers whose tools differ."""

import contextlib
import os
import shutil
import signal
import tempfile
from pathlib import Path

import pytest

from api import Api
from programs import SAMPLE, empty_board, wait_until, write

GRADED = 3
START = "#include <stdio.h>\n#include <unistd.h>\n"
SLOW_TO_LINK = START + 'int a[12000000] = {1};\nint main() { printf("%d", 19 + a[0]); }'
SLOW_TO_COMPILE = (START + "#define T(x) x x x x x x x x x x\nvolatile int n;\n"
                   'int main() { T(T(T(T(n++;)))) puts("20"); }')
SLOW_TO_RUN = START + 'int main() { usleep(400000); puts("20"); }'


def descendants(pid):
    """Each one's id and name."""
    with contextlib.suppress(OSError):
        for task in Path(f"/proc/{pid}/task").iterdir():
            for child in (task / "children").read_text().split():
                with contextlib.suppress(OSError):
                    yield int(child), Path(f"/proc/{child}/comm").read_text().strip()
                yield from descendants(child)


@pytest.mark.parametrize("victim, sent, source", [
    ("ld", signal.SIGKILL, SLOW_TO_LINK), ("cc1", signal.SIGTERM, SLOW_TO_COMPILE),
    (".program", signal.SIGTERM, SLOW_TO_RUN), (".program", signal.SIGKILL, SLOW_TO_RUN)],
    ids=["ld", "cc1", "program-term", "program-kill"])
def test_a_kill_from_outside_is_never_a_verdict(server, start_worker, victim, sent, source):
    api = Api(server)
    api.put(settings={"cpu_seconds": 20})
    worker = start_worker(server.flag, languages="c")
    submission = api.hand_in("kim", source, name="a.c")
    killed = set()

    def kill_until_it_is_noticed():
        for pid, name in descendants(worker.process.pid):
            if name == victim:
                with contextlib.suppress(ProcessLookupError):
                    os.kill(pid, sent)
                    killed.add(pid)
        now = api.now(submission)
        return "keeps killing" in now.note or now.state == GRADED

    wait_until(kill_until_it_is_noticed)
    assert killed and api.graded(submission).points == 1
    assert list(server.batches()) == ["w/kim"]


def test_a_compiler_error_that_speaks_of_a_kill_is_the_programs_own(server, start_worker):
    api = Api(server)
    api.put()
    start_worker(server.flag, languages="c")
    graded = api.graded(api.hand_in("kim", "#error signal: killed", name="a.c"))
    assert (graded.state, graded.points, graded.disturbed) == (GRADED, 0, False)


@pytest.fixture
def stricter_compiler():
    """The options of a worker whose gcc refuses an implicit declaration."""
    with tempfile.TemporaryDirectory(dir="/var/tmp") as name:
        write(Path(name), {"bin/gcc": '#!/bin/sh\nfor word; do shift; test "$word" = -w || '
                                      f'set -- "$@" "$word"; done\nexec {shutil.which("gcc")} '
                                      '-Werror=implicit-function-declaration "$@"'})
        for path in (name, f"{name}/bin/gcc"):
            os.chmod(path, 0o755)
        yield {"languages": "c", "env": {"PATH": f"{name}/bin:{os.environ['PATH']}"}}


@pytest.mark.plain_only
def test_a_stricter_worker_takes_no_mark_and_the_staff_see_that_it_differs(
        start_server, start_worker, stricter_compiler, database):
    server = start_server("--db", database)
    api = Api(server)
    tests = [empty_board(spells) for spells in (1, 2, 3)]
    api.put(*tests)
    usual = start_worker(server.flag, languages="c")
    kim = api.hand_in("kim", 'int main() { puts("0"); }', name="a.c")
    assert api.graded(kim).points == 3
    usual.stop()
    strict = start_worker(server.flag, **stricter_compiler)
    assert api.graded(api.hand_in("lee", SLOW_TO_RUN, name="a.c")).points == 0
    assert server.run("gradebook", "w").stderr.count("the toolchains for c differ") == 2

    api.put(*tests, empty_board(4), SAMPLE)
    wait_until(lambda: "has compiled before" in api.now(kim).note)
    assert [(row["points"], row["max_points"]) for row in server.rows(code=3).values()][0] == (3, 3)
    strict.stop()
    start_worker(server.flag, languages="c")
    assert server.rows("w", "--wait")["kim"]["points"] == 4
