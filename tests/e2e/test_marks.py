"""Marks through the built programs. The rules themselves are tested in tests/service/grading."""

import csv
import datetime
import json
import os
import pty
import re

import pytest

from api import Api
from programs import DATA, SAMPLE, blizzard, empty_board, json_lines, results, write
from solutions import PROGRAMS, needs_sandbox
from web import plain_text

RIGHT = (PROGRAMS / "python-right.py").read_text()
PAST_DUE = "due: 2001-01-01 00:00\nlate_penalty: 20\n"
GROUPS = """groups:
  - {name: all, tests: "all/*", points: 60, scoring: all}
  - {name: each, tests: "each/*", points: 40}
"""
TOO_LARGE = "101 1\n" + ("0 " * 101 + "\n") * 101 + "1 1\n"


@pytest.fixture
def server(start_server, database):
    return start_server("--db", database, http=True, tokens=True)


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return write(tmp_path, {"t/1.in": SAMPLE, "t/2.in": empty_board(1), "right.py": RIGHT,
                            "half.py": "input(); print(20)", "broken.py": "print("})


def settings(text):
    with open("t/assignment.yaml", "w") as file:
        file.write(text)


def marks(server, *arguments, **options):
    return {name: (row["points"], row["submission"])
            for name, row in server.rows("w", *arguments, **options).items()}


def table(text):
    return " ".join(text.split())


def test_a_late_or_broken_hand_in_leaves_the_mark_and_says_so(folder, server, start_worker):
    start_worker(*server.flags)
    settings(PAST_DUE)
    server.run("assign", "w", "--tests=t")
    api = Api(server)
    api.graded(api.hand_in("kim", RIGHT, hand_in_time={"seconds": 1}))
    late = server.run("handin", "w", "right.py", "--student=kim", "--wait").stderr
    assert "has 1.6 of 2 points" in late and "kim has 2/2, from submission 1" in late
    server.run("handin", "w", "broken.py", "--student=kim", "--wait", code=1)
    assert ("EARLIER VERSION COUNTS SUBMISSION WHY kim 1 the later submission 3 does not compile"
            in table(server.run("gradebook", "w").stdout))
    row = server.rows()["kim"]
    assert (row["points"], row["late"], row["latest_submission"]) == (2, False, "3")
    assert "that is the batch w/kim\n" in server.run("results", "w/kim~3", code=1).stderr


@needs_sandbox
def test_grade_on_an_unchanged_folder_undoes_neither_a_hand_in_nor_a_penalty(folder, server):
    settings(PAST_DUE)
    write(folder, {"class/kim.py": "input(); print(20)"})
    grade = ["grade", "class", "--tests=t", "--id=w"]
    server.run(*grade)
    Api(server, server.link("w", "kim").split("=")[1]).hand_in("kim", RIGHT)
    server.run("handin", "w", "right.py", "--student=lee")
    write(folder, {"class/lee.py": RIGHT})
    done = server.run(*grade, "--format=jsonl")
    assert "for kim, submission 2 counts, and not these files" in done.stderr
    assert [row["points"] for row in json_lines(done.stdout)] == [1.6, 1.6]
    assert marks(server) == {"kim": (1.6, "2"), "lee": (1.6, "3")}


def test_grade_without_a_sandbox_runs_nothing_that_came_by_a_link(folder, server):
    write(folder, {"class/kim.py": RIGHT})
    grade = ["grade", "class", "--tests=t", "--id=w", "--no-sandbox"]
    server.run(*grade)
    Api(server, server.link("w", "kim").split("=")[1]).hand_in("kim", f"open('{folder}/ran', 'w')")
    assert "kim 2 2" in table(server.run(*grade, code=3).stdout)
    assert not (folder / "ran").exists()


def test_decisions_outlast_older_settings_and_are_in_the_history(folder, server, start_worker):
    start_worker(*server.flags)
    settings(PAST_DUE)
    server.run("assign", "w", "--tests=t")
    for student, program in [("kim", "right"), ("lee", "right"), ("park", "right"),
                             ("park", "half"), ("gone", "half")]:
        server.run("handin", "w", program + ".py", "--student", student, "--wait", code=None)
    settings(PAST_DUE + "students:\n  kim: {late: false}\n  kym: {late: false}")
    done = server.run("assign", "w", "--tests=t")
    assert "is unchanged at revision 1" in done.stdout and "student kim: late: false" in done.stdout
    assert done.stderr == ("blizzard: warning: t/assignment.yaml:5: no submission or link is from "
                           "kym; check the spelling\n")
    assert server.run("student", "w", "lee", "--due=2099-01-01T00:00Z", "--reason=ill").stdout == (
        "lee has 2/2, from submission 2\n  due: 2099-01-01T00:00:00Z\n")
    server.run("student", "w", "park", "--count=4")
    server.run("student", "w", "gone", "--withdraw")
    server.run("student", "w", "absent", "--points=1.5", "--reason", "=by \033mail")
    settings(PAST_DUE.replace("20\n", "50\n"))
    assert "\n  late_penalty: 20 -> 50\n" in server.run("assign", "w", "--tests=t", "--wait").stdout
    assert marks(server) == {"absent": (1.5, ""), "kim": (2, "1"), "lee": (2, "2"),
                             "park": (0.5, "4")}

    write(folder, {"roster.txt": "absent\ngone\nkim\nlee\npark\n"})
    server.run("gradebook", "w", "--roster=roster.txt", "--feedback=pages",
               *(f"--output=out.{suffix}" for suffix in ("csv", "xml", "html")))
    lines = list(csv.DictReader((folder / "out.csv").read_text("utf-8-sig").splitlines()))
    assert [(line["points"], line["overridden"], line["review"]) for line in lines[:2]] == [
        ("1.5", "true", ""), ("2", "false", "")] and len(lines) == 4
    server.run("student", "w", "kim", "--points=0.25")
    server.run("gradebook", "w", "--feedback=pages")
    assert "0.25 of 2 points, as the course staff" in plain_text(folder / "pages/kim.html")
    assert results("student", "w", "kim", "--reset", *server.flags)[0]["points"] == 1

    events = results("history", "w", *server.flags)
    assert [(each["kind"], each["student"]) for each in events] == [
        ("revision", None),
        *(("decision", name) for name in "kim kym lee park gone absent".split()),
        ("revision", None), ("decision", "kim"), ("decision", "kim")]
    assert (events[3]["author"], events[3]["reason"]) == ("default", "ill")
    assert "reason: =by \\x1bmail" in server.run("history", "w").stdout
    first = Api(server).ListEvents(assignment_id="w", page_size=9)
    assert len(Api(server).ListEvents(assignment_id="w",
                                      page_token=first.next_page_token).events) == 1
    for arguments, code, why in [
            (["kim", "--due=2099-01-01"], 2, "not a date with a time"),
            (["kim", "--points=-1"], 2, "not a number from 0"),
            (["kim", "--count=3"], 2, "kim has no submission 3; theirs are 1"),
            (["kim", "--reason=x"], 2, "the decision is empty"),
            (["nobody"], 3, "no submission"), (["nobody", "--withdraw"], 0, "check the spelling")]:
        assert why in server.run("student", "w", *arguments, code=code).stderr


@needs_sandbox
def test_rejudge_builds_and_runs_afresh_and_lists_who_moved(folder):
    def run(*arguments, **options):
        return blizzard(*arguments, "--db=db", **options)

    write(folder, {"class/kim.c": '#include <stdio.h>\n'
                                  'int main() { puts(ANSWER); }', "class/lee.py": RIGHT,
                   "bin/cc": f'#!/bin/sh\nexec gcc -DANSWER=\\"$(cat {folder}/answer)\\" "$@"',
                   "answer": "7"})
    (folder / "bin/cc").chmod(0o755)
    grade = ["grade", "class", "--tests=t", "--id=w", "--no-sandbox",
             "--build-command=c=bin/cc -o {program} {sources}"]
    assert "kim 0 2" in table(run(*grade).stdout)
    write(folder, {"answer": "20"})
    assert "kim 0 2" in table(run(*grade).stdout)
    run("rejudge", "w", "--student=kim", "--reason=mended")
    assert "FROM TO kim 0/2 1/2" in table(run(*grade).stdout)
    assert "1 student on 2 tests" in run("rejudge", "w", "--student=lee", "--wait").stdout
    assert [row["batch"] for row in results("gradebook", "w", "--db=db")] == ["w/kim~2", "w/lee~2"]
    assert "no submission to rejudge" in run("rejudge", "w", "--student=kym", code=2).stderr


def test_a_class_is_deleted_only_on_purpose(folder, server):
    server.run("assign", "w", "--tests=t")
    server.run("submit", "t", "--id=w")
    server.run("handin", "w", "right.py", "--student=kim")
    assert "deleted batch" in server.run("delete", "w").stderr
    assert "--force deletes it" in server.run("delete", "w", text="y\n", code=2).stderr
    for answer, code in [(b"\n", 2), (b"y\n", 0)]:
        assert len(server.rows(code=3)) == 1
        ours, theirs = pty.openpty()
        os.write(ours, answer)
        server.run("delete", "w", stdin=theirs, stderr=theirs, code=code)
        assert b"Delete them all" in os.read(ours, 4096)
        for end in (ours, theirs):
            os.close(end)
    server.run("assign", "w", "--tests=t")
    assert "with 0 submissions" in server.run("delete", "w").stderr


def test_a_failed_submission_is_graded_when_a_worker_comes(folder, start_server, start_worker,
                                                           database):
    server = start_server("--db", database, "--worker-timeout=1s", "--worker-lease=1")
    server.run("assign", "w", "--tests=t")
    server.run("handin", "w", "right.py", "--student=kim", "--wait", code=3)
    then = datetime.datetime.now().astimezone().isoformat()
    start_worker(*server.flags)
    assert marks(server, "--wait") == marks(server, "--at", then) == {"kim": (2, "1")}


def test_answers_of_other_rules_grade_nobody(folder):
    # With no direction 0, the inputs are valid under both rules.
    cases = {"1": SAMPLE, "2": "3 1\n0 2 2\n1 0 1\n2 2 2\n1 1\n", "3": empty_board(1)}
    for name, text in cases.items():
        write(folder, {f"other/{name}.in": text, "class/kim.py": RIGHT,
                       f"other/{name}.ans": blizzard("solve", "--rules=codetree",
                                                     text=text).stdout})
    for command in (["grade", "class", "--tests=other", "--no-sandbox"],
                    ["assign", "w", "--tests=other", "--db=db"],
                    ["judge", "other", "--source=right.py", "--format=gradescope"]):
        done = blizzard(*command, code=2)
        assert "all fit --rules codetree" in done.stderr and done.stdout == ""
    assert "all fit --rules codetree" in blizzard("grade", "class", "--tests", DATA / "codetree",
                                                  "--no-sandbox", code=2).stderr


def test_fail_under_counts_the_missing_and_feedback_makes_no_revision(folder):
    write(folder, {"class/kim.py": RIGHT, "class/lee.py": "input(); print(20)",
                   "all.txt": "kim\nlee\n", "more.txt": "kim\nlee\npark\n"})
    grade = ["grade", "class", "--tests=t", "--no-sandbox", "--db=db", "--id=w", "--fail-under=50"]
    blizzard(*grade, "--roster=all.txt")
    assert "1 student passed under 50%" in blizzard(*grade, "--roster=more.txt", code=1).stderr
    assert [row["batch"] for row in results(*grade, "--feedback=pages")] == ["w/kim", "w/lee"]
    assert "fails this board" in plain_text(folder / "pages/lee.html")
    assert results("assignments", "--db=db")[0]["revision"] == 1


@pytest.mark.plain_only
def test_one_class_gets_the_same_points_on_every_path(folder, server, start_worker, page):
    programs = {"right": RIGHT, "broken": "print(", "zero": "input(); print(0)",
                "bounded": "import io, sys\ntext = sys.stdin.read()\nassert len(text) < 9999\n"
                           "sys.stdin = io.StringIO(text)\n" + RIGHT}
    expected = {"bounded": 100, "broken": 0, "right": 100, "zero": 80}
    write(folder, {"tests/assignment.yaml": GROUPS, "tests/all/1.in": empty_board(1),
                   "tests/all/2.in": TOO_LARGE, "tests/all/3.in": empty_board(3),
                   "tests/each/1.in": SAMPLE, "tests/each/2.in": empty_board(2),
                   **{f"class/{name}.py": text for name, text in programs.items()}})
    start_worker(*server.flags)

    def summary(*arguments):
        return json.loads(server.run(*arguments, "--format=json", code=None).stdout)["summary"]

    graded = results("grade", "class", "--tests=tests", "--id=w", "--remote", *server.flags)
    book = Api(server).GetGradebook(assignment_id="w")
    page.open(server.page("assignment=w"))
    shown = dict(re.findall(r"([a-z]+)\s+(\d+) / 100", page.text("#grid")))
    for (name, points), row, api_row in zip(expected.items(), graded, book.rows, strict=True):
        source = f"--source=class/{name}.py"
        gradescope = blizzard("judge", "tests", source, "--format=gradescope", code=None).stdout
        found = {"grade": row["points"], "api": api_row.points, "class page": int(shown[name]),
                 "judge": summary("judge", "tests", source)["points"],
                 "gradescope": json.loads(gradescope)["score"],
                 "submit": summary("submit", "tests", source, "--id", name, "--wait")["points"],
                 "results": summary("results", name)["points"],
                 "the student's batch": summary("results", row["batch"])["points"]}
        page.open(server.link("w", name))
        found["own page"] = int(page.text(".points").split()[0])
        assert found == dict.fromkeys(found, points), name


def test_grade_and_gradebook_agree_on_those_who_are_only_on_the_roster(folder, server):
    write(folder, {"class/kim_11_901_main.py": RIGHT,
                   "export.csv": "Student,ID,Section,Blizzard (7)\nPoints Possible,,,2\n"
                                 "Kim,11,1,\nLee Su,12,1,\nGone,13,1,\n"})
    upload = ["--roster=export.csv", "--format=canvas", "--fail-under=50"]
    grade = ["grade", "class", "--names=canvas", "--tests=t", "--id=w", "--no-sandbox", *upload]
    assert "2 students passed under" in server.run(*grade, code=1).stderr
    server.run("student", "w", "Lee Su_12", "--points=1.5")
    server.run("student", "w", "Gone_13", "--withdraw")
    for command in (grade, ["gradebook", "w", *upload]):
        assert server.run(*command).stdout.splitlines()[2:] == [
            "Kim,11,1,2", "Lee Su,12,1,1.5", "Gone,13,1,"]
