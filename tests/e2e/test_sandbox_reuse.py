"""A sandbox serves run after run of one program, and yet each run finds nothing of the last."""

import pytest

from programs import DATA, SAMPLE, SANITIZED, empty_board, results, write
from solutions import earlier_builds, grade, needs_sandbox

pytestmark = needs_sandbox

# It prints what `look` finds, and then does `leave`.
PROGRAM = """#define _GNU_SOURCE
#include <fcntl.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <time.h>
#include <unistd.h>
#include <utime.h>
struct stat s;
struct rlimit limit;
struct sockaddr_un name = {AF_UNIX, "\\0note"};
int has(const char *path, const char *words) {
  char text[9999] = "";
  read(open(path, O_RDONLY), text, sizeof text - 1);
  return strstr(text, words) != 0;
}
int send_through_itself(void) {
  int listener = socket(AF_UNIX, SOCK_STREAM, 0), caller = socket(AF_UNIX, SOCK_STREAM, 0);
  bind(listener, &name, sizeof name), listen(listener, 9), connect(caller, &name, sizeof name);
  struct { struct cmsghdr head; int file; } attached = {{20, SOL_SOCKET, SCM_RIGHTS}, listener};
  struct iovec bytes = {"x", 1};
  return sendmsg(caller, &(struct msghdr){0, 0, &bytes, 1, &attached, sizeof attached}, 0) == 1;
}
int main() {
  int n, m;
  scanf("%d %d", &n, &m);
  printf("%d", (int)(LOOK));
  fflush(stdout);
  return !(LEAVE);
}
"""

TRACES = {
    "file": ('access("note", F_OK) == 0', 'creat("note", 0600) > 0'),
    "folder": ('access("/dev/shm/a", F_OK) == 0', 'mkdir("/dev/shm/a", 0) == 0'),
    "mode": ('stat("/tmp", &s) || s.st_mode % 8 == 1', 'chmod("/tmp", 0701) == 0'),
    "time": ('stat("/dev/shm", &s) || s.st_atime == 7',
             'utime("/dev/shm", &(struct utimbuf){7, 7}) == 0'),
    "terminals": ('stat("/dev/pts/ptmx", &s) || s.st_mtime == 7',
                  'utime("/dev/pts/ptmx", &(struct utimbuf){7, 7}) == 0'),
    "setting": ('has("/proc/sys/kernel/shmmni", "777")',
                'write(open("/proc/sys/kernel/shmmni", O_WRONLY), "777", 3)'),
    "proc": ('stat("/proc/1", &s) || s.st_mtime == 7',
             'utime("/proc/1", &(struct utimbuf){7, 7}) <= 0'),
    "socket": ('has("/proc/net/unix", "note")', "send_through_itself()"),
    "process": ("kill(-1, 0) == 0", "fork() > 0 || (setsid(), sleep(60))"),
    "limit": ("getrlimit(RLIMIT_MSGQUEUE, &limit) || limit.rlim_max == 7",
              "prlimit(1, RLIMIT_MSGQUEUE, &(struct rlimit){7, 7}, 0) == 0"),
    "priority": ("getpriority(PRIO_PROCESS, 0) == 19", "setpriority(PRIO_PROCESS, 1, 19) == 0"),
    "policy": ("sched_getscheduler(0) == SCHED_BATCH",
               "sched_setscheduler(1, SCHED_BATCH, &(struct sched_param){0}) == 0"),
    "signal": ('!has("/proc/1/status", "ShdPnd:\\t00000000")', "kill(1, SIGRTMAX) == 0"),
}


def program(look, leave="1"):
    return PROGRAM.replace("LOOK", look).replace("LEAVE", leave)


def judge(folder, source, cases, *arguments):
    write(folder, {"a.c": source, "all.in": cases})
    return results("judge", "all.in", "--source=a.c", "--sandbox", "--jobs=1", *arguments,
                   cwd=folder, code=None)


def test_a_clean_run_is_followed_by_a_new_process_in_the_same_sandbox(tmp_path):
    ids = [case["claimed"] for case in judge(tmp_path, program("getpid()"), SAMPLE * 300)]
    assert ids[:2] == [2, 3] and len(set(ids)) == 300


@pytest.mark.parametrize("trace", TRACES)
def test_a_run_finds_nothing_that_the_last_has_left(tmp_path, trace):
    """A program that cannot leave its trace crashes, except in /proc, which is read-only."""
    cases = judge(tmp_path, program(*TRACES[trace]), empty_board(1) * 4)
    assert [case["verdict"] for case in cases] == ["accepted"] * 4


def test_the_kernel_still_prefers_a_sandboxed_program_when_memory_runs_out(tmp_path):
    [case] = judge(tmp_path, program('has("/proc/self/oom_score_adj", "1000")'), SAMPLE)
    assert case["claimed"] == 1


def test_students_never_share_a_sandbox(tmp_path):
    says_its_id = '(fprintf(stderr, "%d", getpid()), 0)'
    write(tmp_path, {**{f"class/{i}.c": f"{program(says_its_id)}// {i}" for i in range(3)},
                     **{f"t/{i}.in": empty_board(i) for i in range(1, 4)}})
    for row in grade(tmp_path / "class", "--jobs=1", tests=tmp_path / "t").values():
        assert [case["run"]["standard_error"] for case in row["cases"]] == ["2", "3", "4"]


def test_a_runs_time_and_memory_are_its_own(tmp_path):
    heavy = ("m == 2 ? ({ memset(malloc(200 << 20), m, 200 << 20); "
             "while (clock() < CLOCKS_PER_SEC / 2); 1; }) : "
             'm == 3 ? fprintf(stderr, "%*d", 9 << 20, 0) : 1')
    source = '#pragma GCC optimize("O0")\n' + program("getpid()", heavy)
    cases = judge(tmp_path, source, "".join(map(empty_board, [1, 2, 1, 3, 1])), "--time-limit=30")
    assert [case["claimed"] for case in cases[:3]] == [2, 3, 4]
    runs = [case["run"] for case in cases]
    assert runs[1]["cpu_seconds"] >= 0.5 and runs[1]["peak_memory_kib"] > 200 << 10
    # A new process begins as a copy of the supervisor, and the kernel counts that in its peak.
    # A sanitized supervisor is large, and grows because it holds on to freed memory.
    most_kib = 100 << 10 if SANITIZED else 2 * runs[0]["peak_memory_kib"]
    for light in runs[2::2]:
        assert light["cpu_seconds"] < 0.25 and light["peak_memory_kib"] < most_kib


@pytest.mark.plain_only
def test_the_precompiled_header_changes_no_program_and_no_message(tmp_path):
    """Each program prints a hash of its own file, so its row is equal only for the same build."""
    head = "#include <bits/stdc++.h>\n"
    body = """signed main() {
      std::ifstream own("/proc/self/exe");
      std::cout << std::hash<std::string>()({std::istreambuf_iterator(own), {}}) % 99999 + 99; }"""
    students = {
        "a.cpp": head + body, "b.cpp": head + head + body,
        "c.cpp": "#define _GLIBCXX_DEBUG\n" + head + "__gnu_debug::vector<int> v(1);" + body,
        "d.cpp": '#pragma GCC optimize("O0")\n' + head + body,
        "e.cpp": "#define int long long\n" + head + body, "f.cpp": head + "int x = std::sort();",
        "g.cpp": "// No bits/stdc++.h here.\nstd::vector<int> v;\nint main() {}"}
    write(tmp_path, {**{f"class/{name}": text for name, text in students.items()},
                     "class/0.cpp": head + (DATA / "programs/cpp-right.cpp").read_text(),
                     **earlier_builds(3), "1.in": SAMPLE})

    def outcome(case):
        return case["verdict"], case.get("claimed"), case["run"].get("standard_error")

    rows = grade(tmp_path / "class", "--jobs=1", tests=tmp_path / "1.in")
    assert [name for name in rows if rows[name]["cases"][0]["verdict"] == "compile_error"] == [
        "e", "f", "g"]
    for name in students:
        [alone] = results("judge", "1.in", "--sandbox", "--source", f"class/{name}", cwd=tmp_path,
                          code=1)
        assert outcome(rows[name[0]]["cases"][0]) == outcome(alone), name


@pytest.mark.plain_only
def test_gcc_uses_the_precompiled_header_from_the_fifth_program_on(tmp_path):
    """With -H, GCC marks a precompiled header that it uses with "!"."""
    write(tmp_path, {**{f"class/{i}.cpp": f"#include <bits/stdc++.h>\nint main() {{ return {i}; }}"
                        for i in range(3)}, **earlier_builds(3),
                     "bin/g++": f'#!/bin/sh\n/usr/bin/g++ -H "$@" 2>>{tmp_path}/log'})
    (tmp_path / "bin/g++").chmod(0o755)
    grade(tmp_path / "class", "--jobs=1", "--no-sandbox",
          f"--build-command=cpp={tmp_path}/bin/g++ -o {{program}} {{sources}}")
    assert (tmp_path / "log").read_text().count("! /") == 2
