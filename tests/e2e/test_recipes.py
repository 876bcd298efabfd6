"""The relocatable archive, and the commands of docs/pipelines.md and docs/test-sets.md.

The machines here are imitations. `./dev test --deploy` runs the same recipes on bare systems.
"""

import json
import os
import re
import shlex
import shutil
import subprocess
import tempfile
import zipfile
from pathlib import Path

import pytest

from parts import require
from programs import BIN, DATA, ENVIRONMENT, TIMEOUT, ROOT, SAMPLE, write
from recipes import GitHub, GitLab, blocks, check_pipeline, make_course, move_submodule
from solutions import needs_sandbox

# A machine's PATH has only the programs of its image, and those of the packages that it installs.
IMAGES = {
    "debian:12": "bash chmod cp dirname grep gzip mkdir readlink rm sha256sum tar touch".split()}
IMAGES["ubuntu-24.04"] = [*IMAGES["debian:12"], "git"]
PACKAGES = {"bubblewrap": "bwrap", "default-jdk-headless": "java javac", "g++": "as g++ gcc ld",
            "ca-certificates": "openssl", "curl": "curl",
            "git": "git", "nodejs": "node", "python3": "python3"}
STAND_INS = {
    "sudo": 'exec "$@"', "sysctl": "",
    "apt-get": """cd "${0%/*}" || exit
                  [ "$1" = update ] && exec touch ../lists
                  [ -e ../lists ] && [ "$1 $2" = "install -y" ] || exit 100
                  shift 2
                  for word; do [ "${word#-}" != "$word" ] || cp -P "../$word"/* . || exit; done"""}


def shell(script, folder, code=0):
    done = subprocess.run(["bash", "-ec", script], cwd=folder, capture_output=True, text=True,
                          env={**ENVIRONMENT, "PATH": f"{BIN}:{ENVIRONMENT['PATH']}"},
                          stdin=subprocess.DEVNULL, timeout=TIMEOUT)
    assert done.returncode == code, done.stdout + done.stderr
    return done.stdout


def write_script(path, text):
    write(path.parent, {path.name: f"#!/bin/sh\n{text}\n"})
    path.chmod(0o755)


@pytest.fixture(scope="module")
def packages(tmp_path_factory):
    folder = tmp_path_factory.mktemp("packages")
    subprocess.run([ROOT / "service/deploy/make-archives", BIN.parent, folder], check=True)
    return folder


@pytest.fixture(scope="module")
def archive(packages, tmp_path_factory):
    """Unpacked under a name that a careless launcher would split."""
    folder = tmp_path_factory.mktemp("archive") / "moved: 과제 $HOME"
    folder.mkdir()
    shell(f"tar -xf {shlex.quote(str(packages))}/*.tar.gz --strip-components 1", folder)
    return folder


@pytest.fixture
def course(packages, tmp_path):
    """Its judge/dev hands out the packages that are already built."""
    write_script(tmp_path / "course/judge/dev", f"""
        [ "$*" = package ] && mkdir -p judge/build && touch judge/build/blizzard.deb &&
        cp {shlex.quote(str(packages))}/* judge/build""")
    return make_course(tmp_path / "course")


@pytest.fixture
def new_machine():
    def find(program):
        return shutil.which(program, path=f"/usr/bin:{os.environ['PATH']}")

    def link(programs, folder):
        folder.mkdir()
        for program in programs:
            (folder / program).symlink_to(find(program))

    def new(image):
        folder = Path(tempfile.mkdtemp(dir=machines))
        folder.chmod(0o755)
        link(IMAGES[image], folder / "path")
        for package, programs in PACKAGES.items():
            link(programs.split(), folder / package)
        for name, text in STAND_INS.items():
            write_script(folder / "path" / name, text)

        def run(script, workspace, variables):
            done = subprocess.run(["bash", "-ec", script], cwd=workspace, capture_output=True,
                                  text=True, env={"PATH": str(folder / "path"), **variables},
                                  stdin=subprocess.DEVNULL, timeout=TIMEOUT)
            return done.returncode, done.stdout + done.stderr

        return run

    require("a JDK", find("javac"))
    require("Node", find("node"))
    # Not under pytest's own folder, which the user nobody may not enter.
    with tempfile.TemporaryDirectory(prefix="machines-") as machines:
        os.chmod(machines, 0o755)
        yield new


@pytest.mark.parametrize("kind", [pytest.param(GitHub, marks=needs_sandbox), GitLab])
def test_a_pipeline_builds_once_for_each_commit_of_the_judge(kind, course, new_machine, tmp_path):
    service = kind(tmp_path, new_machine)
    check_pipeline(service, course)
    move_submodule(course, "2" * 40)
    outcome = service.run(course)
    assert (outcome.code, outcome.built) == (0, True), outcome.log


def unpack_autograder(archive, folder):
    """As Gradescope does it, but the files lose their modes."""
    with zipfile.ZipFile(archive) as opened:
        opened.extractall(folder / "source")
    shutil.copy(folder / "source/run_autograder", folder)
    return folder


def test_gradescope(course, new_machine, tmp_path):
    write(course, {"tests/sample-1.in": SAMPLE})
    shell(blocks("pipelines.md", "Gradescope")[0], course)
    autograder = unpack_autograder(course / "autograder.zip", tmp_path / "autograder")
    machine = new_machine("debian:12")

    def run(script, variables=""):
        code, output = machine(f"{variables}bash {shlex.quote(str(autograder / script))}", "/", {})
        assert code == 0, output

    def hand_in(files, variables=""):
        shutil.rmtree(autograder / "submission", ignore_errors=True)
        write(autograder / "submission", files)
        run("run_autograder", variables)
        return json.loads((autograder / "results/results.json").read_text())

    run("source/setup.sh")
    for name, source, score in [("a.py", (DATA / "programs/python-right.py").read_text(), 4),
                                ("a.c", 'int main() { puts("20"); }', 1), ("a.cpp", "broken", 0)]:
        results = hand_in({name: source})
        assert (results["score"], len(results["tests"])) == (score, 4)
        assert [test["name"] for test in results["tests"] if test["visibility"] == "visible"] == [
            "sample-1"]
    write(autograder, {"submission_metadata.json": "{}"})
    assert "Nothing was run" in hand_in({"report.pdf": "no program"})["output"]
    for name in ("source", "results", "submission_metadata.json"):
        assert (autograder / name).stat().st_mode & 0o077 == 0

    # Ubuntu 22.04's Node.js, and a folder in the place of the site that has a newer one.
    write_script(tmp_path / "old/node", "exit 1")
    write_script(tmp_path / "new/node-v22/bin/node", f'exec {shutil.which("node")} "$@"')
    release = tmp_path / "site/latest-v22.x"
    release.mkdir(parents=True)
    shell(f"tar -czf node-v22-linux-x64.tar.gz -C {tmp_path}/new node-v22; "
          "sha256sum *.gz > SHASUMS256.txt", release)
    on_ubuntu = f"PATH={tmp_path}/old:$PATH NODEJS_ORG_MIRROR={release.parent.as_uri()} "
    run("source/setup.sh", on_ubuntu)
    assert hand_in({"a.js": "console.log(null ?? 20)"}, on_ubuntu)["score"] == 1


def test_gradescopes_build_fails_without_sound_tests(packages, new_machine, tmp_path):
    unpack_autograder(next(packages.glob("*.zip")), tmp_path)
    machine = new_machine("debian:12")
    code, output = machine("bash source/setup.sh", tmp_path, {})
    assert code == 2 and "no tests folder" in output
    write(tmp_path, {"source/tests/a.in": SAMPLE, "source/tests/a.ans": "21"})
    code, output = machine("bash source/setup.sh", tmp_path, {})
    assert code == 1 and "wrong_answer" in output


@pytest.mark.parametrize("program", ["blizzard", "blizzard-server", "blizzard-worker"])
def test_the_archive_loads_no_library_of_this_machine(archive, program, tmp_path):
    (tmp_path / "a link").symlink_to(archive / "bin" / program)
    done = subprocess.run([tmp_path / "a link", "--version"], capture_output=True, text=True,
                          env={**ENVIRONMENT, "LD_DEBUG": "files"})
    assert done.stdout == shell(f"{program} --version", tmp_path)
    after_the_launcher = done.stderr[done.stderr.index(f"{program}.program"):]
    loaded = re.findall(r"calling init: (.*)", after_the_launcher)
    assert len(loaded) > 20 and {Path(path).parent for path in loaded} == {archive / "lib"}


def test_the_client_has_an_archive_of_its_own(packages, archive, server, tmp_path):
    shutil.unpack_archive(next(packages.glob("blizzard-client-*.tgz")), tmp_path / "client")
    (client,) = tmp_path.glob("client/*/bin/blizzard")
    libraries = {path.name for path in tmp_path.glob("client/*/lib/*.so*")}
    assert libraries < {path.name for path in archive.glob("lib/*.so*")}
    assert not any(re.match("lib(sqlite|icu|archive|seccomp|pq)", name) for name in libraries)
    subprocess.run([client, "judge", DATA / "traps", server.flag], check=True)


def test_a_solution_inherits_nothing_from_the_archive(archive, tmp_path):
    write(tmp_path, {"a.in": SAMPLE})
    seen = [shell(f"""env -i PATH=/usr/bin:/bin {shlex.quote(str(client))} judge a.in >&2 \\
                        --run 'env | grep -v ^_= | sort >seen; echo 20'
                      cat seen""", tmp_path)
            for client in (BIN / "blizzard", archive / "bin/blizzard")]
    assert "PATH=" in seen[0] and seen[0] == seen[1]


def test_the_archive_puts_a_static_checker_into_a_problem_package(archive, tmp_path):
    shell(f"{shlex.quote(str(archive))}/bin/blizzard generate --package made", tmp_path)
    checker = "made/input_validators/blizzard/blizzard-check"
    assert "NEEDED" not in shell(f"objdump -p {checker}", tmp_path)
    write(tmp_path, {"1.in": SAMPLE})
    shell("made/input_validators/blizzard/run < 1.in", tmp_path, code=42)


def test_each_library_in_the_archive_has_its_notice(archive):
    notices = archive / "share/doc/blizzard/third-party"
    listed = re.findall(r"^(\S+) [a-z]\S*=\S+$", (notices / "README.txt").read_text(), re.M)
    assert {path.stem for path in notices.glob("*.copyright")} == set(listed)
    owned = {Path(path).name for path in shell(f"dpkg -L {' '.join(listed)}", "/").splitlines()}
    libraries = {path.name for path in archive.glob("lib/*.so*")}
    assert "libc.so.6" in libraries and libraries | {"bwrap"} <= owned
    assert (notices / "common-licenses/LGPL-2.1").is_file()


def test_validators_in_a_kattis_package(tmp_path):
    write(tmp_path, {"1.in": SAMPLE, "1.ans": "20\n"})
    shell(blocks("test-sets.md", "Inside other judges")[0], tmp_path)
    for role in ("input", "output"):
        shell("./build", tmp_path / f"{role}_validators" / "blizzard")
    shell("input_validators/blizzard/run < 1.in", tmp_path, code=42)
    shell("input_validators/blizzard/run < 1.ans", tmp_path, code=43)
    shell("echo 20 | output_validators/blizzard/run 1.in 1.ans ./", tmp_path, code=42)
    shell("echo 21 | output_validators/blizzard/run 1.in 1.ans ./", tmp_path, code=43)
