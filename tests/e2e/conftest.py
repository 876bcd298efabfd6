import contextlib
import os

import pytest

from parts import require
from postgres import PROGRAMS, Cluster
from programs import Server


@pytest.hookimpl(hookwrapper=True)
def pytest_runtest_makereport(item):
    """Under ./dev test --all a skip is a failure, so that CI cannot pass with a part untested."""
    report = (yield).get_result()
    everything = os.environ.get("BLIZZARD_TEST_ALL")
    if report.skipped and everything and not item.get_closest_marker("may_skip"):
        report.outcome = "failed"
        report.longrepr = f"{report.longrepr[-1]}\nUnder --all, no test may skip."


@pytest.fixture
def start_server(tmp_path_factory):
    servers = []

    def start(*arguments, **options):
        servers.append(Server(tmp_path_factory.mktemp("server"), *arguments, **options))
        return servers[-1]

    yield start
    with contextlib.ExitStack() as stack:
        for each in servers:
            if each.process.returncode is None:
                stack.callback(each.stop)


@pytest.fixture
def server(start_server):
    return start_server()


@pytest.fixture(scope="module")
def cluster():
    require("PostgreSQL", PROGRAMS)
    with Cluster() as running:
        yield running


@pytest.fixture
def postgres(cluster):
    """The URL of a blank database."""
    return cluster.new_database()
