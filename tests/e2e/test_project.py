"""What the programs link, and the project's own checks."""

import json
import os
import re
import shutil
import subprocess
import sys
import tempfile

import pytest

from parts import require
from programs import BIN, ROOT, write


def test_the_server_cannot_start_a_program():
    def starters(program):
        symbols = subprocess.check_output(["nm", "--dynamic", BIN / program], text=True)
        return re.findall(r" U (posix_spawnp?|v?fork|clone|f?exec[lv]\w*|system|popen)@", symbols)

    assert starters("blizzard") == ["posix_spawn"] and starters("blizzard-server") == []


def test_the_client_alone_links_nothing_of_the_service():
    def libraries(program):
        needed = subprocess.check_output(["ldd", BIN / program], text=True)
        symbols = subprocess.check_output(["nm", BIN / program], text=True)
        return set(re.findall(r"(?:\slib| [Tt] )(sqlite3|icu|archive|seccomp|ucnv)",
                              needed + symbols))

    assert libraries("blizzard-client") == set() and len(libraries("blizzard")) >= 4


def test_the_checker_needs_only_glibc():
    headers = subprocess.check_output(["objdump", "-p", BIN / "blizzard-check"], text=True)
    assert set(re.findall(r"NEEDED +(lib[^.]+)", headers)) - {"libm"} == {"libc"}


def check(script, *arguments):
    return subprocess.run([sys.executable, ROOT / "tests" / script, *arguments],
                          capture_output=True, text=True)


def test_the_include_check_catches_a_dependency_in_the_wrong_direction(tmp_path):
    write(tmp_path, {"engine/a.cc": '#include <vector>\n#include "blizzard/v1/case.pb.h"\n',
                     "service/api/d.cc": '#include "service/runner/process.h"\n',
                     "service/grading/e.cc": '#include "service/runner/solution.h"\n',
                     "client/b.h": '#include "service/store/batches/store.h"\n',
                     "client/host.cc": '#include "service/local/local.h"\n'})
    done = check("check_includes.py", tmp_path)
    assert done.returncode == 1
    assert re.findall(r"^\S+:\d+", done.stderr, re.M) == [
        "engine/a.cc:2", "service/api/d.cc:1", "client/b.h:1"]


def test_the_compilation_check_catches_a_file_that_leans_on_another(tmp_path):
    require("Clang", shutil.which("clang++-22"))
    use = "absl::optional<int> number;\n"
    sources = {f"{name}.cc": "#include <absl/types/optional.h>\n" + use for name in "acd"}
    sources["b.cc"] = use
    commands = [{"file": str(tmp_path / name), "command": f"c++ -c {name}"} for name in sources]
    write(tmp_path, {**sources, "build/compile_commands.json": json.dumps(commands)})
    done = check("check_compilation.py", tmp_path / "build")
    assert done.returncode == 1 and set(re.findall(r"(\w+\.cc):\d+", done.stderr)) == {"b.cc"}


def test_the_compilation_check_catches_a_header_that_leans_on_another(tmp_path):
    require("Clang", shutil.which("clang++-22"))
    both = '#include "b.h"\n#include "a.h"\n'
    files = {"a.h": "#pragma once\nusing A = int;\n", "b.h": "#pragma once\nusing B = A;\n",
             "b.cc": both, "c.cc": '#include "a.h"\n', "d.cc": '#include "a.h"\n'}
    commands = [{"file": str(tmp_path / name), "command": f"c++ -I{tmp_path} -c {name}"}
                for name in files if name.endswith(".cc")]
    write(tmp_path, {**files, "build/compile_commands.json": json.dumps(commands)})
    done = check("check_compilation.py", tmp_path / "build")
    assert done.returncode == 1 and "b.h:2" in done.stderr


@pytest.mark.parametrize("everything, code", [("", 0), ("1", 1)])
@pytest.mark.parametrize("program, test", [
    ("bwrap", "test_sandbox.py::test_each_run_has_scratch_room_of_its_own"),
    ("mount", "test_full_disk.py::test_all_that_is_admitted_can_be_judged_and_deleted[cases]")])
def test_a_skip_is_a_failure_when_everything_is_asked_for(program, test, everything, code):
    with tempfile.TemporaryDirectory() as folder:
        os.chmod(folder, 0o755)  # bwrap is started as the user nobody.
        os.symlink("/bin/false", f"{folder}/{program}")
        done = subprocess.run(
            [sys.executable, "-B", "-m", "pytest", "-rs", "-pno:cacheprovider", test],
            cwd=ROOT / "tests" / "e2e", capture_output=True, text=True,
            env={**os.environ, "BLIZZARD_TEST_ALL": everything,
                 "PATH": f"{folder}:{os.environ['PATH']}"})
    assert done.returncode == code and "cannot" in done.stdout, done.stdout


@pytest.mark.parametrize("everything, code", [("1", 0), ("languages", 1)])
def test_a_missing_language_fails_only_before_a_release(everything, code):
    with tempfile.TemporaryDirectory() as folder:
        os.chmod(folder, 0o755)
        os.symlink("/bin/true", f"{folder}/bwrap")
        done = subprocess.run(
            [sys.executable, "-B", "-m", "pytest", "-rs", "-pno:cacheprovider", "-k", "right.kt",
             "test_languages.py"], cwd=ROOT / "tests" / "e2e", capture_output=True, text=True,
            env={**os.environ, "BLIZZARD_TEST_ALL": everything, "PATH": folder})
    assert done.returncode == code and "no kotlinc" in done.stdout, done.stdout
