"""What students are shown: the pages of --feedback, and Gradescope's results.json."""

import json
import os
import re

import pytest

import course
from browser import PHONE
from programs import DATA, SAMPLE, blizzard, empty_board, finish, results, start, wait_until, write
from solutions import needs_sandbox
from web import all_text, plain_text, saved_replies

ECHO = "import sys\ntext = sys.stdin.read()\nprint(text)\nsys.exit(text)"
SETTINGS = """groups:
  - {name: open, tests: "sample-*", points: 10, visible: true}
  - {name: closed, tests: "quokka/*", points: 90}
"""


@pytest.fixture(scope="module")
def tests(tmp_path_factory):
    """Hidden are every trap of `generate`, and a test whose answer is easy to search for."""
    folder = tmp_path_factory.mktemp("tests")
    blizzard("generate", "--family=trap", "--output", folder / "quokka")
    others = tmp_path_factory.mktemp("others")
    blizzard("generate", "--output", others)
    highest = max(others.glob("*.ans"), key=lambda path: int(path.read_text()))
    for suffix in (".in", ".ans"):
        highest.with_suffix(suffix).rename(folder / f"quokka/wombat{suffix}")
    return write(folder, {"sample-1.in": SAMPLE, "assignment.yaml": SETTINGS})


def check_nothing_hidden_shows(shown, tests):
    text = " ".join(shown.split())
    assert not re.search("quokka|wombat|trap-", text)
    answer = (tests / "quokka/wombat.ans").read_text().strip()
    assert len(answer) > 3 and not re.search(rf"\b{answer}\b", text)
    for path in (tests / "quokka").glob("*.in"):
        assert " ".join(path.read_text().split())[:100] not in text, path.name


def check_it_fails(board, program, said):
    [result] = results("judge", "-", "--source", program, text=board, code=1)
    assert f"answer is {result['score']}. Your program printed {result['claimed']}." in said


@pytest.fixture(scope="module")
def pages(tests, tmp_path_factory):
    folder = write(tmp_path_factory.mktemp("week"), {
        "class/echo.py": ECHO, "class/wrong.py": course.MISTAKEN, "class/two/a.py": "1",
        "class/two/b.py": "2", "class/<b>.c": "".join(f"#error <i>{i}\n" for i in range(40))})
    blizzard("grade", "class", "--tests", tests, "--feedback=pages", cwd=folder)
    return folder / "pages"


@pytest.mark.plain_only
@needs_sandbox
def test_a_page_tells_what_helps_and_nothing_hidden(pages, tests):
    shown = {path.stem: plain_text(path) + all_text(saved_replies(path))
             for path in pages.iterdir()}
    assert sorted(shown) == ["<b>", "echo", "two", "wrong"]
    for text in shown.values():
        check_nothing_hidden_shows(text, tests)
    assert shown["echo"].count(SAMPLE) == 3  # Its input, output and standard error.
    assert "#error <i>39" in shown["<b>"]
    assert not re.search("<[bi]>", (pages / "<b>.html").read_text())
    assert "more than one program: a.py, b.py" in shown["two"] and "points" not in shown["two"]
    assert "stack-cascade" in shown["wrong"] and "10 of 10" in shown["wrong"]
    board = re.search("of the tests:\n(.*?)The right", shown["wrong"], re.S)[1]
    assert int(board.split()[0]) <= 5
    check_it_fails(board, DATA / "mistaken/stack-cascade.py", shown["wrong"])


@pytest.mark.plain_only
@needs_sandbox
def test_a_saved_page_shows_the_feedback_and_plays_the_replay(pages, page):
    page.set_screen(**PHONE)
    for name, text in [("<b>", "#error <i>39"), ("two", "a.py, b.py"), ("echo", SAMPLE),
                       ("wrong", "Fix Remove all runs of four or more together")]:
        page.open(pages / f"{name}.html")
        assert text in page.text() and page.text("h1") == f"Feedback for {name}"
    before = page.text("#position")
    page.click("#next")
    assert page.text("#position") != before
    page.review("feedback-saved")


def test_pages_of_a_stored_class_stay_in_their_folder_and_apart(tmp_path, server, start_worker):
    write(tmp_path, {"t/1.in": SAMPLE, "t/assignment.yaml": "find_failing_board: yes",
                     "a.py": "print(0)"})
    start_worker(server.flag)
    server.run("assign", "w", "--tests=t", cwd=tmp_path)
    for student in ("../Kim", ".._kim"):
        server.run("handin", "w", "a.py", "--student", student, cwd=tmp_path)
    server.run("gradebook", "w", "--wait", "--feedback=out", cwd=tmp_path)
    assert sorted(os.listdir(tmp_path / "out")) == ["_._Kim.html", "_._kim~2.html"]
    page = tmp_path / "out/_._Kim.html"
    assert "Your program printed 0." in plain_text(page)
    assert SAMPLE not in all_text(saved_replies(page))


def gradescope(tmp_path, tests, files, *arguments, code=1):
    write(tmp_path / "submission", files)
    blizzard("judge", tests, "--source=submission", "--format=gradescope", "--output=results.json",
             *arguments, cwd=tmp_path, code=code)
    return json.loads((tmp_path / "results.json").read_text())


def scores(report):
    return {test["name"]: (test["score"], test["max_score"]) for test in report["tests"]}


@pytest.mark.plain_only
def test_gradescope_has_the_groups_and_the_feedback(tmp_path, tests):
    report = gradescope(tmp_path, tests, {"a.py": course.MISTAKEN})
    assert scores(report) == {"sample-1": (0, 0), "open": (10, 10),
                              "closed": (pytest.approx(report["score"] - 10), 90)}
    assert 10 < report["score"] < 100 and "stack-cascade" in report["output"]
    board = re.search("of the tests:\n(.*)The right", report["output"], re.S)[1]
    check_it_fails(board, DATA / "mistaken/stack-cascade.py", report["output"])
    echoed = gradescope(tmp_path, tests, {"a.py": ECHO})
    for each in (report, echoed):
        check_nothing_hidden_shows(json.dumps(each).replace("\\n", " "), tests)


@pytest.mark.parametrize("files, arguments, code, said", [
    ({"report.pdf": ""}, [], 2, "there is no source file, only report.pdf"),
    ({"a.py": "1", "b.py": "2"}, [], 2, "more than one program: a.py, b.py"),
    ({"a.c": "int main() { return missing; }"}, [], 1, "does not compile:\na.c: In function"),
    ({"a.c": ""}, ["--build-command=c=no-cc"], 2, "this is not your score"),
    ({"a.py": ""}, ["--assignment=none.yaml"], 2, "this is not your score")])
def test_gradescope_always_says_why(tmp_path, tests, files, arguments, code, said):
    report = gradescope(tmp_path, tests, files, *arguments, code=code)
    assert said in report["output"] and report["score"] == 0
    assert arguments or scores(report)["closed"] == (0, 90)


@pytest.mark.plain_only
def test_gradescope_ends_in_time_with_what_has_been_run(tmp_path):
    write(tmp_path, {f"t/{i}.in": empty_board(i) for i in range(1, 100)})
    slow = "import time\ntime.sleep(input() != '3 1')\nprint(0)"
    report = gradescope(tmp_path, "t", {"a.py": slow}, "--total-time=6", "--jobs=1")
    assert 1 <= report["score"] <= 7
    assert f"not run on {99 - report['score']} tests, because time ran out" in report["output"]


def test_a_program_cannot_keep_a_hidden_input_for_a_visible_run(tmp_path):
    write(tmp_path, {"t/hidden.in": empty_board(77), "t/sample.in": SAMPLE})
    keeps = "cmp -s - t/hidden.in && touch kept; [ -e kept ] && echo 7777 || echo 5"
    report = json.loads(blizzard("judge", "t", "--run", keeps, "--format=gradescope", "--jobs=1",
                                 cwd=tmp_path, code=1).stdout)
    hidden, visible = report["tests"]
    assert "got 7777" in hidden["output"] and "Your program printed" in report["output"]
    assert "7777" not in visible["output"] + report["output"]
    (tmp_path / "kept").unlink()
    stored = blizzard("judge", "t", "--run", keeps, "--format=gradescope", "--jobs=1", "--db=a.db",
                      cwd=tmp_path, code=1).stdout
    assert ["7777" in test["output"] for test in json.loads(stored)["tests"]] == [True, False]


def test_a_killed_autograder_leaves_a_report(tmp_path):
    write(tmp_path, {"1.in": SAMPLE})
    process = start("judge", "1.in", "--run=sleep 100", "--wall-limit=200", "--format=gradescope",
                    "--output=results.json", cwd=tmp_path)
    wait_until((tmp_path / "results.json").exists)
    process.kill()
    finish(process, -9)
    assert "did not finish" in json.loads((tmp_path / "results.json").read_text())["output"]


@pytest.mark.skipif(os.getuid() != 0, reason="only root has rights to give up")
def test_gradescope_does_not_run_or_build_as_root_even_with_no_sandbox(tmp_path):
    write(tmp_path, {"t/sample.in": SAMPLE, "secret.h": "#define SCORE 20"})
    whoami = "import os\nprint(os.getuid() + len(os.getgroups()))"
    assert "got 65534" in gradescope(tmp_path, "t", {"a.py": whoami},
                                     "--no-sandbox")["tests"][0]["output"]
    (tmp_path / "submission/a.py").unlink()
    report = gradescope(tmp_path, "t", {"a.c": f'#include "{tmp_path}/secret.h"'}, "--no-sandbox")
    assert "Permission denied" in report["output"]
