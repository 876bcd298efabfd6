"""What is installed and packaged, used from outside the checkout."""

import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest

import programs
from programs import BIN, ROOT
from recipes import CLASS, marks

CONSUMER_PRINTS = ("1 10 5\n3 9 8 1 0 1 0\nportable 1\n1 5 9 10\n1\n10\n0\n1 8 2 3 0 1 0\n"
                   "0 1 1 49 100 4\n")


def run(*command, **options):
    done = subprocess.run(command, capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    folder = tmp_path_factory.mktemp("prefix")
    run("cmake", "--install", BIN.parent, "--prefix", folder / "first")
    return (folder / "first").rename(folder / "moved elsewhere")


@pytest.fixture(scope="module")
def package(tmp_path_factory):
    folder = tmp_path_factory.mktemp("package")
    run("cpack", "--config", BIN.parent / "CPackConfig.cmake", "-B", folder)
    [made] = folder.glob("blizzard_*.deb")
    return made


@pytest.fixture(scope="module")
def unpacked(package, tmp_path_factory):
    folder = tmp_path_factory.mktemp("unpacked")
    run("dpkg-deb", "--extract", package, folder)
    return folder


def consume(folder, *definitions):
    shutil.copytree(ROOT / "tests" / "consumer", folder / "source")
    run("cmake", "-G", "Ninja", "-S", "source", "-B", "build", *definitions, cwd=folder)
    run("cmake", "--build", "build", cwd=folder)
    return run(folder / "build" / "consumer")


def test_the_installed_programs_and_schema_work(prefix, tmp_path):
    examples = prefix / "share/doc/blizzard/examples"
    (tmp_path / "a.py").write_text("print(14)")
    assert "1 accepted" in run(prefix / "bin/blizzard", "judge", examples / "chain-reaction.in",
                               "--source=a.py", cwd=tmp_path)
    for program in ("blizzard", "blizzard-check", "blizzard-server", "blizzard-worker"):
        assert re.fullmatch(program + r" 1\.\d+\.\d+\n", run(prefix / "bin" / program, "--version"))
    run("protoc", "-I", prefix / "include", "--python_out=.", "blizzard/v1/batch_service.proto",
        cwd=tmp_path)


def test_find_package_gives_the_engine(prefix, tmp_path):
    assert consume(tmp_path, f"-DCMAKE_PREFIX_PATH={prefix}") == CONSUMER_PRINTS


def test_fetch_content_gives_the_engine_with_no_package_at_all(tmp_path):
    origin = tmp_path / "origin"
    for folder in ("cmake", "engine"):
        shutil.copytree(ROOT / folder, origin / folder)
    shutil.copy(ROOT / "CMakeLists.txt", origin)
    for command in (["init", "-b", "main"], ["add", "."], ["commit", "-m", "Copy"]):
        run("git", "-c", "user.name=test", "-c", "user.email=", *command, cwd=origin)
    assert consume(tmp_path, f"-DBLIZZARD_URL={origin.as_uri()}", "-DHIGHWAY_INCLUDE_DIR=",
                   "-DCMAKE_DISABLE_FIND_PACKAGE_gRPC=ON",
                   "-DCMAKE_UNITY_BUILD=ON") == CONSUMER_PRINTS
    assert "CMAKE_BUILD_TYPE:STRING=\n" in (tmp_path / "build/CMakeCache.txt").read_text()


def test_the_debian_package_names_what_it_needs(package):
    depends = run("dpkg-deb", "--field", package, "Depends")
    for library in ("libgrpc++", "libarchive", "libpq", "libsqlite3", "libprometheus-cpp-pull"):
        assert library in depends
    for tool in ("bubblewrap", "procps", "systemd-sysusers"):
        assert tool in depends


def test_the_package_has_the_programs_and_accounts_of_its_units(package, unpacked, tmp_path):
    accounts = re.findall(r"^u (\S+)", (unpacked / "usr/lib/sysusers.d/blizzard.conf").read_text(),
                          re.M)
    for program in ("blizzard-server", "blizzard-worker"):
        unit = (unpacked / f"usr/lib/systemd/system/{program}.service").read_text()
        assert f"\nExecStart={program}\n" in unit and (unpacked / "usr/bin" / program).is_file()
        assert re.search(r"^User=(.*)", unit, re.M)[1] in accounts
    run("dpkg-deb", "--control", package, tmp_path)
    assert re.search(r"^ *systemd-sysusers .*blizzard.conf$", (tmp_path / "postinst").read_text(),
                     re.M)


def test_the_package_grades_a_class_through_a_server_and_a_worker(
        unpacked, start_server, start_worker, monkeypatch, tmp_path):
    """tests/deploy does the same on a bare system, where apt installs the package."""
    monkeypatch.setattr(programs, "BIN", unpacked / "usr/bin")
    server = start_server()
    worker = start_worker(server.flag, languages="c,python")
    for process in (server.process, worker.process):
        assert Path(f"/proc/{process.pid}/exe").resolve().parent == unpacked / "usr/bin"
    version = re.search(r"VERSION (\S+) LANGUAGES", (ROOT / "CMakeLists.txt").read_text())[1]
    assert programs.blizzard("--version").stdout == f"blizzard {version}\n"

    programs.write(tmp_path, {"class/kim.c": CLASS["c.c"].read_text(), "class/lee.py": "print(14)",
                              "class/park.py": CLASS["python.py"].read_text()})
    server.run("grade", "class", "--tests", unpacked / "usr/share/doc/blizzard/examples",
               "--id=week-3", "--remote", cwd=tmp_path)
    assert marks(server.run("gradebook", "week-3", "--format=csv").stdout) == {
        "kim": "3", "lee": "1", "park": "3"}
    programs.wait_until(lambda: worker.log().count("outcome=finished") == 3)


@pytest.mark.parametrize("typed, offered", [
    ("blizzard g", "generate grade gradebook"), ("blizzard judge --require", "--require-answers"),
    ("blizzard judge --format js", "json jsonl"), ("blizzard audit --format =", "table json"),
    ("blizzard judge --rules = c", "codetree"), ("blizzard judge --source a", ""),
    ("blizzard judge --visibility after", "after_due_date after_published"),
    ("blizzard judge --all t", ""), ("blizzard-server --tls", "--tls-cert --tls-key"),
    ("blizzard-check test", "testlib-input testlib"), ("blizzard-check testlib --rules b", "boj")])
def test_completion(prefix, typed, offered):
    script = """source "$0"; COMP_WORDS=("$@") COMP_CWORD=$(($# - 1))
                _blizzard_complete "$1"; echo "${COMPREPLY[*]}" """
    words = typed.split()
    assert run("bash", "-c", script, prefix / "share/bash-completion/completions" / words[0],
               *words, env={"PATH": f"{prefix}/bin:{os.environ['PATH']}"}) == offered + "\n"
