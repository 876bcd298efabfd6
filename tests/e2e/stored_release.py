"""The databases in tests/data/release, which every later version must open whole.

As a program, it writes those of a new database format, whose version is its argument.
The files of a released format are never written again.
"""

import json
import sqlite3
import subprocess
import sys
import tempfile
from contextlib import closing
from pathlib import Path

from postgres import PROGRAMS, Cluster
from problems import SPLIT_RIGHT, split_problem
from programs import DATA, ROOT, SAMPLE, Server, results, wait_until, write

RELEASE = DATA / "release"
OWNERS = {"default": "default-owners-token", "과목": "another-owners-token"}
WAITING = f"{SAMPLE}3 1\n0 2 2\n1 0 1\n2 2 2\n4 1\n"  # Worth 20 and 10.
LONG_ANSWER = "for the checker\n" * 300  # More than a case holds.


def serve(folder, database):
    write(folder, {"tokens": "".join(f"{name} {token}\n" for name, token in OWNERS.items())})
    return Server(folder, "--db", database, "--tokens=tokens")


def as_owner(name):
    return {"env": {"BLIZZARD_TOKEN": OWNERS[name]}, "cwd": ROOT}


def contents(server):
    """Every batch but the waiting one, and each of its cases with its input. Then gradebooks."""
    found = {}
    for owner in OWNERS:
        for batch in results("batches", server.flag, **as_owner(owner)):
            if batch["id"] == "waiting":
                continue
            found[f"{owner}/{batch['id']}"] = {"batch": batch, "cases": [
                results("results", batch["id"], f"--index={i}", server.flag, code=None,
                        **as_owner(owner))[0] for i in range(batch["summary"]["total"])]}
        for each in results("assignments", server.flag, **as_owner(owner)):
            found[f"{owner}/assignment {each['id']}"] = {"assignment": each, "rows": results(
                "gradebook", each["id"], server.flag, code=None, **as_owner(owner))}
    return found


def fill(folder, database, run_sql, hold, release):
    server = serve(folder, database)
    mine, theirs = as_owner("default"), as_owner("과목")
    data = DATA.relative_to(ROOT)
    mixed = [data / "traps/simultaneous-5.in", data / "warned/gap.in", data / "invalid/marble-4.in",
             data / "messy/title-korean.in"]
    server.run("submit", *mixed, "--id=mixed", "--label=주=3", "--wait", code=1, **mine)
    server.run("submit", "examples", "--id=mixed", "--run=echo 14; echo note >&2", "--wait", code=1,
               **theirs)
    server.run("submit", data / "codetree", "--rules=codetree", "--id=codetree", "--wait", **mine)
    write(folder, {"class/김.py": "print(14)", "class/torn.zip": "PK",
                   "groups.yaml": "groups: [{name: 전부, tests: '*', points: 3}]"})
    for tests in ("examples/chain-reaction.in", "examples"):
        server.run("grade", folder / "class", "--tests", tests, "--id=week", "--no-sandbox",
                   "--assignment", folder / "groups.yaml", **mine)
    write(folder / "split", {**split_problem(), "secret/1.ans": LONG_ANSWER})
    write(folder, {"others/kim.py": SPLIT_RIGHT})
    server.run("grade", "others", "--tests=split", "--id=split", "--no-sandbox",
               **{**theirs, "cwd": folder})
    late = write(folder, {"late.py": "print(18)"}) / "late.py"
    server.run("handin", "week", late, "--student=late", **mine)
    write(folder, {"list.csv": "학번,이름\n20260001,kim\n20260002,학생나\n"})
    server.run("roster", folder / "list.csv", **theirs)
    course_link = server.run("links", "--student=kim", "--url=http://a", **theirs).stdout
    link = server.run("links", "week", "--student=late", "--url=http://a", **mine).stdout
    wait_until(lambda: "no worker" in server.run("gradebook", "week", code=3, **mine).stdout)
    run_sql(hold)
    for name in ("cancelled", "waiting"):
        server.run("submit", "-", "--id", name, text=WAITING, **mine)
    server.run("cancel", "cancelled", **mine)
    found = {**contents(server), "link": link.split("=")[1].strip(),
             "course link": course_link.split("=")[1].strip()}
    server.stop()
    run_sql(release)
    return json.dumps(found, ensure_ascii=False, indent=1) + "\n"


def main(version):
    stem = RELEASE / f"format-{version}"
    assert not list(RELEASE.glob(stem.name + "*")), "that format has its files already"
    with tempfile.TemporaryDirectory() as name, Cluster() as cluster:
        def in_sqlite(sql):
            with closing(sqlite3.connect(f"{stem}.db")) as database:
                database.executescript(sql)

        # The triggers keep workers from taking chunks, so that some are stored as waiting.
        Path(f"{stem}.db.json").write_text(fill(
            Path(name), f"{stem}.db", in_sqlite,
            "CREATE TRIGGER hold BEFORE UPDATE ON queue BEGIN SELECT RAISE(ABORT, 'held'); END",
            "DROP TRIGGER hold; VACUUM"))
        url = cluster.new_database()
        Path(f"{stem}.sql.json").write_text(fill(
            Path(name), url, lambda sql: cluster.sql(sql, url),
            "ALTER TABLE queue ADD CONSTRAINT hold CHECK (lease = 0)",
            "ALTER TABLE queue DROP CONSTRAINT hold"))
        dump = subprocess.check_output([PROGRAMS / "pg_dump", "--no-owner", "--inserts",
                                        "--exclude-table-data=reserve", url])
        Path(f"{stem}.sql").write_bytes(b"".join(
            line for line in dump.splitlines(True) if line[:1] not in b"-\\\n"))


if __name__ == "__main__":
    main(int(sys.argv[1]))
