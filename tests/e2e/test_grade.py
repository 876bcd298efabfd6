"""blizzard grade: who is in a class, what counts, and the gradebook."""

import csv
import json
import os
import shutil
import unicodedata
from xml.etree import ElementTree

import pytest

from parts import require_jdk
from programs import DATA, SAMPLE, blizzard, finish, start, write
from solutions import CASE, grade, outcomes

RIGHT = "print(20)"
ZERO = "3 1\n0 0 0\n0 0 0\n0 0 0\n1 1\n"
JAVA = "public class %s { public static void main(String[] a) { System.out.println(%s); } }"


def test_every_submission_gets_a_row_whatever_it_holds(tmp_path):
    require_jdk()
    folder = write(tmp_path / "class", {
        "s2.py": RIGHT, "s2.pdf": "report", "s10.v2.py": RIGHT,
        "nested/week 3/a.py": "import util\nprint(util.SCORE)", "nested/week 3/util.py": "SCORE=20",
        "nested/venv/x.py": "", "nested/__MACOSX/._a.py": "", "nested/notes.txt": "",
        "split/main.c": '#include <stdio.h>\n#include "f.h"\nint main() { printf("%d", F()); }',
        "split/f.h": "int F(void);", "split/f.c": "// main() calls it.\nint F(void) { return 20; }",
        "ide/src/module-info.java": "module m {}",
        "ide/src/p/A.java": "package p; " + JAVA % ("A", "B.SCORE"),
        "ide/src/p/B.java": "package p; class B { static int SCORE = 20; }",
        "empty/report.pdf": "", "blank.py": "", "ruby.rb": "", "notepad.py.txt": RIGHT,
        "languages/a.py": RIGHT, "languages/a.c": "int x;",
        "scripts/a.py": RIGHT, "scripts/test_b.py": RIGHT,
        "mains/A.java": JAVA % ("A", 20), "mains/B.java": JAVA % ("B", 20),
        "twice.py": RIGHT, "twice/a.py": RIGHT, "torn.zip": "PK", "huge.py": "#" * (5 << 20),
        "links/.keep": "", "roster.csv": "", ".DS_Store": "", "tests/1.in": SAMPLE})
    shutil.make_archive(folder / "zipped", "zip", folder / "nested")
    (folder / "links/a.py").symlink_to("../s2.py")
    (folder / "copier.py").symlink_to("s2.py")
    (folder / "dangling.py").symlink_to("none")
    os.mkfifo(folder / "pipe.py")
    rows = grade(folder, "--no-sandbox", tests=folder / "tests")
    assert list(rows).index("s2") + 1 == list(rows).index("s10.v2")
    for name, why in {
            "empty": "there is no source file", "ruby": "there is no source file, only ruby.rb",
            "languages": "ambiguous: there is more than one language: a.c, a.py",
            "scripts": "ambiguous: there is more than one program: a.py, test_b.py",
            "mains": "ambiguous: there is more than one program: A.java, B.java",
            "twice": "ambiguous: there is more than one program: twice.py, twice/a.py",
            "torn": "cannot read the archive", "huge": "over the limit of 4 MiB",
            "links": "a.py is a link", "copier": "a link to another submission",
            "dangling": "No such file", "pipe": "not a regular file"}.items():
        row = rows.pop(name)
        assert (row["passed"], row["total"]) == (0, 1) and why in row["first_failure"]["detail"]
        assert row["first_failure"]["verdict"] == "compile_error"
        assert row["points"] is None and why in row["review"]["message"]
    assert not any(row["review"] for row in rows.values())
    assert outcomes(rows) == {"blank": "no_output", **dict.fromkeys(
        ["s2", "s10.v2", "nested", "split", "ide", "zipped", "notepad"], "accepted")}


def test_projects_as_tools_leave_them(tmp_path):
    require_jdk()
    guarded = "def solve():\n    return 20\nif __name__ == '__main__':\n    print(solve())"
    main = "#include <stdio.h>\n%s\nint main() { printf(\"%%d\", SCORE); }"
    legacy = os.fsdecode("과제".encode("cp949"))
    write(tmp_path, {
        "unit/a.py": guarded, "unit/test_a.py": "import a", "unit/check.py": "import unittest",
        "editor/a.py": RIGHT, "editor/tempCodeRunnerFile.py": "x", "editor/new.py": "",
        "editor/env/pyvenv.cfg": "", "editor/env/bin/activate_this.py": "x",
        "maven/src/Main.java": JAVA % ("Main", 20), "maven/src/Old.java": "// class Old {}",
        "maven/test/T.java": "import org.junit.Test; class T {}",
        "layout/src/a.c": main % '#include <score.h>\n#include "b.c"', "layout/src/b.c": "int b=1;",
        "layout/include/score.h": "#define SCORE 20", "layout/include/stdio.h": "#error",
        f"korean/{legacy}/{legacy * 20}.c": main % '#include "점수.h"',
        f"korean/{legacy}/" + unicodedata.normalize("NFD", "점수.h"): "#define SCORE 20",
        "driver/cover/report.js": "window.onload = sort;",
        "driver/main.py": "import a\nprint(a.solve())", "driver/a.py": guarded,
        "readme_kim.py": RIGHT, "upload/.keep": "",
        "checker/a.py": guarded, "checker/compare.py": "import a\n" + RIGHT,
        "clash/A.java": JAVA % ("Main", 20), "clash/Main.java/B.java": "class B {}",
        "link.c": "int main() { return " + "+".join(f"missing{i}()" for i in range(20)) + "; }",
        "deep.py": "".join(f"def f{i}():\n    f{i + 1}()\n" for i in range(30)) + "f0()"})
    shutil.make_archive(tmp_path / "upload/work", "zip", tmp_path / "driver")
    rows = grade(tmp_path, "--no-sandbox")
    for name, why in {"checker": "more than one program", "clash": "Not a directory: Main.java/",
                      "link": "undefined reference to `missing0'", "deep": "NameError"}.items():
        assert why in rows.pop(name)["first_failure"]["detail"]
    assert outcomes(rows) == dict.fromkeys(
        "driver editor korean layout maven readme_kim unit upload".split(), "accepted")


@pytest.fixture
def course(tmp_path):
    return write(tmp_path, {
        "tests/1.in": SAMPLE, "tests/2.in": ZERO,
        unicodedata.normalize("NFD", "class/김철수.py"): "print(20 * (input() != '3 1'))",
        os.fsdecode("class/이영희.py".encode("cp949")): RIGHT,
        "class/=1+1 <b>\033.py": "raise SystemExit('=2, \"x\"')"})


def run(course, *arguments, **options):
    return blizzard("grade", "class", "--tests=tests", "--no-sandbox", *arguments, cwd=course,
                    **options)


def test_the_table_and_a_spreadsheet(course):
    table = run(course, "--output=out/grades.csv").stdout.split("\n")
    assert table[0].split() == "STUDENT PASSED TOTAL TIME MEMORY FIRST FAILURE".split()
    assert table[1].startswith("=1+1 <b>\\x1b ") and table[2].split()[:3] == ["김철수", "2", "2"]
    assert table[3].endswith("2: wrong_answer: expected 0, got 20; ignores_input")
    assert table[8] == "3 students on 2 tests: 1 with full marks"
    saved = (course / "out/grades.csv").read_bytes().decode()
    assert saved.startswith("\ufeffstudent,passed,total,first_failure,") and saved.endswith("\r\n")
    assert [row[:7] for row in csv.reader(saved.splitlines()[1:])] == [
        ["'=1+1 <b>\\x1b", "0", "2", "1", "runtime_error", 'exit code 1: =2, "x"', "python"],
        ["김철수", "2", "2", "", "accepted", "", "python"],
        ["이영희", "1", "2", "2", "wrong_answer", "expected 0, got 20", "python"]]
    assert run(course, "--format=csv").stdout.startswith("\ufeffstudent,")


def test_json_and_junit(course):
    book = json.loads(run(course, "--format=json").stdout)
    assert [slip["name"] for slip in book["summary"].pop("mistakes")] == ["ignores_input"]
    assert book["summary"] == {"students": 3, "full_marks": 1, "tests": 2, "tests_left_out": 0,
                               "complete": True}
    assert [(row["student"], row["passed"], [case["name"] for case in row["cases"]])
            for row in book["students"]] == [
        ("=1+1 <b>\033", 0, ["1", "2"]), ("김철수", 2, ["1", "2"]), ("이영희", 1, ["1", "2"])]
    suites = ElementTree.fromstring(run(course, "--format=junit").stdout)
    assert [(suite.get("name"), suite.get("failures"), suite[0].get("classname"))
            for suite in suites][1:] == [("김철수", "0", "김철수"), ("이영희", "1", "이영희")]


def test_faulty_tests_never_cost_a_mark(course):
    write(course, {"tests/1.ans": "7", "tests/2.ans": "none"})
    shutil.copytree(DATA / "warned", course / "tests/warned")
    done = run(course)
    assert "on 2 tests: 1 with full marks; 5 more tests left out" in done.stdout
    assert done.stderr.count("left out of the marks") == 5
    assert done.stderr.count("tests/1.ans: the answer file says 7") == 1
    assert "because of 5 invalid tests" in run(course, "--strict", code=1).stderr
    assert "no test is left" in blizzard("grade", "class", "--tests=tests/warned", "--no-sandbox",
                                         cwd=course, code=2).stderr


@pytest.mark.parametrize("files, arguments, code, message", [
    ({"tests/3.in": "4 1"}, [], 1, "the test 3 is invalid: tests/3.in:1"),
    ({"tests/assignment.yaml": "groups: [{name: a, tests: x, points: 1}]"}, [], 2, "matches no"),
    ({}, ["--id=a"], 2, "need --server")])
def test_what_stops_the_run_stops_it_before_anyone_is_graded(course, files, arguments, code,
                                                             message):
    write(course, {**files, "class/a.py": f"open('{course}/ran', 'w')", "old.csv": "old"})
    done = run(course, *arguments, "--output=old.csv", code=code)
    assert message in done.stderr and done.stdout == ""
    assert not (course / "ran").exists() and (course / "old.csv").read_text() == "old"


def test_there_must_be_a_class(tmp_path):
    for folder in (tmp_path, tmp_path / "none", CASE):
        assert "found no submission" in blizzard("grade", folder, "--tests", CASE, code=2).stderr


def test_results_are_stored_and_only_changed_work_is_run_again(course, server):
    counted = f"open('{course}/runs', 'a').write('x')\n"
    write(course, {"class/a.py": counted + RIGHT, "class/b/.keep": ""})

    def rows():
        return grade(course / "class", "--no-sandbox", server.flag, "--id=w3", "--label=course=cs",
                     tests=course / "tests")

    first = rows()
    assert first["김철수"]["batch"] == "w3/김철수"
    assert server.batches()["w3/김철수"]["labels"].items() >= {
        "student": "김철수", "course": "cs"}.items()
    assert server.results("w3/a", code=1) == first["a"]["cases"]
    assert rows() == first and (course / "runs").read_text() == "xx"

    write(course, {"class/a.py": counted + "print(0)"})
    second = rows()
    assert second.pop("a")["batch"] == "w3/a~2" and (course / "runs").read_text() == "xxxx"
    assert server.results("w3/a", code=1) == first.pop("a")["cases"] and second == first
    write(course, {"tests/3.in": ZERO})
    assert [(row["batch"], row["total"]) for row in rows().values()][1:3] == [
        ("w3/a~3", 3), ("w3/b~2", 3)]


def test_a_lost_server_leaves_no_gradebook(course, server):
    write(course, {"class/z.py": f"import os, time\nwhile not os.path.exists('{course}/go'):\n"
                                 "    time.sleep(0.05)"})
    client = start("grade", "class", "--tests=tests", "--no-sandbox", "--format=json", server.flag,
                   "--jobs=4", "--wall-limit=100", "--retry-for=0", cwd=course)
    assert "storing the assignment" in next(line for line in client.stderr if "warning" not in line)
    server.kill()
    write(course, {"go": ""})
    assert finish(client, 3).stdout == ""


@pytest.mark.parametrize("site, names", [
    ("canvas", ["kim_LATE_11_901_main-2.py", "kim_LATE_11_902_my_util-1.py", "kim_12_903_a.py",
                "lee_13_904_a.py", "lee_13_905_b.py"]),
    ("moodle", ["kim_11_assignsubmission_file_main.py", "kim_11_assignsubmission_file_my_util.py",
                "kim_12_assignsubmission_file_/a.py", "lee_13_assignsubmission_file/a.py",
                "lee_13_assignsubmission_file/b.py"])])
def test_a_course_sites_names_give_one_row_for_each_student(tmp_path, site, names):
    write(tmp_path, dict(zip(names, ["import my_util", "print(20)", *["print(19)"] * 3])))
    assert outcomes(grade(tmp_path, "--no-sandbox", "--names", site)) == {
        "kim_11": "accepted", "kim_12": "wrong_answer", "lee_13": "compile_error"}
    assert f"--names {site}" in blizzard("grade", tmp_path, "--tests", CASE, "--no-sandbox").stderr


@pytest.mark.parametrize("percent, code", [(50, 0), (51, 1)])
def test_fail_under(tmp_path, percent, code):
    write(tmp_path, {"c/a.py": "print(20)", "t/1.in": SAMPLE, "t/2.in": "3 1" + " 0" * 9 + " 1 1"})
    blizzard("grade", "c", "--tests=t", "--no-sandbox", f"--fail-under={percent}", cwd=tmp_path,
             code=code)


@pytest.mark.parametrize("arguments, why", [
    (["c.zip"], "cannot read the archive"), (["c", "--output=marks.xlsx"], ".csv"),
    (["c", "--output=a", "--output=b", "--format=csv"], "whose suffix gives its format"),
    (["c", "--output=a.csv", "--output=c/a.py"], "would replace")])
def test_what_cannot_be_done_is_said_before_grading(tmp_path, arguments, why):
    write(tmp_path, {"c/a.py": "print(20)", "c.zip": "PK"})
    assert why in blizzard("grade", *arguments, "--tests", CASE, cwd=tmp_path, code=2).stderr
