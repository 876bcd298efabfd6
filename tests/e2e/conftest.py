import contextlib
import os
import subprocess
import tempfile
from pathlib import Path

import pytest

from browser import FOUND, Page
from parts import pytest_runtest_makereport, require  # noqa: F401 (pytest finds the hook here)
from postgres import PROGRAMS, Cluster, Databases
from programs import Server, Worker
from solutions import bubblewrap_works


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


@pytest.fixture
def start_worker(start_server, tmp_path_factory):
    """Workers stop before the servers do. A killed one's scratch folders go with the test's."""
    if not bubblewrap_works():
        pytest.skip("bubblewrap cannot run here")
    with contextlib.ExitStack() as stack:
        def start(*arguments, languages="python", env=None):
            scratch = stack.enter_context(tempfile.TemporaryDirectory(prefix="worker-"))
            os.chmod(scratch, 0o755)
            worker = Worker(tmp_path_factory.mktemp("worker"), *arguments,
                            *([f"--languages={languages}"] if languages else []),
                            env={"TMPDIR": scratch, **(env or {})})
            stack.callback(lambda: worker.process.returncode is None and worker.stop())
            return worker

        yield start


@pytest.fixture(scope="session")
def browser():
    require("Chromium with Selenium", FOUND)
    with Page() as opened:
        yield opened


@pytest.fixture
def page(browser):
    """A blank tab at a desktop's width. An error on its console fails the test."""
    browser.reset()
    yield browser
    assert browser.errors() == []


@pytest.fixture(scope="module")
def cluster():
    """The file's own, for tests that crash, freeze or reconfigure it."""
    require("PostgreSQL", PROGRAMS)
    with Cluster() as running:
        yield running


@pytest.fixture(scope="module")
def shared_cluster(request):
    """The one that ./dev test keeps for all files. Under plain pytest, the file's own."""
    port = os.environ.get("BLIZZARD_TEST_CLUSTER")
    return Databases(int(port)) if port else request.getfixturevalue("cluster")


@pytest.fixture
def postgres(request):
    """The URL of a blank database, which is in `cluster` if the test asks for that."""
    own = "cluster" in request.fixturenames
    return request.getfixturevalue("cluster" if own else "shared_cluster").new_database()


@pytest.fixture
def small_disk():
    """Gives a function that mounts a file system of so many MiB, and returns its folder."""
    with contextlib.ExitStack() as stack:
        def mount(mib):
            # Not under pytest's own folder, which only its owner may enter.
            folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="disk-")))
            command = ["mount", "-t", "tmpfs", "-o", f"size={mib}m", "tmpfs", folder]
            if subprocess.run(command).returncode != 0:
                pytest.skip("cannot mount a small file system here; it takes root")
            stack.callback(subprocess.run, ["umount", "--lazy", folder], check=True)
            return folder

        yield mount


@pytest.fixture(params=["sqlite", "postgres"])
def database(request):
    """A blank database of each kind, as a value for --db."""
    return "blizzard.db" if request.param == "sqlite" else request.getfixturevalue("postgres")
