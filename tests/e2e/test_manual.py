"""Runs the manual's examples, follows its links, and checks its lists against the code.

Every ```console block of README.md and docs/ is run:

- A line that starts with "$ " is a command. It goes on over the next lines for as long as Bash
  would ask for more. The lines after it are what it prints, standard error included.
- A page's commands run in order in one shell. It starts in a scratch folder that holds copies of
  `examples` and `tests/data`, and has the programs on its PATH.
- In the output, "..." matches any text, and on a line of its own any lines. Column widths, and
  the figures in VARYING, need not match.
- "$ echo $?" checks an exit code. A command that fails must print something or be followed by it.
- A command that ends in "&" is waited for until it has printed the lines shown, or else one line.
  Only its standard output is compared. It is stopped at the end of the page.
- The ports 50051 and 8080 stand for free ones, also where 50051 is only a program's default.
"""

import contextlib
import dataclasses
import os
import re
import shlex
import shutil
import signal
import socket
import subprocess
import tempfile
import threading
from pathlib import Path

import pytest

from programs import BIN, DATA, ENVIRONMENT, ROOT, TIMEOUT, blizzard, wait_until, write
from solutions import bubblewrap_works

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
FENCED = re.compile(r"^( *)```(\w*)\n(.*?)^\1```$", re.M | re.S)
VARYING = [r"\d+\.\d{3} s", r"\d+\.\d MiB", r"\d+ KiB", r"blzlink_[0-9a-f]{40}",
           r"\d{4}-\d\d-\d\d[ T]\d\d:\d\d:\d\d(?:\.\d+)?"]
NEEDS_SANDBOX = re.compile(r"blizzard (grade|handin|audit) |blizzard-worker|--sandbox")


@dataclasses.dataclass
class Example:
    command: str
    output: str = ""


def is_complete(command):
    if command.endswith("\\"):
        return False
    # An open here-document is only a warning.
    return not subprocess.run(["bash", "-n"], input=command + "\n", text=True,
                              capture_output=True).stderr


def examples_in(page):
    examples = []
    for indent, language, block in FENCED.findall(page):
        if language != "console":
            continue
        lines = [line.removeprefix(indent) for line in block.splitlines()]
        assert lines[0].startswith("$ "), f"a console block starts with output:\n{block}"
        while lines:
            line = lines.pop(0)
            if line.startswith("$ "):
                while lines and not is_complete(line[2:]):
                    line += "\n" + lines.pop(0)
                examples.append(Example(line[2:]))
            else:
                examples[-1].output += line + "\n"
    return examples


def matches(shown, printed):
    def lines(text):
        visible = text.replace("\N{BYTE ORDER MARK}", "").rstrip()
        return [" ".join(line.split()) for line in visible.splitlines()]

    def pattern(line):
        if line == "...":
            return r"(?:[^\n]*\n)*?"
        parts = re.split(rf"(\.\.\.|{'|'.join(VARYING)})", line)
        parts[::2] = map(re.escape, parts[::2])
        parts[1::2] = [next((each for each in VARYING if re.fullmatch(each, part)), ".*?")
                       for part in parts[1::2]]
        return "".join(parts) + "\n"

    return re.fullmatch("".join(map(pattern, lines(shown))),
                        "".join(line + "\n" for line in lines(printed)), re.S) is not None


def free_ports(count):
    with contextlib.ExitStack() as stack:
        return [str(stack.enter_context(socket.create_server(("127.0.0.1", 0))).getsockname()[1])
                for _ in range(count)]


def install_programs(folder, address):
    """Writes wrappers that change the programs' default address, so that none uses port 50051."""
    server = f": ${{BLIZZARD_SERVER={address}}}; export BLIZZARD_SERVER"
    defaults = {
        # Without a server, these two work in their own process.
        "blizzard": f"case $1 in judge|grade) ;; *) {server};; esac",
        "blizzard-server": f": ${{BLIZZARD_LISTEN={address}}}; export BLIZZARD_LISTEN",
        # Trying the other languages would take a worker several seconds.
        "blizzard-worker": f"{server}; export BLIZZARD_LANGUAGES=c,python"}
    for name, setup in defaults.items():
        write(folder, {name: f'#!/bin/sh\n{setup}\nexec {shlex.quote(str(BIN / name))} "$@"\n'})
        (folder / name).chmod(0o755)
    (folder / "blizzard-check").symlink_to(BIN / "blizzard-check")


class Shell:
    """One Bash in a process group of its own. What a command prints goes to a file in `private`."""

    def __init__(self, folder, private):
        self.private = private
        self.count = 0
        self.code = 0
        self.process = subprocess.Popen(
            ["bash"], cwd=folder, stdin=subprocess.PIPE, stdout=subprocess.PIPE, encoding="utf-8",
            start_new_session=True,
            env={**ENVIRONMENT, "PATH": f"{private}:{ENVIRONMENT['PATH']}", "LC_ALL": "C.UTF-8",
                 "TZ": "UTC", "no_proxy": "127.0.0.1,localhost"})
        self.watchdog = threading.Timer(TIMEOUT, self.kill)
        self.watchdog.start()

    def ask(self, script):
        """Runs a script that prints one number, and returns that."""
        print(script, file=self.process.stdin, flush=True)
        reply = self.process.stdout.readline()
        assert reply, f"the shell exited or ran out of time in:\n{script}"
        return int(reply)

    def new_file(self):
        self.count += 1
        path = self.private / f"output-{self.count}"
        path.touch()
        return path

    def run(self, command):
        output = self.new_file()
        self.code = self.ask(f"(exit {self.code}); {{ {command}\n}} </dev/null &>{output}; echo $?")
        return output.read_text()

    def start(self, command, lines):
        """Runs a command that ends in &, and returns once it has printed so many lines."""
        output, log = self.new_file(), self.new_file()
        job = self.ask(f"{{ {command}\n}} </dev/null >{output} 2>{log}; echo $!")
        self.code = 0

        def ready():
            ended = self.ask(f"kill -0 {job} 2>/dev/null; echo $?")
            assert not ended, f"$ {command}\nended early:\n{output.read_text()}{log.read_text()}"
            return output.read_text().count("\n") >= lines

        wait_until(ready)
        return output.read_text()

    def kill(self):
        with contextlib.suppress(ProcessLookupError):
            os.killpg(self.process.pid, signal.SIGKILL)

    def close(self):
        """Stops the jobs, the last first, so that a worker goes before its server."""
        try:
            self.process.communicate(
                "for job in $(jobs -p | tac); do kill $job; wait $job; done 2>/dev/null\n")
        finally:
            self.watchdog.cancel()
            self.kill()


def run_examples(page):
    ports = dict(zip(["50051", "8080"], free_ports(2)))
    examples = examples_in(re.sub(r"\b(50051|8080)\b", lambda port: ports[port[0]], page))
    with tempfile.TemporaryDirectory(prefix="manual-") as scratch:
        os.chmod(scratch, 0o755)  # Under root, the sandbox is started as the user nobody.
        folder, private = Path(scratch, "project"), Path(scratch, "private")
        shutil.copytree(ROOT / "examples", folder / "examples")
        shutil.copytree(DATA, folder / "tests" / "data")
        install_programs(private, f"127.0.0.1:{ports['50051']}")
        with contextlib.closing(Shell(folder, private)) as shell:
            for example, following in zip(examples, [*examples[1:], Example("")]):
                command, shown = example.command, example.output
                if re.search(r"&\s*(#.*)?$", command):
                    printed = shell.start(command, max(1, len(shown.strip().splitlines())))
                    shown = shown or "..."
                else:
                    printed = shell.run(command)
                assert matches(shown, printed), (
                    f"$ {command}\nThe page shows:\n{shown}\nIt printed:\n{printed}")
                assert shell.code == 0 or printed or "$?" in following.command, (
                    f"$ {command}\nIt exited with {shell.code}")


@pytest.mark.plain_only
@pytest.mark.parametrize("path", [path for path in PAGES if "```console" in path.read_text()],
                         ids=lambda path: path.name)
def test_the_examples_print_what_the_page_shows(path):
    page = path.read_text()
    commands = re.findall(r"^ *\$ (?:.*\\\n)*.*", page, re.M)
    if any(map(NEEDS_SANDBOX.search, commands)) and not bubblewrap_works():
        pytest.skip("bubblewrap cannot run here")
    run_examples(page)


@pytest.mark.plain_only
@pytest.mark.parametrize("block, complaint", [
    ("$ blizzard solve examples/full-board.in\n19", "It printed:\n18"),
    ("$ blizzard solve examples/full-board.in", "It printed:\n18"),
    ("$ blizzard judge nowhere\n...\n$ echo $?\n1", "It printed:\n2"),
    ("$ test -e nowhere", "It exited with 1"),
    ("$ blizzard-server &\nlistening on nothing", "It printed:\nlistening on 127.0.0.1"),
    ("$ blizzard-server --no-such-flag &", "ended early")])
def test_a_wrong_example_fails(block, complaint):
    with pytest.raises(AssertionError, match=complaint.replace("\n", r"\s+")):
        run_examples(f"```console\n{block}\n```\n")


def test_only_dots_spacing_and_measurements_may_differ():
    assert matches("a ... d\n...\nend\n", "a b c d\nend\n")
    assert matches("...\nend\n", "one\ntwo\nend\n")
    assert matches("a  14  0.001 s  1.3 MiB\n", "a  14  0.120 s  13.4 MiB\n")
    assert not matches("a  14  0.001 s\n", "a  15  0.001 s\n")
    assert not matches("a  14  0.001 s\n", "a  14  -\n")
    assert not matches("...\nend\n", "the end\n")
    assert not matches("one\n", "one\ntwo\n")


def test_the_readme_shows_what_its_first_command_prints():
    """That command is ./dev's, which builds, so it is not in a console block."""
    assert blizzard("judge", "examples", cwd=ROOT).stdout in (ROOT / "README.md").read_text()


def anchors_of(page):
    """The ids that GitHub gives the headings. A repeated one ends in -1, -2 and so on."""
    names = [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-")
             for heading in re.findall(r"^#+ (.*)", FENCED.sub("", page), re.M)]
    return {f"{name}-{names[:i].count(name)}" if name in names[:i] else name
            for i, name in enumerate(names)}


def broken_links(path):
    def resolves(link):
        file, _, anchor = link.partition("#")
        target = path.parent / file if file else path
        return target.exists() and (not anchor or anchor in anchors_of(target.read_text()))

    prose = re.sub(r"`[^`]*`", "", FENCED.sub("", path.read_text()))
    return [link for link in re.findall(r"\]\(([^)]*)\)", prose)
            if not re.match(r"[a-z]+:", link) and not resolves(link)]


@pytest.mark.parametrize("path", PAGES, ids=lambda path: path.name)
def test_every_link_resolves(path):
    assert broken_links(path) == []


def test_a_broken_link_is_found(tmp_path):
    write(tmp_path, {"a.md": "[1](b.md#the-c-api) [2](b.md#comment) [3](c.md) [4](#the-c-api)",
                     "b.md": "## The C++ API\n\n```sh\n# comment\n```\n"})
    assert broken_links(tmp_path / "a.md") == ["b.md#comment", "c.md", "#the-c-api"]


def test_the_readme_links_to_every_page():
    readme = (ROOT / "README.md").read_text()
    assert [path.name for path in PAGES[1:] if f"](docs/{path.name})" not in readme] == []


def test_the_docs_explain_every_code():
    """test_release.py keeps this list of codes complete."""
    facts = [line.split() for line in (DATA / "release" / "surface.txt").read_text().splitlines()]
    codes = [fact[-1] for fact in facts if fact[0] == "code"]
    manual = (ROOT / "docs" / "rules.md").read_text()
    assert codes and [code for code in codes if f"`{code}`" not in manual] == []


def test_every_path_on_the_architecture_page_exists():
    page = (ROOT / "docs" / "architecture.md").read_text()
    paths = re.findall(r"`((?:client|cmake|engine|proto|service|tests)/[\w./*-]*)`", page)
    assert paths and [path for path in paths if not list(ROOT.glob(path))] == []
