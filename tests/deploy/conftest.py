"""Fixtures for `./dev test --deploy`, which first builds the packages into build/."""

import shutil
import subprocess
import tempfile
from pathlib import Path

import pytest

from programs import ROOT
from roots import CACHE, Network, Root


@pytest.fixture
def scratch():
    """Not in /tmp, which may forbid device files or be too small."""
    CACHE.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory(prefix="scratch-", dir=CACHE) as folder:
        yield Path(folder)


@pytest.fixture
def new_root(scratch):
    return lambda origin: Root(Path(tempfile.mkdtemp(dir=scratch)) / "root", origin)


@pytest.fixture
def network(scratch):
    """It asks for the scratch folder so that its services end before their roots are deleted."""
    with Network() as made:
        yield made


@pytest.fixture
def checkout(scratch):
    """The project's files as they are now, without anything built."""
    names = subprocess.check_output(["git", "ls-files", "-z", "--cached", "--others",
                                     "--exclude-standard"], cwd=ROOT, text=True).split("\0")
    for name in filter(lambda name: (ROOT / name).is_file(), names):
        (scratch / "checkout" / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(ROOT / name, scratch / "checkout" / name)
    return scratch / "checkout"
