"""No route leads round the sandbox's limits on memory and time, and no build holds up a worker."""

import pytest

from programs import write
from solutions import attempt, earlier_builds, grade, needs_sandbox, outcomes

pytestmark = needs_sandbox

HEADERS = "#define _GNU_SOURCE\n" + "".join(f"#include <{name}.h>\n" for name in (
    "fcntl signal stdio stdlib string sys/mman sys/shm sys/socket sys/wait time unistd".split()))
SHARED = "char *a = mmap(0, 1 << 20, 3, MAP_SHARED | %s, 0); memset(a, 1, 1 << 20);"

# Each holds a MiB more, though the process does not have it in its resident set.
ROUTES = {
    "memory file": ('int f = memfd_create("a", 0); if (write(f, block, 1 << 20) < 0) return 1;',
                    "runtime_error"),
    "System V": ("char *a = shmat(shmget(0, 1 << 20, 0600), 0, 0); memset(a, 1, 1 << 20); "
                 "shmdt(a);", "runtime_error"),
    "mapping": (SHARED % "MAP_ANONYMOUS, -1" + "madvise(a, 1 << 20, MADV_DONTNEED);",
                "memory_limit"),
    "part of a mapping": (SHARED % "MAP_ANONYMOUS, -1" + "munmap(a + 4096, (1 << 20) - 4096);",
                          "memory_limit"),
    "zero device": (SHARED % '0, open("/dev/zero", O_RDWR)' + "madvise(a, 1 << 20, MADV_DONTNEED);",
                    "runtime_error"),
    "deleted file": ('write(open(".", O_TMPFILE | O_RDWR, 0600), block, 1 << 20);', "memory_limit"),
    "socket": ("int e[2]; socketpair(AF_UNIX, SOCK_STREAM | SOCK_NONBLOCK, 0, e); "
               "write(e[0], block, 1 << 20);", "memory_limit"),
}


def judge(folder, body, *arguments):
    write(folder, {"a.c": f'{HEADERS}char block[1 << 20];\nint main() {{ {body} puts("20"); }}'})
    return attempt("--source", folder / "a.c", *arguments, code=None)["verdict"]


@pytest.mark.parametrize("route", ROUTES)
def test_memory_outside_the_process_counts_or_is_refused(tmp_path, route):
    step, verdict = ROUTES[route]
    body = f"for (int i = 0; i < 60; ++i) {{ {step} }} usleep(300000);"
    assert judge(tmp_path, body, "--memory-limit=48") == verdict


@pytest.mark.plain_only
@pytest.mark.parametrize("body", [
    "for (int i = 0; i < 24; ++i) { %s }" % (SHARED % "MAP_ANONYMOUS, -1"),
    "for (int i = 0; i < 200; ++i) { %s munmap(a, 1 << 20); }" % (SHARED % "MAP_ANONYMOUS, -1"),
    "munmap(mmap(0, 24 << 20, 3, MAP_SHARED | MAP_ANONYMOUS, -1, 0), 24 << 20);"
    'static char b[24 << 20]; %s read(open("/dev/zero", 0), b, sizeof b);'
    % (SHARED % "MAP_ANONYMOUS, -1"),
    'int f = open("a", O_CREAT | O_RDWR, 0600); ftruncate(f, 24 << 20);'
    "memset(mmap(0, 24 << 20, 3, MAP_SHARED, f, 0), 1, 24 << 20);"])
def test_shared_memory_counts_once_and_only_while_it_is_held(tmp_path, body):
    assert judge(tmp_path, body + "usleep(100000);", "--memory-limit=32") == "accepted"


@pytest.mark.parametrize("ignore", [
    "signal(SIGCHLD, SIG_IGN);",
    "sigaction(SIGCHLD, &(struct sigaction){.sa_flags = SA_NOCLDWAIT}, 0);"])
def test_the_time_of_children_counts_though_their_ends_are_ignored(tmp_path, ignore):
    body = ignore + """for (int i = 0; i < 300; ++i) {
        if (fork() == 0) { while (clock() < CLOCKS_PER_SEC / 300); _exit(0); }
        wait(0);
      }"""
    assert judge(tmp_path, body, "--time-limit=0.4", "--wall-limit=100") == "time_limit"


def test_a_handler_for_children_still_works():
    assert attempt("--sandbox", "--run=sleep 0.05 & wait; echo 20")["verdict"] == "accepted"


def test_a_compiler_cannot_be_made_to_wait(tmp_path):
    write(tmp_path, {f"{name}.c": f'#include "/dev/{name}"' for name in ("stdout", "ptmx", "tty")})
    assert set(outcomes(grade(tmp_path)).values()) == {"compile_error"}


@pytest.mark.plain_only
def test_a_compile_bomb_is_built_once_while_the_others_go_on(tmp_path):
    """The script notes each build, and the bomb's goes on only once the other program has run."""
    ran, log = tmp_path / "ran", tmp_path / "log"
    write(tmp_path, {
        **earlier_builds(3),
        "class/a.cpp": '#include <bits/stdc++.h>\nint main() { puts("20"); }',
        "class/b.cpp": '#include <bits/stdc++.h>\n#include "/dev/zero"',
        "class/c.cpp": f'#include <cstdio>\nint main() {{ fopen("{ran}", "w"); puts("20"); }}',
        "bin/g++": f"""#!/bin/sh
            case "$*" in *b.cpp*) echo b >>{log}; until test -e {ran}; do sleep 0.1; done;; esac
            exec /usr/bin/g++ "$@\""""})
    (tmp_path / "bin/g++").chmod(0o755)
    rows = grade(tmp_path / "class", "--jobs=2", "--no-sandbox",
                 f"--build-command=cpp={tmp_path}/bin/g++ -o {{program}} {{sources}}")
    assert outcomes(rows).items() >= {"a": "accepted", "b": "compile_error",
                                      "c": "accepted"}.items()
    assert log.read_text() == "b\n"
