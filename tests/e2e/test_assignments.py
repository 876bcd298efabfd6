"""The commands over GradingService, and the filters and diagnoses of stored batches."""

import datetime
import json

import pytest

from api import Api
from programs import DATA, SAMPLE, blizzard, results, varied_cases, write
from solutions import CASE, PROGRAMS, grade, needs_sandbox

ZERO = "3 1\n0 0 0\n0 0 0\n0 0 0\n1 1\n"
TEN = "3 1\n0 2 2\n1 0 1\n2 2 2\n4 1\n"
STALE_TAIL = DATA / "mistaken/stale-tail.c"


@pytest.fixture
def course(tmp_path):
    """Each run of these programs adds its student's letter to the file `runs`."""
    def program(letter, score):
        return f"open('{tmp_path}/runs', 'a').write('{letter}')\nprint({score})"

    return write(tmp_path, {"tests/1.in": SAMPLE, "tests/2.in": ZERO, "runs": "",
                            "class/a.py": program("a", 20), "class/b.py": program("b", 0)})


def run(course, *arguments, **options):
    return blizzard(*arguments, "--db=course.db", cwd=course, **options)


def grade_here(course, *arguments):
    """Returns what grade printed, and who was run."""
    (course / "runs").write_text("")
    done = run(course, "grade", "class", "--tests=tests", "--id=w", "--no-sandbox", *arguments)
    return done, "".join(sorted((course / "runs").read_text()))


def now():
    return datetime.datetime.now().astimezone().isoformat()


@pytest.mark.plain_only
def test_the_same_class_gives_the_same_gradebook_on_every_path(start_server, start_worker,
                                                               postgres, tmp_path):
    write(tmp_path / "class", {
        "right.c": (PROGRAMS / "c-right.c").read_text(), "stale.c": STALE_TAIL.read_text(),
        "broken.c": "int main() { return x; }", "torn.zip": "PK", "two/a.c": "int x;",
        "two/b.py": "x", "=김.c": "int main() { return 3; }"})
    server = start_server("--db", postgres)
    start_worker(server.flag, languages="c")

    def book(*arguments):
        document = json.loads(blizzard(*arguments, "--format=json", cwd=tmp_path).stdout)
        for row in document["students"]:
            assert row.pop("batch", f"w/{row['student']}") == f"w/{row['student']}"
            for case in row["cases"]:
                for figure in ("cpu_seconds", "wall_seconds", "peak_memory_kib"):
                    del case["run"][figure]
        return document

    command = ["grade", "class", "--tests", DATA / "traps"]
    local = book(*command)
    assert local["summary"]["full_marks"] == 1 and local["summary"]["mistakes"]
    assert book(*command, "--id=w", "--db=a.db") == local
    assert book(*command, "--id=w", "--remote", server.flag) == local
    assert book("gradebook", "w", "--db=a.db") == book("results", "w", server.flag) == local


def test_the_latest_version_counts_even_if_it_was_graded_before(course):
    version_a = (course / "class/a.py").read_text()
    grade_here(course)
    write(course, {"class/a.py": "print(-1)"})
    assert "in place of what was stored for a\n" in grade_here(course)[0].stderr
    then = now()
    write(course, {"class/a.py": version_a})
    assert grade_here(course)[1] == ""

    def row_of_a(*arguments):
        row = results("gradebook", "w", "--db=course.db", *arguments, cwd=course)[0]
        return row["batch"], row["points"]

    assert (row_of_a(), row_of_a("--at", then)) == (("w/a~3", 1), ("w/a~2", 0))
    assert "that is the batch w/a~3" in run(course, "results", "w/a~2", code=1).stderr
    assert run(course, "results", "w/a~3", code=1).stderr == ""
    assert "0 students" in run(course, "gradebook", "w", "--at=2001-01-01").stdout
    assert "is not like 2026-03-01" in run(course, "gradebook", "w", "--at=Tuesday", code=2).stderr


@pytest.mark.plain_only
def test_a_regrade_runs_only_what_changed_and_shows_who_moved(course):
    assert grade_here(course)[1] == "aabb"
    write(course, {"tests/2.in": TEN})
    done, runs = grade_here(course, "--output=marks.csv")
    assert runs == "ab"
    assert done.stdout.split("\n\n")[1].split() == "WHO HAS MOVED FROM TO b 1/2 0/2".split()
    assert (course / "marks.csv").read_text().endswith(
        ",w/b~2,ignores_input,0,2,1,false,,,2,false\n")
    (course / "tests/2.in").unlink()
    assert grade_here(course)[1] == ""
    run(course, "delete", "w/b~3")
    assert grade_here(course)[1] == "b"
    assert grade_here(course, "--time-limit=9")[1] == "ab"


def test_grade_never_runs_a_submission_that_is_not_in_its_folder(course):
    grade_here(course)
    (course / "class/b.py").unlink()
    write(course, {"tests/3.in": TEN})
    done, runs = grade_here(course)
    assert runs == "a" and "until a worker has regraded 1 other submission" in done.stderr
    stored = run(course, "gradebook", "w", code=3)
    assert "2 students on 2 tests" in stored.stdout and "from before the last" in stored.stderr


@needs_sandbox
def test_assign_and_handin_need_no_server_with_a_database(course):
    write(course, {"kim/src/main.py": "import a\nprint(a.X)", "kim/src/a.py": "X = 20",
                   "lee.py": "print(0)", "notes.txt": "", "blank.py": "\n"})
    run(course, "assign", "cannot-run", "--tests=tests", "--run-command=python=no-such-python")
    run(course, "handin", "cannot-run", "lee.py", "--student=lee")
    assert run(course, "assign", "w", "--tests=tests/1.in").stdout == (
        "w is now at revision 1, with 1 test; students can see none\n")
    done = run(course, "handin", "w", "kim/src/main.py", "kim/src/a.py", "--student=kim", "--wait")
    assert "1 accepted" in done.stdout and "submission 1 has 1 of 1 points" in done.stderr
    assert run(course, "handin", "w", "lee.py", "--student=lee").stdout == "2\n"
    assert "\nlee,,,,pending," in run(course, "gradebook", "w", "--format=csv", code=3).stdout
    assert "\nlee,0,1," in run(course, "gradebook", "w", "--wait", "--format=csv").stdout
    regraded = run(course, "assign", "w", "--tests=tests", "--wait").stdout
    assert "FROM TO kim 1/1 1/2 lee 0/1 1/2" in " ".join(regraded.split())
    for arguments, code, why in [
            (["handin", "w", "notes.txt", "--student=kim"], 2, "no source file"),
            (["handin", "w", "blank.py", "--student=kim"], 2, "the program is empty"),
            (["handin", "w", "class", "--student=kim"], 2, "more than one program"),
            (["handin", "x", "lee.py", "--student=kim"], 3, 'there is no assignment "x"'),
            (["assign", "w", "--tests", DATA / "invalid"], 1, "stored nothing"),
            (["gradebook", "cannot-run", "--wait"], 2, "cannot find no-such-python"),
            (["assign", "cannot-run", "--tests=tests", "--run-command=python=no-such-python",
              "--wait"], 2, "cannot find no-such-python"),
            (["handin", "cannot-run", "lee.py", "--student=kim", "--wait"], 2, "no-such-python"),
            (["results", "w", "--case=1"], 2, "is an assignment"),
            (["batches", "--server=127.0.0.1:1"], 2, "either --db or --server")]:
        assert why in run(course, *arguments, code=code).stderr
    listed, _ = json.loads(run(course, "assignments", "--format=json").stdout)["assignments"]
    assert (listed["revision"], listed["submissions"]) == (2, 2)


def test_db_keeps_the_results_of_judge_and_submit(course):
    assert "there is no database" in run(course, "batches", code=2).stderr
    judged = run(course, "judge", "tests", "--run=echo 20", "--format=jsonl", code=1)
    kept = judged.stderr.splitlines()[0].split()[-1]
    assert run(course, "results", kept, "--format=jsonl", code=1).stdout == judged.stdout
    run(course, "submit", "tests", "--id=s")
    assert "2 solved" in run(course, "results", "s").stdout


def test_deleting_an_assignment_takes_its_batches_and_is_logged(course, server):
    grade(course / "class", "--no-sandbox", "--id=w", server.flag)
    assert "with 2 submissions" in server.run("delete", "w", "--force").stderr
    [logged] = server.events("assignment deleted")
    assert logged.items() >= {"assignment": "w", "by": "request", "batches": "2"}.items()
    assert server.batches() == {} and server.run("assignments").stdout == "No assignments.\n"


def test_more_tests_than_fit_a_message(server, tmp_path):
    scores = [score for _, _, score in varied_cases(tmp_path / "tests", 2500)]
    write(tmp_path, {"class/a.py": f"print({scores[0]})"})
    [row] = grade(tmp_path / "class", "--no-sandbox", "--id=w", server.flag,
                  tests=tmp_path / "tests").values()
    assert [case["score"] for case in row["cases"]] == scores
    assert row["points"] == scores.count(scores[0]) and list(server.batches()) == ["w/a"]
    assert server.results("w/a", "--index=2499", code=None)[0]["score"] == scores[-1]


def test_a_larger_class_gets_its_hardest_tests_and_its_spread(tmp_path):
    write(tmp_path, {"tests/1.in": SAMPLE, "tests/2.in": ZERO,
                     **{f"class/{i}.py": f"input(); print({20 if i < 7 else 5})"
                        for i in range(10)}})
    _, hardest, spread, identical, _ = blizzard("grade", "class", "--tests=tests", "--no-sandbox",
                                                cwd=tmp_path).stdout.split("\n\n")
    assert "IDENTICAL" in identical
    assert hardest.split()[5:] == ["2", "10", "100%", "1", "3", "30%"]
    assert [line.split()[:2] for line in spread.split("\n")[1:]] == [["50-59%", "7"], ["0-9%", "3"]]


def test_a_stored_batch_names_the_mistake_as_judge_does(server):
    def mistakes(*arguments, code=1):
        done = server.run(*arguments, "--format=json", code=code)
        return json.loads(done.stdout)["summary"]["mistakes"]

    judged = mistakes("judge", DATA / "traps", "--source", STALE_TAIL)
    assert "stale-tail" in [each["name"] for each in judged]
    assert mistakes("submit", DATA / "traps", "--source", STALE_TAIL, "--id=b", "--wait") == judged
    assert mistakes("results", "b") == mistakes("status", "b", code=0) == judged
    assert "The answers are consistent with" in server.run("results", "b", code=1).stdout


def test_batches_are_filtered_by_label_prefix_and_time(server):
    api = Api(server)
    for name, labels in [("w1/a", {"s": "a"}), ("w1/b", {"s": "b"}), ("w2/a", {"s": "a"})]:
        before_last = now()
        api.SubmitCases(batch_id=name, labels=labels, keep_open=True)
    for flags, found in [(["--label=s=a"], "w2/a w1/a"), (["--prefix=w1/"], "w1/b w1/a"),
                         (["--prefix=w1", "--label=s=a"], "w1/a"), (["--label=s="], ""),
                         (["--since", before_last], "w2/a"),
                         (["--until", before_last], "w1/b w1/a")]:
        assert [each["id"] for each in results("batches", server.flag, *flags)] == found.split()


def test_health(server):
    assert server.run("health").stdout == "serving\n"
    server.stop()
    server.run("health", code=3)


def test_remote_needs_a_server(course):
    assert "--remote needs --server" in blizzard("grade", course / "class", "--tests", CASE,
                                                 "--remote", code=2).stderr
