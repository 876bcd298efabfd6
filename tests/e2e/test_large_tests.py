"""Inputs and answers that are larger than a message."""

import os
import random

import pytest

from api import Api, Code
from problems import SUMS_IN_C, sums_test, under
from programs import blizzard, results, write

ANSWERS = "--rules=answers"
LARGE = sums_test("large", random.Random(1).choices(range(10**9), k=700_000))  # 7 and 11 MB.
LAST = LARGE["large.ans"].split()[-1]
WRONG_AT_THE_END = SUMS_IN_C.replace("total += next", f"(total += next) % {LAST}")


@pytest.fixture
def folder(tmp_path):
    return write(tmp_path, {**under("t", LARGE), "class/kim.c": SUMS_IN_C,
                            "class/lee.c": WRONG_AT_THE_END})


def sparse(path, mib):
    path.parent.mkdir(exist_ok=True)
    path.touch()
    os.truncate(path, mib << 20)


def test_the_whole_of_an_output_is_compared_and_only_its_start_is_kept(folder, server):
    assert results("judge", "t", ANSWERS, "--source=class/kim.c", cwd=folder)
    server.run("submit", "t", ANSWERS, "--source=class/lee.c", "--id=b", "--wait", cwd=folder,
               code=1)
    assert server.results("b", code=1)[0]["difference"] == {
        "line": 700_000, "expected": LAST, "got": "0"}
    shown = server.run("results", "b", "--index=0", code=1).stdout
    assert "MiB in all)" in shown and len(shown) < 12_000


def test_an_output_limit_that_no_program_could_meet_is_refused(folder):
    done = blizzard("grade", "class", "--tests=t", ANSWERS, "--output-limit=1", cwd=folder, code=2)
    assert "no program could pass" in done.stderr


def test_a_worker_fetches_a_test_once_and_the_staff_can_download_it(folder, start_server,
                                                                    start_worker, database):
    def calls(method):
        return sum(value for name, value in server.metrics().items()
                   if name.startswith("blizzard_rpcs_total") and method in name)

    server = start_server("--db", database, "--metrics-listen=127.0.0.1:0", tokens=True, http=True)
    start_worker(*server.flags, languages="c")
    server.run("assign", "w", "--tests=t", ANSWERS, cwd=folder)
    server.run("handin", "w", "class/kim.c", "--student=kim", "--wait", cwd=folder)
    first = calls("GetContent")
    server.run("handin", "w", "class/lee.c", "--student=lee", "--wait", cwd=folder, code=1)
    assert calls("GetContent") == first > 2

    sent = calls("UploadFile")
    server.run("assign", "w", "--tests=t", ANSWERS, cwd=write(folder, sums_test("t/more", [1])))
    assert calls("UploadFile") == sent + 2 > 10  # It only asks for each file.

    for flags, name in [([], "large.in"), (["--answer"], "large.ans")]:
        server.run("download", "w", "large", *flags, "--output=got", cwd=folder)
        assert (folder / "got").read_text() == LARGE[name]
    assert "there is no test" in server.run("download", "w", "small", code=2).stderr
    student = Api(server).as_student("kim")
    assert student.refusal("GetTestFile", assignment_id="w", answer_of="large")[0] == (
        Code.PERMISSION_DENIED)


def test_a_worker_whose_cache_is_too_small_still_grades(folder, server, start_worker):
    start_worker(server.flag, "--cache-size=1", "--jobs=2", languages="c")
    server.run("grade", "class", "--tests=t", ANSWERS, "--id=w", "--remote", cwd=folder)
    assert {name: row["points"] for name, row in server.rows().items()} == {"kim": 1, "lee": 0}


def test_too_much_is_refused_before_it_is_read(tmp_path, server):
    for i in range(9):
        sparse(tmp_path / f"many/{i}.in", 250)
        sparse(tmp_path / f"many/{i}.ans", 0)
    sparse(tmp_path / "one/1.in", 257)
    write(tmp_path, {"one/1.ans": "1", "class/kim.py": ""})
    for tests, limit, code in [("many", "of 2.0 GiB", 2), ("one", "MiB for a test", 1)]:
        for command in (["assign", "w", server.flag], ["grade", "class"]):
            done = blizzard(*command, "--tests", tests, ANSWERS, cwd=tmp_path, code=code)
            assert limit in done.stderr, command
    assert server.database.stat().st_size < 1 << 20
