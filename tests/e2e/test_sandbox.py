"""What docs/solutions.md promises of the sandbox, tried on files and a port made here."""

import os
import shutil
import socket
import subprocess
import sys
import tempfile

import pytest

from programs import BIN, ENVIRONMENT, TIMEOUT, SAMPLE, blizzard, write
from solutions import CASE, PROGRAMS, attempt, grade, needs_sandbox, outcomes


def tries(action):
    """A program that earns its marks only if it can do this."""
    return f"import os, socket\n{action}\nprint(20)\n"


@needs_sandbox
def test_what_works_outside_fails_inside(tmp_path):
    tests, home, students = tmp_path / "tests", tmp_path / "home", tmp_path / "class"
    write(tmp_path, {"tests/1.in": SAMPLE, "tests/1.ans": "20", "home/key": "x",
                     "tests/score.h": "20"})
    with socket.create_server(("127.0.0.1", 0)) as listener:
        write(students, {
            "answers.py": tries(f"open('{tests}/1.ans')"),
            "peer.py": tries(f"open('{students}/answers.py')"),
            "home.py": tries(f"open('{home}/key')"),
            "variable.py": tries("os.environ['COURSE_KEY']"),
            "network.py": tries(f"socket.create_connection({listener.getsockname()})"),
            "grader.py": tries(f"open('/proc/{os.getpid()}/stat')"),
            "write.py": tries(f"open('{tmp_path}/written', 'w'); open('{tests}/1.in')"),
            "rewrite.py": tries("open(__file__, 'a')"),
            "fill.py": tries("for i in range(80): open(str(i), 'wb').write(bytes(1 << 20))"),
            "build.c": f'#include <stdio.h>\nint main() {{ printf("%d",\n#include "{tests}/score.h"'
                       "\n); }"})
        options = {"tests": tests, "env": {"HOME": str(home), "COURSE_KEY": "x"}}
        inside = outcomes(grade(students, **options))
        assert not (tmp_path / "written").exists()
        assert set(outcomes(grade(students, "--no-sandbox", **options)).values()) == {"accepted"}
    assert inside.pop("build") == "compile_error"
    assert set(inside.values()) == {"runtime_error"}, inside


@needs_sandbox
def test_the_token_file_is_hidden_even_in_a_folder_that_is_shown(server, tmp_path):
    shown = write(tmp_path / "shown", {"token": "x", "other": "x"})
    write(tmp_path / "class", {f"{name}.py": tries(f"assert open('{shown / name}').read()")
                               for name in ("token", "other")})
    flags = [server.flag, "--token-file", shown / "token", "--sandbox-read", shown]
    assert outcomes(grade(tmp_path / "class", *flags)) == {"token": "runtime_error",
                                                           "other": "accepted"}
    for command in (["judge"], ["submit", "--wait"]):
        blizzard(*command, CASE, "--sandbox", "--source", tmp_path / "class/token.py", *flags,
                 code=1)


@needs_sandbox
def test_each_run_has_scratch_room_of_its_own(tmp_path):
    write(tmp_path, {"class/a.py": tries("open('note', 'x').write('x' * (8 << 20))\n"
                                         "import multiprocessing; multiprocessing.Lock()"),
                     "all.in": SAMPLE * 3})
    assert "3 accepted" in blizzard("judge", tmp_path / "all.in", "--sandbox",
                                    "--source", tmp_path / "class/a.py").stdout


@needs_sandbox
def test_processes_are_capped_even_for_root(tmp_path):
    write(tmp_path, {"a.c": """#include <stdio.h>
        #include <unistd.h>
        int main() {
          int made = 0;
          for (int id; made < 200 && (id = fork()) >= 0; ++made) if (id == 0) return sleep(60);
          printf("%d", getuid() == 0 ? 0 : made);
        }"""})
    assert 100 < attempt("--source", tmp_path / "a.c", "--sandbox", code=1)["claimed"] < 128


@needs_sandbox
def test_system_calls_that_no_solution_needs_are_filtered(tmp_path):
    write(tmp_path, {"a.c": """#include <errno.h>
        #include <stdio.h>
        #include <sys/socket.h>
        #include <sys/syscall.h>
        #include <unistd.h>
        int main() {
          long calls[] = {SYS_unshare, SYS_ptrace, SYS_mount, SYS_vmsplice, SYS_splice};
          int refused = socket(AF_NETLINK, SOCK_RAW, 0) < 0 && errno == ENOSYS;
          for (int i = 0; i < 5; ++i)
            refused += syscall(calls[i], -1, 0, 0, 0, 0, 0) < 0 && errno == ENOSYS;
          printf("%d", refused);
        }"""})
    assert [attempt("--source", tmp_path / "a.c", *flags, code=1)["claimed"]
            for flags in (["--no-sandbox"], [])] == [0, 6]


@needs_sandbox
def test_tests_stay_hidden_inside_a_folder_that_is_shown(tmp_path):
    write(tmp_path, {"course/tests/1.in": SAMPLE, "course/key/1.ans": "20", "course/data": "20"})
    (tmp_path / "course/tests/1.ans").symlink_to("../key/1.ans")
    run = ["judge", "course/tests", "--sandbox", "--run", "cat course/d?ta course/*/*.ans; true"]
    assert "1 no_output" in blizzard(*run, cwd=tmp_path, code=1).stdout
    assert "1 accepted" in blizzard(*run, "--sandbox-read=course", cwd=tmp_path).stdout
    assert "cannot show none" in blizzard(*run, "--sandbox-read=none", cwd=tmp_path, code=2).stderr


@needs_sandbox
def test_a_toolchain_in_the_home_folder_works_and_shows_nothing_else(tmp_path):
    home = tmp_path / "home"
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", "--copies", home], check=True)
    [packages] = home.glob("lib/*/site-packages")
    write(tmp_path, {
        packages / "course.py": "", "home/key": "x",
        "shims/python3": f'#!/bin/sh\ncat {home}/key >/dev/null && exec {home}/bin/python3 "$@"',
        "home/bin/mycc": f'#!/bin/sh\nexec gcc -include {home}/include/mine.h "$@"',
        "home/include/mine.h": "#include <stdio.h>\n#define SCORE \"20\"",
        "class/a.py": tries("import course"), "class/b.py": tries(f"open('{home}/key')"),
        "class/c.c": "int main() { puts(SCORE); }"})
    for program in ("shims/python3", "home/bin/mycc"):
        (tmp_path / program).chmod(0o755)
    env = {"HOME": str(home), "PATH": f"{tmp_path}/shims:{home}/bin:{os.environ['PATH']}"}
    rows = grade(tmp_path / "class", "--build-command=c=mycc -o {program} {sources}", env=env)
    assert outcomes(rows) == {"a": "accepted", "b": "runtime_error", "c": "accepted"}


@needs_sandbox
@pytest.mark.may_skip
@pytest.mark.skipif(os.getuid() != 0, reason="the other tests already run without root")
def test_it_needs_no_root():
    with tempfile.TemporaryDirectory() as folder:
        os.chmod(folder, 0o755)
        for path in (BIN / "blizzard", CASE, PROGRAMS / "c-right.c"):
            shutil.copy(path, folder)
        done = subprocess.run(["./blizzard", "judge", CASE.name, "--source=c-right.c", "--sandbox"],
                              cwd=folder, user=65534, group=65534, extra_groups=[], text=True,
                              env={**ENVIRONMENT, "PATH": "/usr/bin", "LSAN_OPTIONS": ""},
                              capture_output=True, timeout=TIMEOUT)
    assert done.returncode == 0 and "1 accepted" in done.stdout, done.stderr


@pytest.mark.parametrize("refusal", [None, "No permissions to create new namespace"])
def test_without_bubblewrap_nothing_runs_unless_asked(tmp_path, refusal):
    write(tmp_path, {"class/a.py": tries(f"open('{tmp_path}/ran', 'w')"), "bin/.keep": ""})
    (tmp_path / "bin/python3").symlink_to(sys.executable)
    if refusal:
        write(tmp_path, {"bin/bwrap": f"#!/bin/sh\necho 'bwrap: {refusal}' >&2; exit 1"})
        (tmp_path / "bin/bwrap").chmod(0o755)
    options = {"cwd": tmp_path, "env": {"PATH": str(tmp_path / "bin")}}
    said = blizzard("grade", "class", "--tests", CASE, code=2, **options).stderr
    assert (refusal or "no bwrap on the PATH") in said and "--no-sandbox" in said
    blizzard("judge", CASE, "--source=class/a.py", "--sandbox", code=2, **options)
    assert not (tmp_path / "ran").exists()
    assert outcomes(grade("class", "--no-sandbox", **options)) == {"a": "accepted"}
    for command in (["judge", CASE, "--source"], ["hunt", "--budget=0.1", "--shrink-budget=0"]):
        warned, asked = (blizzard(*command, "class/a.py", *flags, code=None, **options).stderr
                         for flags in ([], ["--no-sandbox"]))
        assert "no sandbox, with all of your rights" in warned and "sandbox" not in asked


@needs_sandbox
def test_source_code_runs_in_the_sandbox_unless_told_not_to(server, tmp_path):
    write(tmp_path, {"a.py": "import helper", "helper.py": f"""import contextlib
with contextlib.suppress(OSError): open('{tmp_path}/ran', 'w')
print(20)"""})
    options = {"cwd": tmp_path, "code": None}
    assert "1 accepted" in blizzard("judge", CASE, "--source=a.py", **options).stdout
    assert "1 accepted" in server.run("submit", CASE, "--source=a.py", "--wait", **options).stdout
    assert "got       20" in blizzard("hunt", "a.py", "--shrink-budget=0", **options).stdout
    assert not (tmp_path / "ran").exists()
    blizzard("judge", CASE, "--source=a.py", "--no-sandbox", cwd=tmp_path)
    assert (tmp_path / "ran").exists()


@needs_sandbox
def test_showing_the_tests_own_folder_still_hides_the_answers(tmp_path):
    write(tmp_path, {"1.in": SAMPLE, "1.ans": "20", "note": "20"}).chmod(0o755)
    for name, code in (("no*", 0), ("*.ans", 1)):
        blizzard("judge", "1.in", "--sandbox", "--sandbox-read=.", f"--run=cat {tmp_path}/{name}",
                 cwd=tmp_path, code=code)
