"""Measures a course's totals, and a decision and a regrade in a small class and a large one."""

import contextlib
import json
import statistics
import sys
import tempfile
from pathlib import Path

from api import Api
from class_bench import running
from cpu_time import cpu_seconds
from postgres import Cluster
from programs import Server, Worker, blizzard, empty_board, write
from run_bench import seconds
from speed_bench import cpu_so_far

STUDENTS, WEEKS, TESTS = 1_000, 15, 30
CLASSES = (100, 10_000)
REGRADED = (1_000, 10_000)
PROGRAMS = ["print(0)", "print(4)", "print(12)"]  # Students share runs, so the set-up is quick.


@contextlib.contextmanager
def course_of(folder, database, size, weeks):
    """Each student has handed in once a week, and been graded."""
    lines = [f"{26000000 + i},S{i}\n" for i in range(size)]
    write(folder, {"list.csv": "ID,Name\n" + "".join(lines)})
    with running(Server(folder, "--db", database)) as server:
        server.run("roster", folder / "list.csv")
        api = Api(server)
        with running(Worker(folder, server.flag, "--languages=python")):
            for week in map(str, range(weeks)):
                server.run("assign", week, "--tests", folder / "tests")
                for i in range(size):
                    last = api.hand_in(str(26000000 + i), PROGRAMS[i % 3], assignment_id=week)
                    if i % 500 == 2 or i == size - 1:
                        api.graded(last)
            server.run("gradebook", "--wait")
        yield server


def show_totals(folder, kind, database):
    with course_of(folder, database, STUDENTS, WEEKS) as server:
        rows = json.loads(server.run("gradebook", "--format=json").stdout)["students"]
        assert len(rows) == STUDENTS and {row["max_points"] for row in rows} == {WEEKS * TESTS}
        assert all(cell["state"] == "marked" for row in rows
                   for cell in row["assignments"].values())
        times = [statistics.median(seconds(lambda: server.run("gradebook", f"--format={form}"))
                                   for _ in range(7)) for form in ("csv", "json")]
        print(f"{kind:<28}" + "".join(f"{taken:>14.2f}" for taken in times))


def show_decision(folder, kind, databases):
    with contextlib.ExitStack() as stack:
        apis = [Api(stack.enter_context(course_of(folder, database, size, weeks=1)))
                for database, size in zip(databases, CLASSES)]
        times = [[], []]
        for turn in range(300):
            for api, size, taken in zip(apis, CLASSES, times):
                taken.append(seconds(lambda: api.UpdateStudent(
                    assignment_id="0", student=str(26000000 + turn * 37 % size),
                    decision={"points": turn / 100})))
        small, large = (statistics.median(taken) * 1000 for taken in times)
        print(f"{kind:<28}{small:>14.2f}{large:>14.2f}{large / small:>14.2f}")


def regrade(folder, server, turn):
    """One test is new. The CPU time is the client's, the server's and the worker's."""
    write(folder, {"more/1.in": empty_board(turn + 1)})
    with running(Worker(folder, server.flag, "--languages=python")) as worker:
        before = cpu_so_far(server.process) + cpu_so_far(worker.process)
        client = cpu_seconds(lambda: server.run(
            "assign", "0", "--tests=tests", "--tests=more", "--wait", cwd=folder))
        return client + cpu_so_far(server.process) + cpu_so_far(worker.process) - before


def show_regrade(folder):
    with contextlib.ExitStack() as stack:
        servers = [stack.enter_context(course_of(folder, f"{size}.db", size, weeks=1))
                   for size in REGRADED]
        rounds = [[regrade(folder, server, turn) for server in servers] for turn in range(3)]
        for server, size in zip(servers, REGRADED):
            assert Api(server).GetGradebook(assignment_id="0").summary.revision == 4
            assert [row["total"] for row in server.rows("0").values()] == [TESTS + 1] * size
    small, large = map(statistics.median, zip(*rounds))
    print(f"\n{'A regrade, CPU s':<28}{REGRADED[0]:>14,}{REGRADED[1]:>14,}{'ratio':>14}")
    print(f"{'SQLite':<28}{small:>14.2f}{large:>14.2f}{large / small:>14.2f}  (target <= 11)")


def main(parts):
    with tempfile.TemporaryDirectory() as name, Cluster() as cluster:
        folder = Path(name)
        blizzard("generate", "--output", folder / "all", "--count=88")
        write(folder / "tests", {path.name: path.read_text()
                                 for path in sorted((folder / "all").glob("*.in"))[:TESTS]})
        if "totals" in parts:
            print(f"\n{f'Totals of {STUDENTS:,} by {WEEKS}, s':<28}{'CSV':>14}{'JSON':>14}")
            show_totals(folder, "SQLite", "totals.db")
            show_totals(folder, "PostgreSQL", cluster.new_database())
        if "decision" in parts:
            print(f"\n{'A decision, ms':<28}{CLASSES[0]:>14,}{CLASSES[1]:>14,}{'ratio':>14}")
            show_decision(folder, "SQLite", ["small.db", "large.db"])
            show_decision(folder, "PostgreSQL", [cluster.new_database() for _ in CLASSES])
        if "regrade" in parts:
            show_regrade(folder)


if __name__ == "__main__":
    main(sys.argv[1:] or ["totals", "decision", "regrade"])
