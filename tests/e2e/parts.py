"""The large programs that only `./dev test --all` installs."""

import shutil

import pytest


def require(name, found):
    if not found:
        pytest.skip(f"{name} is missing; ./dev test --all installs it")


def require_jdk(source="Main.java"):
    if source.endswith(".java"):
        require("a JDK", shutil.which("javac"))
