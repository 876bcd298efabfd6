"""judge --source: finding, building and running a program."""

import csv
import re

import pytest

from parts import require_jdk
from programs import DATA, ROOT, SAMPLE, blizzard, verdicts, write
from solutions import CASE, PROGRAMS, attempt, bubblewrap_works, grade

C_TWENTY = '#include <stdio.h>\nint main(void) { puts("20"); }\n'


@pytest.mark.plain_only
def test_each_program_earns_its_verdict():
    require_jdk()
    with open(PROGRAMS / "expected.tsv") as table:
        expected = list(csv.DictReader(table, delimiter="\t"))
    rows = grade(PROGRAMS, "--time-limit=2", "--wall-limit=60", "--memory-limit=128",
                 *([] if bubblewrap_works() else ["--no-sandbox"]))
    assert len(rows) == len(expected)
    for program in expected:
        row = rows[program["program"].split(".")[0]]
        assert row["language"] == program["program"].split("-")[0]
        assert row["cases"][0]["verdict"] == program["verdict"], row
        assert re.search(program["detail"], (row["first_failure"] or {}).get("detail", "")), row


@pytest.mark.plain_only
@pytest.mark.parametrize("program", sorted(PROGRAMS.glob("*-right.*")), ids=lambda path: path.name)
def test_a_right_program_passes_however_the_cases_were_saved(program):
    require_jdk(program.name)
    found = verdicts(DATA / "traps", DATA / "messy", DATA / "multi", ROOT / "examples",
                     "--source", program)
    assert list(found.values()) == ["accepted"] * 37


@pytest.mark.parametrize("name, content", [
    ("a.py", "\ufeff# 블리자드\r\nprint(len('가' * 20))\r\n".encode()),
    ("a.py", "# 블리자드\nprint(len('가' * 20))\n".encode("cp949")),
    ("a.py", "# coding: cp949\nprint(len('가' * 20))\n".encode("cp949")),
    ("a.py", "# -*- coding: utf-8 -*-\nprint(len('가' * 20))\n".encode("cp949")),
    ("heapq.py", b"import heapq\nprint(heapq.nlargest(1, [20])[0])"),
    ("-o 풀이.C", ("// 풀이\n" + C_TWENTY).encode("utf-16")),
    ("@a b.CPP", C_TWENTY.encode()),
    ("제출.java", "\ufeffpublic class 풀이 { public static void main(String[] a) "
                "{ System.out.println(20); } } // 끝".encode()),
], ids=["bom", "cp949", "declared", "misdeclared", "shadows", "utf16", "at", "java"])
def test_source_as_people_save_it(tmp_path, name, content):
    require_jdk(name)
    assert attempt("--source", write(tmp_path, {name: content}) / name)["verdict"] == "accepted"


def test_a_file_brings_what_it_includes_or_imports(tmp_path):
    write(tmp_path, {"lib/a.h": '#include "b.h"\n', "lib/b.h": '#define SCORE "20"\n',
                     "c/one.c": '#include "../lib/a.h"\n' + C_TWENTY.replace('"20"', "SCORE"),
                     "c/other.c": C_TWENTY,
                     "one.py": "from util import score\nprint(score.SCORE)",
                     "util/score.py": "SCORE = 20", "other.py": "print(0)"})
    for name in ("c/one.c", "one.py"):
        assert attempt("--source", name, cwd=tmp_path)["verdict"] == "accepted"


def test_it_is_built_once_and_each_run_has_an_empty_folder(tmp_path):
    write(tmp_path, {
        "build": f"#!/bin/sh\necho \"$1\" >> '{tmp_path}/builds'\n", "scratch/.keep": "",
        "a.py": "import os\nprint(20 + len(os.listdir()))\nos.makedirs('x/y')\nos.chmod('x', 0)",
        "all.in": SAMPLE * 5})
    (tmp_path / "build").chmod(0o755)
    found = verdicts("all.in", "--source=a.py", "--build-command", "python=./build '{main} x'",
                     "--no-sandbox", cwd=tmp_path, env={"TMPDIR": str(tmp_path / "scratch")})
    assert list(found.values()) == ["accepted"] * 5
    assert (tmp_path / "builds").read_text() == "main.py x\n" * 2  # The first is the trial.
    assert [path.name for path in (tmp_path / "scratch").iterdir()] == [".keep"]


def test_a_broken_build_fails_every_case_and_shows_all_that_the_compiler_said(tmp_path):
    write(tmp_path, {"a.c": "".join(f"#error number {i}\n" for i in range(40))})
    done = blizzard("judge", ROOT / "examples", "--source", tmp_path / "a.c", code=1)
    assert "3 cases: 3 compile_error" in done.stdout and "a.c:1:2: error" in done.stdout
    assert "a.c:40:2: error: #error number 39" in done.stderr


@pytest.mark.parametrize("name, default", [("c-loop.c", 1), ("python-loop.py", 5)])
def test_the_time_limit_goes_by_the_language(server, name, default):
    server.run("submit", CASE, "--id=a", "--source", PROGRAMS / name.replace("loop", "wrong"))
    assert server.batches()["a"]["labels"]["blizzard.limits"].startswith(f"{default} s CPU, 1024 ")


@pytest.mark.parametrize("arguments, message", [
    (["--source=a.c", "--build-command=c=no-such-cc {sources}"], "cannot find no-such-cc, which C"),
    (["--source=a.c", "--build-command=c=gcc --no-such-flag"], "fail on a correct program"),
    (["--source=a.c", "--build-command=c=true"], "the run failed: cannot start"),
    (["--source=a.c", "--run-command=c=true"], "printed other text"),
    (["--source=a.c", "--run-command=ruby=x"], "does not start with c="),
    (["--source=a.c", "--run-command=c='x"], "leaves a quote open"),
    (["--source=a.c", "--run=true"], "excludes"),
    (["--source=a.c", "--output=a.c"], "would replace the program"),
    (["--source=a.c", "--time-limit=0"], "is not from 0.001"),
    (["--source=b.c"], "--source b.c: No such file"),
    (["--source=a.rb"], "there is no source file, only a.rb; a source file ends in .c, .cpp, "),
    (["--time-limit=1"], "need --run or --source"),
    (["--run=true", "--run-command=c=x"], "need --source"),
    (["--run=true", "--sandbox-read=."], "needs --sandbox")])
def test_the_operators_errors_are_no_verdicts(tmp_path, arguments, message):
    write(tmp_path, {"a.c": C_TWENTY, "a.rb": ""})
    done = blizzard("judge", CASE, *arguments, cwd=tmp_path, code=2)
    assert message in done.stderr and done.stdout == ""


def test_a_missing_compiler_is_named():
    done = blizzard("judge", CASE, "--source", PROGRAMS / "cpp-right.cpp", env={"PATH": "/none"},
                    code=2)
    assert "cannot find g++" in done.stderr


def test_the_file_that_is_named_or_is_main_is_the_one_that_runs(tmp_path):
    helper = "def score():\n    return 20\nif __name__ == '__main__':\n    print(1)\n"
    program = "import unittest\nimport helper\nprint(helper.score())\n"
    write(tmp_path, {"a/main.py": program, "a/helper.py": helper, "b/run.py": program,
                     "b/helper.py": helper})
    for source in ("a", "b/run.py"):
        assert attempt("--source", tmp_path / source)["claimed"] == 20


def test_an_exception_is_named_after_any_amount_of_debug_output(tmp_path):
    write(tmp_path, {"a.py": "import sys\nprint('x\\n' * 200000, file=sys.stderr)\n[][1]\n"})
    assert "IndexError" in str(attempt("--source", tmp_path / "a.py", code=1)["run"])
