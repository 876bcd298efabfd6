"""The large programs that only `./dev test --all` installs, and when a test may skip."""

import os
import shutil

import pytest

# By the value of BLIZZARD_TEST_ALL, the marks that still let a test skip. ./dev test sets it to 1
# for --all, and to "languages" once it has installed every language's tools.
EXCUSES = {"1": {"may_skip", "rare_language"}, "languages": {"may_skip"}}


@pytest.hookimpl(hookwrapper=True)
def pytest_runtest_makereport(item):
    """Makes a skip a failure, so that a run cannot pass with a part untested."""
    report = (yield).get_result()
    everything = os.environ.get("BLIZZARD_TEST_ALL")
    marks = {mark.name for mark in item.iter_markers()}
    if report.skipped and everything and not marks & EXCUSES[everything]:
        report.outcome = "failed"
        report.longrepr = f"{report.longrepr[-1]}\nUnder --all or --release, no test may skip."


def require(name, found):
    if not found:
        pytest.skip(f"{name} is missing; ./dev test --all installs it")


def require_jdk(source="Main.java"):
    if source.endswith(".java"):
        require("a JDK", shutil.which("javac"))
