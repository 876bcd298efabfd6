"""The two promises: programs written for a release keep working, and its data opens whole."""

import json
import shutil
import subprocess
from pathlib import Path

import pytest

import stored_release
import surface
from api import Api
from postgres import PROGRAMS
from programs import ROOT, results
from stored_release import RELEASE, as_owner

RELEASED = set((RELEASE / "surface.txt").read_text().splitlines())


@pytest.mark.plain_only
def test_nothing_released_has_gone_or_changed():
    now = surface.facts()
    assert sorted(RELEASED - now) == [], "this breaks programs written for a release"
    assert sorted(now - RELEASED) == [], "add these to the snapshot, as surface.py says"


@pytest.mark.parametrize("old, new", [
    ("bool strict = 6", "bool strict = 16"), ("bool strict = 6", "bool exact = 6"),
    ("bool strict = 6", "int32 strict = 6"), ("optional int32 score", "int32 score"),
    ("VERDICT_SOLVED = 1;", ""), ("(stream JudgeResponse)", "(JudgeResponse)")])
def test_the_snapshot_catches_a_break_of_the_schema(tmp_path, old, new):
    for path in shutil.copytree(ROOT / "proto", tmp_path / "proto").rglob("*.proto"):
        path.write_text(path.read_text().replace(old, new))
    lost = set(surface.schema_facts()) - set(surface.schema_facts(tmp_path / "proto"))
    assert len(lost & RELEASED) == 1


def as_far_as(old, new):
    """`new` without the keys that later releases have added."""
    if isinstance(old, dict):
        return {key: as_far_as(old[key], new[key]) for key in old}
    if isinstance(old, list):
        return [as_far_as(*pair) for pair in zip(old, new, strict=True)]
    return new


def restored(stored, request, tmp_path):
    """A copy of a SQLite file or a PostgreSQL dump, as a value for --db."""
    if stored.suffix == ".db":
        return shutil.copy(stored, tmp_path)
    database = request.getfixturevalue("postgres")
    subprocess.run([PROGRAMS / "psql", "-Xq", "-vON_ERROR_STOP=1", "-f", stored, database],
                   stdout=subprocess.DEVNULL, check=True)
    return database


@pytest.mark.parametrize("stored", [
    pytest.param(path, id=path.name, marks=[pytest.mark.plain_only] * (path.name != "format-1.db"))
    for path in [*sorted(RELEASE.glob("*.db")), *sorted(RELEASE.glob("*.sql"))]])
def test_a_released_database_opens_whole(stored, request, tmp_path):
    database = restored(stored, request, tmp_path)
    expected = json.loads(Path(f"{stored}.json").read_text())
    server = stored_release.serve(tmp_path, database)
    try:
        mine = as_owner("default")
        assert [case["score"] for case in server.results("waiting", "--wait", **mine)] == [20, 10]
        if link := expected.pop("link", None):
            assert Api(server, link).GetLink().student == "late"
            assert "revoked 1 link" in server.run("links", "--revoke", "--all", **mine).stdout
        if link := expected.pop("course link", None):
            assert Api(server, link).GetCourse().rows[0].points == 2
        if stored.suffix == ".sql":
            assert b"refuse_older_server" not in subprocess.check_output(
                [PROGRAMS / "pg_dump", "--schema-only", database])
        found = stored_release.contents(server)
        assert len(found) == len(expected) >= 4 and as_far_as(expected, found) == expected
        server.run("submit", "-", "--id=waiting", text=stored_release.WAITING, **mine)
        server.run("submit", "examples", "--id=new", "--wait", **mine)
        assert len(results("batches", server.flag, "--label=주=3", "--prefix=m", **mine)) == 1
        if "과목/assignment split" in expected:
            answer = server.run("download", "split", "secret/1", "--answer", **as_owner("과목"))
            assert answer.stdout == stored_release.LONG_ANSWER
        if "default/assignment week" in expected:
            api = Api(server, stored_release.OWNERS["default"])
            assert len(api.work(b"18")) == 3
            rows = results("gradebook", "week", "--wait", server.flag, **mine)
            assert {row["student"]: row["points"] for row in rows} == {
                "late": 1, "torn": None, "김": 1}
    finally:
        server.stop()


@pytest.mark.parametrize("name", ["format-4.db", "format-4.sql"])
def test_marks_that_release_1_1_0_had_lost_come_back_as_moved(name, request, tmp_path, start_server,
                                                              start_worker):
    """That release wrote these files. The assignment has a late penalty of 50%, and revision 2 has
    added its second test. Each student first handed in a program that passes both, and then:

    - late: the same again, late. broken: one that does not compile. Both after revision 2.
    - stale: one that does not compile, before revision 2, which never regraded the first.
    - failed: one that no worker could run. worse: one that runs, and passes nothing.
    - folder: the first came through grade, and a worse one by hand, with `late: false`.

    killed had a SIGKILL stored as a verdict, and excused was late with `late: false`.
    """
    server = start_server("--db", restored(RELEASE / "lost-marks" / name, request, tmp_path))

    def marks(*arguments, **options):
        return {student: (row["points"], row.get("previous_points") if row.get("moved") else None)
                for student, row in server.rows("w", *arguments, **options).items()}

    back = {"late": (2, 1), "broken": (2, 0), "worse": (0, None), "folder": (0, None),
            "excused": (2, None)}
    assert marks(code=3) == {**back, "stale": (1, 0), "failed": (2, None), "killed": (0, None)}
    assert "late 1/2 2/2" in " ".join(server.run("gradebook", "w", code=3).stdout.split())
    start_worker(server.flag)
    after = marks("--wait")
    assert after.items() >= {**back, "stale": (2, 0), "killed": (2, 0)}.items()
    assert after["failed"][0] == 2 and server.rows()["failed"]["state"] == "graded"
    assert [each["kind"] for each in results("history", "w", server.flag)] == [
        "revision", "decision", "decision", "revision", "upgrade"]

    again = Api(server).hand_in("folder", "print(0)", unless_unchanged=True, time_unknown=True)
    assert server.rows("w", "--wait")["folder"]["submission"] != again.id and again.points == 2
