"""A deadline: 500 students hand in at once, first by themselves and then beside one who floods.

It fails if any of the 500 is refused or wrongly marked, or if the flood more than doubles their
median wait for a mark.
"""

import asyncio
import collections
import contextlib
import http.client
import itertools
import json
import multiprocessing
import os
import statistics
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import grpc

import web
from api import Api
from programs import SAMPLE, Server, Worker, empty_board

STUDENTS = 500
TESTS = [SAMPLE, *map(empty_board, range(1, 10))]  # The first is worth 20, and the others 0.
HONEST = [('puts(getchar() == \'5\' ? "20" : "0");', 10), ('getchar(); puts("0");', 9),
          ('getchar(); puts("20");', 1)]  # With the points that each earns.
GREEDY = ["int main() { sleep(999); }", "int main() { for (;;); }", '#include "/dev/zero"',
          "int main() { while (fork() >= 0); for (;;); }"]


def head(method, token, length):
    return web.head(f"GradingService/{method}", length, token, "Connection: close\r\n")


class Flood:
    """One link's calls, in many threads of a process of its own."""

    def __init__(self, server, token):
        self.server, self.token = server, token
        self.numbers = itertools.count()
        self.outcomes = collections.Counter()

    def post(self, method, fields):
        status, reply = web.post(self.server, f"GradingService/{method}", fields, self.token)
        return f"{method} {'over its quota' if 'quota' in reply.get('message', '') else status}"

    def call(self):
        return self.post("ListSubmissions", {"pageSize": 1000})

    def call_over_grpc(self):
        try:
            self.api.GetLink()
        except grpc.RpcError as error:
            return f"GetLink {error.code().name}"
        return "GetLink OK"

    def wait(self):
        return self.post("GetSubmission", {"submissionId": "1", "wait": "5s"})

    def run(self):
        number = next(self.numbers)
        source = f"{GREEDY[number % len(GREEDY)]}\n// {number}"
        return self.post("CreateSubmission", web.submission_of(source, "a.c"))

    def store(self):
        source = f"// {next(self.numbers)}\nint main() {{}}".ljust(3_900_000)
        return "large " + self.post("CreateSubmission", web.submission_of(source, "a.c"))

    def stall(self):
        with web.connect(self.server) as raw:
            raw.sendall(head("CreateSubmission", self.token, 5_000_000) + b" " * 100_000)
            time.sleep(2)
        return "stalled upload"

    def loop(self, action, stop):
        while not stop.is_set():
            try:
                self.outcomes[action()] += 1
            except (OSError, http.client.HTTPException):
                self.outcomes["cut off"] += 1

    def main(self, has_begun, stop):
        """It first takes what it can of the workers and the disk, as a flood of calls would stop
        its own hand-ins."""
        self.api = Api(self.server, self.token)
        while (outcome := self.store()).endswith(("200", "429")):
            self.outcomes[outcome] += 1
        self.outcomes.update([outcome, *(self.run() for _ in range(12))])
        actions = {self.call: 24, self.call_over_grpc: 24, self.wait: 4, self.run: 4,
                   self.store: 2, self.stall: 6}
        with ThreadPoolExecutor(sum(actions.values())) as pool:
            for action in collections.Counter(actions).elements():
                pool.submit(self.loop, action, stop)
            has_begun.set()
        print("The flood:", json.dumps(dict(sorted(self.outcomes.items()))), flush=True)


async def post(server, method, fields, token):
    """500 threads would measure Python's lock more than the server."""
    body = json.dumps(fields)
    reader, writer = await asyncio.open_connection("127.0.0.1", web.port_of(server))
    with contextlib.closing(writer):
        writer.write(head(method, token, len(body)) + body.encode())
        reply = await reader.read()
    assert reply.startswith(b"HTTP/1.1 200 "), reply
    return json.loads(reply.split(b"\r\n\r\n", 1)[1])["submission"]


async def hand_in_and_wait(server, number, token, start):
    """Returns the seconds until the hand-in was taken, and until its mark."""
    body, points = HONEST[number % len(HONEST)]
    source = f"#include <stdio.h>\nint main() {{ {body} }}  // {number}, so that no run is shared"
    submission = await post(server, "CreateSubmission", web.submission_of(source, "a.c"), token)
    taken = time.monotonic() - start
    while "points" not in submission:
        assert submission["state"] != "STATE_FAILED", submission
        submission = await post(server, "GetSubmission",
                                {"submissionId": submission["id"], "wait": "60s"}, token)
    assert submission["points"] == points, submission
    return taken, time.monotonic() - start


async def all_hand_in(server, tokens):
    start = time.monotonic()
    return await asyncio.gather(*(hand_in_and_wait(server, *each, start)
                                  for each in enumerate(tokens)))


def median_wait(flooded):
    with contextlib.ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        os.chmod(folder, 0o755)  # Under root, the sandbox is started as the user nobody.
        server = Server(folder, http=True, tokens=True)
        stack.callback(server.stop)
        stack.callback(Worker(folder, *server.flags, "--languages=c",
                              env={"TMPDIR": str(folder)}).stop)

        def call(method, **fields):
            return web.post(server, f"GradingService/{method}", {"assignmentId": "w", **fields},
                            server.token)[1]

        call("PutAssignment", tests=[{"name": str(i), "text": t} for i, t in enumerate(TESTS)])
        greedy, *tokens = call("CreateLinks",
                               holders=[{"student": str(i)} for i in range(STUDENTS + 1)])["tokens"]
        if flooded:
            has_begun, stop = multiprocessing.Event(), multiprocessing.Event()
            flood = multiprocessing.Process(target=Flood(server, greedy).main,
                                            args=(has_begun, stop))
            flood.start()
            stack.callback(flood.join)
            stack.callback(stop.set)
            assert has_begun.wait(600), "the flood met no quota"
        taken, marked = zip(*asyncio.run(all_hand_in(server, tokens)))
        print(f"{'With' if flooded else 'Without'} the flood, all {STUDENTS} were taken within "
              f"{max(taken):.1f} s and marked rightly: the median after "
              f"{statistics.median(marked):.1f} s, the last after {max(marked):.1f} s", flush=True)
        return statistics.median(marked)


def main():
    alone = median_wait(flooded=False)
    ratio = median_wait(flooded=True) / alone
    print(f"The flood makes the median wait {ratio:.2f} times as long")
    assert ratio <= 2


if __name__ == "__main__":
    main()
