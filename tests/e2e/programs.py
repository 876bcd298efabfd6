"""Drives the built programs, which are in the folder that BLIZZARD_BIN names."""

import functools
import json
import os
import pty
import random
import re
import resource
import shlex
import shutil
import signal
import subprocess
import time
import urllib.request
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
DATA = ROOT / "tests" / "data"
BIN = Path(os.environ.get("BLIZZARD_BIN", ROOT / "build" / "bin"))
SAMPLE = (DATA / "messy" / "clean.in").read_text()  # Worth 20.
ENVIRONMENT = {name: value for name, value in os.environ.items()
               if not name.startswith("BLIZZARD_") and name != "NO_COLOR"}
# A sanitizer's report must not pass for one of the programs' own exit codes.
ENVIRONMENT.update(TERM="xterm", ASAN_OPTIONS="exitcode=99", UBSAN_OPTIONS="exitcode=99")
ENVIRONMENT["LSAN_OPTIONS"] = f"suppressions='{ROOT}/tests/e2e/leaks.supp':print_suppressions=0"
# The tests start the client thousands of times. Half of each start would go to seeking leaks,
# which a short life makes harmless, and to noting who allocates. Your own ASAN_OPTIONS overrule it.
QUICK_START = {"ASAN_OPTIONS": "exitcode=99:detect_leaks=0:malloc_context_size=0:"
                               "max_uar_stack_size_log=16:" + os.environ.get("ASAN_OPTIONS", "")}
TIMEOUT = 120
SANITIZED = bool(os.environ.get("BLIZZARD_SANITIZE"))


def start(*arguments, program="blizzard", env=None, **options):
    options = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE,
               "encoding": "utf-8", **options}
    quick = QUICK_START if SANITIZED and program == "blizzard" else {}
    env = {**ENVIRONMENT, **quick, **(env or {})}
    return subprocess.Popen([BIN / program, *arguments], env=env, **options)


def finish(process, code, text=None):
    """Waits for a process, checks its exit code if one is given, and returns what it printed."""
    try:
        out, err = process.communicate(text, timeout=TIMEOUT)
    finally:
        process.kill()
    assert code in (process.returncode, None), f"{out and out[-2000:]}\n{err}"
    return subprocess.CompletedProcess(process.args, process.returncode, out, err)


def blizzard(*arguments, code=0, text=None, **options):
    if text is not None:
        options["stdin"] = subprocess.PIPE
    return finish(start(*arguments, **options), code, text)


def json_lines(text):
    return [json.loads(line) for line in text.split("\n")[:-1]]


def results(*arguments, **options):
    return json_lines(blizzard(*arguments, "--format", "jsonl", **options).stdout)


def verdicts(*arguments, **options):
    """Judges, and returns each case's error code, or else its verdict, by name."""
    return {case["name"]: case["error"]["code"] if "error" in case else case["verdict"]
            for case in results("judge", *arguments, **options)}


def on_terminal(*arguments, code=0, **options):
    """Returns all that a terminal would receive."""
    ours, theirs = pty.openpty()
    process = start(*arguments, stdout=theirs, stderr=theirs, **options)
    os.close(theirs)
    received = b""
    try:
        while block := os.read(ours, 65536):
            received += block
    except OSError:  # Linux's way of saying that the other side has closed.
        pass
    os.close(ours)
    finish(process, code)
    return received.decode()


def write(folder, files):
    for name, content in files.items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return folder


def empty_board(spells):
    """A case that is worth 0."""
    return f"3 {spells}\n" + "0 0 0\n" * 3 + "1 1\n" * spells


def varied_cases(folder, count, padding=0):
    """Writes cases whose scores differ, so that a result in the wrong place shows."""
    traps = [(path.read_text(), int(path.with_suffix(".ans").read_text()))
             for path in sorted((DATA / "traps").glob("*.in")) if path.stat().st_size < 200]
    chosen = random.Random(1).choices(traps, k=count)
    write(folder, {"all.in": "".join(text + " " * padding + "\n" for text, _ in chosen)})
    return [(index, f"all#{index + 1}", score) for index, (_, score) in enumerate(chosen)]


def scores(cases):
    return [(case["index"], case["name"], case["score"]) for case in cases]


def wait_until(condition):
    deadline = time.monotonic() + TIMEOUT
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


class Server:
    """A blizzard-server on loopback that keeps its ports when restarted.

    With `tokens` it makes its own, and these methods call it as the owner.
    """

    def __init__(self, folder, *arguments, env=None, http=False, tokens=False, descriptors=None,
                 program="blizzard-server"):
        self.program = program
        self.url = "http://127.0.0.1:0" if http else None
        self.folder = folder
        self.env = env
        self.limit = descriptors and functools.partial(
            resource.setrlimit, resource.RLIMIT_NOFILE, (descriptors, descriptors))
        self.arguments = [*arguments, *["--tokens=tokens.txt"] * tokens]
        self.address = "127.0.0.1:0"
        self.channels = []  # An idle one of Python's would hold up a stop for five seconds.
        self.start()
        self.token = None
        self.flags = [self.flag]  # For a client or a worker.
        if tokens:
            self.token = re.search(r"(\w+) owner\n", (folder / "tokens.txt").read_text())[1]
            self.flags.append(f"--token-file={folder}/tokens.txt")

    def start(self):
        http = ["--http-listen", self.url.split("//")[1]] if self.url else []
        with open(self.folder / "server.log", "a") as log:
            self.process = start("--listen", self.address, *http, *self.arguments, env=self.env,
                                 program=self.program, cwd=self.folder, stderr=log,
                                 preexec_fn=self.limit)
        line = self.process.stdout.readline()
        assert line.startswith("listening on 127.0.0.1:"), self.log()
        self.address = line.split()[-1]
        if http:
            self.url = re.fullmatch(r"pages on (\S+)\n", self.process.stdout.readline())[1]

    def log(self):
        return (self.folder / "server.log").read_text()

    def events(self, name):
        """The log's lines of one event, each as a dictionary."""
        lines = [dict(pair.split("=", 1) for pair in shlex.split(line))
                 for line in self.log().split("\n")[:-1]]
        return [line for line in lines if line["event"] == name]

    def metrics(self):
        address = self.events("serving metrics")[-1]["address"]
        direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        with direct.open(f"http://{address}/metrics", timeout=TIMEOUT) as reply:
            samples = re.findall(r"^(blizzard_\S+) (\S+)$", reply.read().decode(), re.M)
        return {name: float(value) for name, value in samples}

    def stop(self):
        for channel in self.channels:
            channel.close()
        self.process.terminate()
        self.process.send_signal(signal.SIGCONT)
        assert finish(self.process, 0).stdout == ""

    def kill(self):
        self.process.kill()
        finish(self.process, -9)

    @property
    def flag(self):
        return f"--server={self.address}"

    @property
    def database(self):
        return self.folder / "blizzard.db"

    def run(self, *arguments, **options):
        return blizzard(*arguments, *self.flags, **options)

    def results(self, *arguments, **options):
        return results("results", *arguments, *self.flags, **options)

    def rows(self, assignment_id="w", *arguments, **options):
        """The gradebook's, by student."""
        rows = results("gradebook", assignment_id, *arguments, *self.flags, **options)
        return {row["student"]: row for row in rows}

    def batches(self):
        return {batch["id"]: batch for batch in results("batches", *self.flags)}

    def link(self, assignment_id, student, **options):
        done = self.run("links", assignment_id, "--student", student, **options)
        return done.stdout.split(",")[-1].strip()

    def page(self, place):
        """The address at which the staff open a view."""
        return f"{self.url}/#token={self.token}&{place}"

    def stored(self, batch_id):
        return self.batches().get(batch_id, {"summary": {"total": 0}})["summary"]["total"]


class Worker:
    """A blizzard-worker that is ready."""

    def __init__(self, folder, *arguments, program="blizzard-worker", **options):
        self.log_file = folder / "worker.log"
        with open(self.log_file, "w") as log:
            self.process = start(*arguments, program=program, stderr=log, **options)
        assert self.process.stdout.readline().startswith("working for 127.0.0.1:"), self.log()

    def log(self):
        return self.log_file.read_text()

    def stop(self):
        self.process.terminate()
        self.process.send_signal(signal.SIGCONT)
        finish(self.process, 0)

    def kill(self):
        self.process.kill()
        finish(self.process, -9)


def field(number, content):
    """A short string or message as protobuf writes it."""
    return bytes([number << 3 | 2, len(content)]) + content


def generate_stubs(folder):
    """Writes the schema's Python modules into a folder, as docs/api.md says to."""
    subprocess.run(["protoc", "-I", "proto", f"--python_out={folder}", f"--grpc_out={folder}",
                    f"--plugin=protoc-gen-grpc={shutil.which('grpc_python_plugin')}",
                    *(path.relative_to(ROOT) for path in ROOT.glob("proto/blizzard/v1/*.proto"))],
                   cwd=ROOT, check=True)
