"""Measures a large class, a second worker, and the search for batches, on the built programs."""

import contextlib
import statistics
import sys
import tempfile
import time
from pathlib import Path

from api import Api
from batch_bench import peak_mib
from postgres import Cluster
from programs import DATA, Server, Worker, blizzard, json_lines, start, write
from run_bench import seconds

STUDENTS = 1_000
STUDENTS_FOR_WORKERS = 16
BATCHES = (5_000, 50_000)
RIGHT = (DATA / "programs/c-right.c").read_text()
WRONG = (DATA / "mistaken/stale-tail.c").read_text()


@contextlib.contextmanager
def running(program):
    try:
        yield program
    finally:
        program.stop()


def write_class(folder, size):
    """No two programs are alike, so that none shares another's runs. A third are wrong."""
    return write(folder, {f"s{i}.c": f"// {i}\n{RIGHT if i % 3 else WRONG}" for i in range(size)})


def show_class(folder, kind, database):
    with running(Server(folder, "--db", database)) as server:
        grading = start("grade", folder / "class", "--tests", folder / "tests", "--id=w",
                        "--no-sandbox", "--format=csv", server.flag)
        took = seconds(grading.communicate)
        assert grading.returncode == 0
        rows = json_lines(server.run("gradebook", "w", "--format=jsonl").stdout)
        assert [row["points"] == 88 for row in rows] == [i % 3 > 0 for i in range(STUDENTS)]
        table, cases = (
            statistics.median(seconds(lambda: server.run("gradebook", "w", f"--format={form}"))
                              for _ in range(5)) for form in ("csv", "json"))
        print(f"{kind:<28}{took:>10.0f}{peak_mib(server):>18.0f}{table:>18.2f}{cases:>18.2f}")


def show_workers(folder):
    students = write_class(folder / "few", STUDENTS_FOR_WORKERS)
    times = {1: [], 2: []}
    with running(Server(folder, "--db=workers.db")) as server:
        for turn, count in enumerate([1, 2] * 3):
            with contextlib.ExitStack() as workers:
                for _ in range(count):
                    workers.enter_context(
                        running(Worker(folder, server.flag, "--jobs=1", "--languages=c")))
                times[count].append(seconds(lambda: server.run(
                    "grade", students, "--tests", folder / "tests", f"--id={turn}", "--remote")))
    one, two = (statistics.median(times[count]) for count in (1, 2))
    print(f"\n{'Workers of one job':<28}{'one':>10}{'two':>18}{'ratio':>18}")
    print(f"{'seconds':<28}{one:>10.1f}{two:>18.1f}{one / two:>18.2f}")


def fill(api, count):
    """The oldest 200 differ from the rest in every way, so a plain scan would meet them last."""
    for i in range(count):
        age = "old" if i < 200 else "new"
        batch = api.SubmitCases(batch_id=f"{age}-{i % 7}/{i}", keep_open=True,
                                labels={"age": age, "half": str(i % 2), "other": str(1 - i % 2)})
        if age == "old":
            api.CancelBatch(batch_id=batch.batch.id)
            border = batch.batch.create_time
    return border


def show_search(folder, kind, databases):
    with contextlib.ExitStack() as servers:
        apis = [Api(servers.enter_context(running(Server(folder, "--db", each))))
                for each in databases]
        borders = [fill(api, count) for api, count in zip(apis, BATCHES)]
        print(f"\n{'A page, us, ' + kind:<28}{BATCHES[0]:>10,}{BATCHES[1]:>18,}{'ratio':>18}")
        for name, found, make in [
                ("no filter", 100, lambda _: {}),
                ("state", 100, lambda _: {"state": "STATE_CANCELLED"}),
                ("label", 100, lambda _: {"labels": {"age": "old"}}),
                ("prefix", 100, lambda _: {"id_prefix": "old"}),
                ("a common prefix", 100, lambda _: {"id_prefix": "new-3/"}),
                ("until", 100, lambda border: {"until": border}),
                ("since", 100, lambda border: {"since": border}),
                ("state, label and prefix", 100, lambda _: {
                    "state": "STATE_CANCELLED", "labels": {"half": "1"}, "id_prefix": "old"}),
                ("labels that never meet", 0, lambda _: {"labels": {"half": "1", "other": "1"}})]:
            times = [[], []]
            for _ in range(100):
                for api, border, taken in zip(apis, borders, times):
                    began = time.perf_counter()
                    page = api.ListBatches(**make(border))
                    taken.append(time.perf_counter() - began)
                    assert len(page.batches) == found
            small, large = (statistics.median(taken) * 1e6 for taken in times)
            print(f"{name:<28}{small:>10.0f}{large:>18.0f}{large / small:>18.2f}")


def main(parts):
    with tempfile.TemporaryDirectory() as name, Cluster() as cluster:
        folder = Path(name)
        blizzard("generate", "--output", folder / "tests", "--count=88")
        if "class" in parts:
            write_class(folder / "class", STUDENTS)
            print(f"\n{f'{STUDENTS:,} students, 88 tests':<28}{'grade, s':>10}"
                  f"{'server peak MiB':>18}{'gradebook, s':>18}{'with cases, s':>18}")
            show_class(folder, "SQLite", "class.db")
            show_class(folder, "PostgreSQL", cluster.new_database())
        if "workers" in parts:
            show_workers(folder)
        if "search" in parts:
            show_search(folder, "SQLite", ["small.db", "large.db"])
            show_search(folder, "PostgreSQL", [cluster.new_database() for _ in BATCHES])


if __name__ == "__main__":
    main(sys.argv[1:] or ["class", "workers", "search"])
