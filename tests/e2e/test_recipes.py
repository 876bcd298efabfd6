"""Runs the commands in docs/pipelines.md and docs/checker.md as they stand there."""

import json
import re
import shlex
import shutil
import subprocess
import zipfile
from xml.etree import ElementTree

import pytest
import yaml

from programs import BIN, ENVIRONMENT, TIMEOUT, ROOT, SAMPLE, write


def blocks(page, heading):
    section = (ROOT / "docs" / page).read_text().split(f"\n## {heading}\n")[1].split("\n## ")[0]
    return re.findall(r"^```\w+\n(.*?)^```", section, re.M | re.S)


def shell(script, folder, code=0):
    done = subprocess.run(["bash", "-ec", script], cwd=folder, capture_output=True, text=True,
                          env={**ENVIRONMENT, "PATH": f"{BIN}:{ENVIRONMENT['PATH']}"},
                          stdin=subprocess.DEVNULL, timeout=TIMEOUT)
    assert done.returncode == code, done.stdout + done.stderr


@pytest.fixture
def repository(tmp_path):
    if BIN.resolve() != (ROOT / "build" / "bin").resolve():
        pytest.skip("the recipes call ./dev, which uses build/ and not the programs under test")
    (tmp_path / "judge").symlink_to(ROOT)
    shutil.copytree(ROOT / "examples", tmp_path / "tests")
    return tmp_path


def github(workflow):
    _, judge, upload = workflow["jobs"]["judge"]["steps"]
    # What runs inside the Debian container.
    *_, image, sh, dash_c, command = shlex.split(judge["run"])
    assert (image, sh, dash_c) == ("debian:12", "sh", "-c")
    return command, upload["with"]["path"]


def gitlab(pipeline):
    job = pipeline["judge"]
    return "\n".join(job["script"]), job["artifacts"]["reports"]["junit"]


@pytest.mark.parametrize("heading, read", [("GitHub Actions", github), ("GitLab CI", gitlab)])
def test_a_job_passes_or_fails_with_the_cases(repository, heading, read):
    script, report = read(yaml.safe_load(blocks("pipelines.md", heading)[0]))
    for failures in (0, 1):
        write(repository, {"tests/new.in": SAMPLE, "tests/new.ans": str(20 + failures)})
        shell(script, repository, code=failures)
        root = ElementTree.parse(repository / report).getroot()
        assert (root.get("tests"), root.get("failures")) == ("4", str(failures))


@pytest.mark.parametrize("solution, passed", [
    ((ROOT / "tests" / "bench" / "plain_solver.cc").read_text().replace(
        '"tests/bench/', f'"{ROOT}/tests/bench/')
     + 'int main() { std::printf("%ld", SolveCase()); }', 4),
    ('#include <cstdio>\nint main() { std::puts("20"); }', 1),
    ("no program", 0)], ids=["right", "constant", "broken"])
def test_gradescope(repository, solution, passed):
    setup, run, pack = blocks("pipelines.md", "Gradescope")
    write(repository, {"setup.sh": setup, "run_autograder": run, "tests/sample-1.in": SAMPLE})
    shell(pack, repository)

    autograder = write(repository / "autograder", {"run_autograder": run,
                                                   "submission/main.cpp": solution})
    with zipfile.ZipFile(repository / "autograder.zip") as archive:
        archive.extractall(autograder / "source")
    shell(f"bash {shlex.quote(str(autograder))}/run_autograder", "/")
    results = json.loads((autograder / "results" / "results.json").read_text())
    assert (results["score"], len(results["tests"])) == (passed, 4)
    assert [test["name"] for test in results["tests"] if test["visibility"] == "visible"] == [
        "sample-1"]


def test_validators_in_a_kattis_package(tmp_path):
    write(tmp_path, {"1.in": SAMPLE, "1.ans": "20\n"})
    shell(blocks("checker.md", "In a Kattis or DOMjudge package")[0], tmp_path)
    for role in ("input", "output"):
        shell("./build", tmp_path / f"{role}_validators" / "blizzard")
    shell("input_validators/blizzard/run < 1.in", tmp_path, code=42)
    shell("input_validators/blizzard/run < 1.ans", tmp_path, code=43)
    shell("echo 20 | output_validators/blizzard/run 1.in 1.ans ./", tmp_path, code=42)
    shell("echo 21 | output_validators/blizzard/run 1.in 1.ans ./", tmp_path, code=43)


def test_the_class_recipe_leaves_both_reports_and_fails_with_the_marks(repository):
    [script] = blocks("pipelines.md", "A whole class")
    write(repository, {"submissions/a.c": (ROOT / "tests/data/programs/c-right.c").read_text()})
    shell(script, repository)
    write(repository, {"submissions/b.py": "print(14)"})
    shell(script, repository, code=1)
    assert len(list(ElementTree.parse(repository / "junit.xml").iter("failure"))) == 2
    assert "\nb,1,3," in (repository / "grades.csv").read_text()
