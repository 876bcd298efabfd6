"""Plays the part of GitHub, GitLab and Gradescope for the recipes in docs/pipelines.md.

The caller supplies the machines. A machine is a function (script, workspace, variables) that
returns the script's exit code and output. test_recipes.py has quick imitations, and tests/deploy
has bare Debian systems. Anything in a recipe that is not modelled here fails the test.
"""

import csv
import dataclasses
import re
import shlex
import shutil
import subprocess
import tempfile
from pathlib import Path
from xml.etree import ElementTree

import yaml

from programs import DATA, ROOT, SAMPLE, write

# A right program in each language that the recipes promise.
CLASS = {"c.c": DATA / "programs/c-right.c", "cpp.cpp": DATA / "programs/cpp-right.cpp",
         "java.java": DATA / "programs/java-right.java",
         "python.py": DATA / "programs/python-right.py",
         "javascript.js": next((DATA / "languages").glob("*.js"))}


def blocks(page, heading):
    """The code blocks under a heading of the second level, without the console examples."""
    section = (ROOT / "docs" / page).read_text().split(f"\n## {heading}\n")[1].split("\n## ")[0]
    return [text for kind, text in re.findall(r"^```(\w+)\n(.*?)^```", section, re.M | re.S)
            if kind != "console"]


def marks(table):
    """Each student's passed tests in a CSV gradebook."""
    rows = csv.DictReader(table.lstrip("\ufeff").splitlines())
    return {row["student"]: row["passed"] for row in rows}


def make_course(folder):
    """A course's repository, but for the files of its submodule judge/."""
    shutil.copytree(ROOT / "examples", folder / "tests")
    write(folder, {f"submissions/{name}": path.read_bytes() for name, path in CLASS.items()})
    subprocess.run(["git", "init", "--quiet"], cwd=folder, check=True)
    move_submodule(folder, "1" * 40)
    return folder


def move_submodule(course, commit):
    for command in (["update-index", "--add", "--cacheinfo", f"160000,{commit},judge"],
                    ["commit", "--quiet", "--message", "Move the judge"]):
        subprocess.run(["git", "-c", "user.name=test", "-c", "user.email=", *command], cwd=course,
                       check=True)


def copy_matches(patterns, origin, destination):
    for path in (path for pattern in patterns for path in origin.glob(pattern)):
        target = destination / path.relative_to(origin)
        target.parent.mkdir(parents=True, exist_ok=True)
        subprocess.run(["cp", "-aT", path, target], check=True)


@dataclasses.dataclass
class Outcome:
    code: int = 0
    log: str = ""
    built: bool = False
    uploads: dict = dataclasses.field(default_factory=dict)  # Each file's text, by its name.


class Service:
    """`new_machine(image)` gives a fresh machine. The cache lasts from one run to the next."""

    def __init__(self, folder, new_machine):
        self.folder = folder
        self.cache = folder / "cache"
        self.new_machine = new_machine

    def new_folder(self):
        return Path(tempfile.mkdtemp(dir=self.folder))

    @staticmethod
    def check_out(course, workspace, submodules):
        subprocess.run(["cp", "-aT", course, workspace], check=True)
        if not submodules:
            shutil.rmtree(workspace / "judge")

    @staticmethod
    def execute(machine, script, workspace, outcome, variables=None):
        code, output = machine(script, workspace, variables or {})
        outcome.code = outcome.code or code
        outcome.log += output[-3000:]
        # An archive may come from the cache, but only a build leaves a Debian package.
        outcome.built |= any(workspace.glob("judge/build/*.deb"))

    @staticmethod
    def upload(names, workspace, outcome):
        outcome.uploads.update({name: (workspace / name).read_text() for name in names
                                if (workspace / name).is_file()})


class GitHub(Service):
    def run(self, course, whole_class=False):
        job = yaml.safe_load(blocks("pipelines.md", "GitHub Actions")[0])["jobs"]["judge"]
        if whole_class:
            job["steps"][-2:] = yaml.safe_load(blocks("pipelines.md", "A whole class")[0])
        runner, workspace, outcome = self.new_machine(job["runs-on"]), self.new_folder(), Outcome()
        context = {"runner.arch": "X64"}
        for step in job["steps"]:
            assert set(step) <= {"name", "id", "if", "run", "uses", "with"}
            if not self.is_due(step.get("if"), context, outcome):
                continue
            if "run" in step:
                outputs = self.run_script(step["run"], runner, workspace, outcome)
            else:
                inputs = {name: re.sub(r"\$\{\{ (\S+) }}", lambda use: context[use[1]], str(value))
                          for name, value in step["with"].items()}
                outputs = self.run_action(step["uses"], inputs, course, workspace, outcome)
            context.update({f"steps.{step.get('id')}.outputs.{name}": value
                            for name, value in outputs.items()})
        return outcome

    @staticmethod
    def is_due(condition, context, outcome):
        if condition == "always()":
            return True
        if outcome.code or not condition:
            return not outcome.code
        name, value = re.fullmatch(r"(\S+) != '(\w+)'", condition).groups()
        return context[name] != value

    def run_script(self, script, machine, workspace, outcome):
        if script.startswith("docker "):
            words = shlex.split(script)
            assert words[:7] == ["docker", "run", "--rm", "-v", "$PWD:/src", "-w", "/src"]
            machine, script = self.new_machine(words[7]), shlex.join(words[8:])
        outputs = write(workspace, {".outputs": ""}) / ".outputs"
        self.execute(machine, script, workspace, outcome, {"GITHUB_OUTPUT": outputs.name})
        return dict(line.split("=", 1) for line in outputs.read_text().splitlines())

    def run_action(self, action, inputs, course, workspace, outcome):
        name = action.split("@")[0]
        if name == "actions/checkout":
            self.check_out(course, workspace, inputs.get("submodules") == "True")
        elif name == "actions/cache/restore":
            entry = self.cache / inputs["key"]
            copy_matches([inputs["path"]], entry, workspace)
            return {"cache-hit": "true" if entry.exists() else "",
                    "cache-primary-key": inputs["key"]}
        elif name == "actions/cache/save":
            copy_matches([inputs["path"]], workspace, self.cache / inputs["key"])
        else:
            assert name == "actions/upload-artifact"
            self.upload(inputs["path"].split(), workspace, outcome)
        return {}


class GitLab(Service):
    def run(self, course, whole_class=False):
        jobs = yaml.safe_load(blocks("pipelines.md", "GitLab CI")[0]
                              + blocks("pipelines.md", "A whole class")[1])
        last, outcome, passed_on = jobs["grade" if whole_class else "judge"], Outcome(), None
        for job in [*(jobs[name] for name in last["needs"]), last]:
            if outcome.code == 0:
                passed_on = self.run_job(job, course, passed_on, outcome)
        return outcome

    def run_job(self, job, course, passed_on, outcome):
        """Returns the folder of the job's artifacts."""
        assert set(job) <= {"stage", "image", "needs", "variables", "cache", "script", "artifacts"}
        workspace, kept, variables = self.new_folder(), self.new_folder(), job.get("variables", {})
        self.check_out(course, workspace, variables.get("GIT_SUBMODULE_STRATEGY") == "normal")
        cache = job.get("cache", {"key": "default", "paths": []})
        copy_matches(cache["paths"], self.cache / cache["key"], workspace)
        if passed_on:
            copy_matches(["*"], passed_on, workspace)
        self.execute(self.new_machine(job["image"]), "\n".join(job["script"]), workspace, outcome,
                     variables)
        if outcome.code == 0:
            shutil.rmtree(self.cache / cache["key"], ignore_errors=True)
            copy_matches(cache["paths"], workspace, self.cache / cache["key"])
        artifacts = job["artifacts"]
        if outcome.code == 0 or artifacts.get("when") == "always":
            paths = artifacts.get("paths", [])
            copy_matches(paths, workspace, kept)
            self.upload([*paths, *artifacts.get("reports", {}).values()], workspace, outcome)
        return kept


def check_pipeline(service, course):
    """A course's first pushes. Only the first builds the judge, even though it fails."""
    def push(code, built, **options):
        outcome = service.run(course, **options)
        assert (outcome.code, outcome.built) == (code, built), outcome.log
        report = ElementTree.fromstring(outcome.uploads["junit.xml"])
        return [len(list(report.iter(tag))) for tag in ("testcase", "failure")], outcome.uploads

    write(course, {"tests/new.in": SAMPLE, "tests/new.ans": "21"})
    assert push(1, built=True)[0] == [4, 1]
    write(course, {"tests/new.ans": "20"})
    assert push(0, built=False)[0] == [4, 0]

    write(course, {"submissions/constant.py": "print(14)"})
    counts, uploads = push(1, built=False, whole_class=True)
    assert counts == [24, 3]
    assert marks(uploads["grades.csv"]) == {"constant": "1",
                                            **{Path(name).stem: "4" for name in CLASS}}
