"""Loads a server on loopback with 64 clients, of which some misbehave, for some seconds.

They use its gRPC and HTTP ports, upload files, and hand in programs to two workers, for the puzzle
and for a problem with a checker. One worker is killed halfway.

It fails unless memory, threads and descriptors level off, every answer is right or a stated
error, and all that was acknowledged is there after a kill.
"""

import base64
import collections
import contextlib
import hashlib
import itertools
import os
import random
import re
import socket
import statistics
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import grpc

import web
from problems import SPLIT_RIGHT, SPLIT_WRONG, split_problem
from programs import DATA, Server, Worker, generate_stubs, write

CLIENTS = 64
CASES = [(path.read_text(), int(path.with_suffix(".ans").read_text()))
         for path in sorted((DATA / "traps").glob("*.in"))]
TESTS = sorted(CASES, key=lambda case: len(case[0]))[:4]
Code = grpc.StatusCode
PREFACE = b"PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n\0\0\0\4\0\0\0\0\0"


class Client:
    def __init__(self, server, number):
        from blizzard.v1 import batch_service_pb2, batch_service_pb2_grpc
        from blizzard.v1 import judge_service_pb2, judge_service_pb2_grpc
        self.server, self.address, self.random = server, server.address, random.Random(number)
        self.student = f"student-{number}"
        self.marks = {}  # The points of each acknowledged submission, by assignment and id.
        self.b, self.j = batch_service_pb2, judge_service_pb2
        self.stubs = (batch_service_pb2_grpc.BatchServiceStub,
                      judge_service_pb2_grpc.JudgeServiceStub)
        self.ids = (f"{number}-{i}" for i in itertools.count())
        self.kept = {}  # The scores of each acknowledged case, by batch.
        self.connect()

    def connect(self):
        self.channel = grpc.insecure_channel(
            self.address, [("grpc.use_local_subchannel_pool", 1), ("grpc.enable_http_proxy", 0)])
        self.batches, self.judge = (stub(self.channel) for stub in self.stubs)

    def draw(self, most):
        chosen = self.random.choices(CASES, k=self.random.randint(1, most))
        return [{"text": text} for text, _ in chosen], [score for _, score in chosen]

    def store(self):
        name, scores = next(self.ids), []
        for keep_open in (True, False):
            cases, more = self.draw(30)
            self.batches.SubmitCases(self.b.SubmitCasesRequest(
                batch_id=name, first_index=len(scores), cases=cases, keep_open=keep_open))
            self.kept[name] = scores = scores + more
        return name

    def refused(self, call, *codes):
        try:
            call()
        except grpc.RpcError as error:
            assert error.code() in codes, error
        else:
            assert Code.OK in codes, "a bad request was served"

    def do_judge(self):
        cases, scores = self.draw(50)
        request = self.j.JudgeRequest(cases=cases)
        for reply in [self.judge.Judge(request), *self.judge.JudgeStream(iter([request] * 2))]:
            assert [result.score for result in reply.results] == scores

    def do_store_and_read(self):
        name = self.store()
        replies = self.batches.WatchBatch(self.b.WatchBatchRequest(batch_id=name))
        assert [each.score for reply in replies for each in reply.results] == self.kept[name]
        last = self.batches.GetCaseResult(self.b.GetCaseResultRequest(
            batch_id=name, index=len(self.kept[name]) - 1, include_input=True))
        assert (last.input.text, last.result.score) in CASES
        assert self.batches.ListBatches(self.b.ListBatchesRequest(page_size=5)).batches

    def do_cancel_and_delete(self):
        name = self.store()
        del self.kept[name]
        self.batches.CancelBatch(self.b.CancelBatchRequest(batch_id=name))
        assert self.batches.DeleteBatch(self.b.DeleteBatchRequest(batch_id=name)).deleted

    def do_malformed(self):
        service = self.random.choice([self.b, self.j]).DESCRIPTOR.services_by_name.values()[0]
        path = f"/{service.full_name}/{self.random.choice(service.methods).name}"
        noise = self.random.randbytes(self.random.randint(0, 300)) + b"\xff" * 11
        self.refused(lambda: list(self.channel.stream_stream(path)(iter([b"\x07" + noise]))),
                     Code.INVALID_ARGUMENT)

    def do_oversized(self):
        call = self.channel.unary_unary("/blizzard.v1.JudgeService/Judge")
        self.refused(lambda: call(bytes(5 << 20)), Code.RESOURCE_EXHAUSTED)
        self.refused(lambda: call(b"\n\0" * 2_000_000), Code.INVALID_ARGUMENT)

    def do_stall_and_drop(self):
        """Sends without reading, and then goes away in the middle of three calls."""
        name = next(self.ids)
        self.batches.SubmitCases(self.b.SubmitCasesRequest(batch_id=name, keep_open=True))
        request = self.j.JudgeRequest(cases=[{"name": "n" * 500}] * 1000)
        calls = [self.judge.JudgeStream(iter([request] * 20)),
                 self.batches.WatchBatch(self.b.WatchBatchRequest(batch_id=name)),
                 self.batches.GetBatch.future(
                     self.b.GetBatchRequest(batch_id=name, wait={"seconds": 1000}))]
        time.sleep(self.random.uniform(0, 3))
        self.channel.close()
        del calls
        self.connect()

    def do_raw_socket(self):
        host, port = self.address.split(":")
        with socket.create_connection((host, int(port))) as raw:
            raw.sendall(self.random.choice([b"", PREFACE]) + self.random.randbytes(200))
            time.sleep(self.random.uniform(0, 0.5))

    def post(self, method, **fields):
        status, reply = web.post(self.server, method, fields)
        assert status == 200, reply
        return reply

    def points_of(self, assignment, submission_id):
        while True:
            found = self.post("GradingService/GetSubmission", assignmentId=assignment,
                              submissionId=submission_id, wait="20s")["submission"]
            if "points" in found:
                return found["points"]
            assert found["state"] != "STATE_FAILED", found

    def hand_in(self, assignment, code, points):
        code += f"\n# {next(self.ids)}, so that no stored run serves it"
        made = self.post("GradingService/CreateSubmission", assignmentId=assignment,
                         student=self.student, **web.submission_of(code))["submission"]
        self.marks[assignment, made["id"]] = points
        assert self.points_of(assignment, made["id"]) == points

    def do_hand_in(self):
        score = self.random.choice(TESTS)[1]
        self.hand_in("soak", f"print({score})", [right for _, right in TESTS].count(score))

    def do_hand_in_for_checker(self):
        self.hand_in("split", *self.random.choice([(SPLIT_RIGHT, 2), (SPLIT_WRONG, 0)]))

    def do_upload(self):
        """In two pieces. It may give up after the first, or send a second that does not fit."""
        name, (cases, scores) = next(self.ids), self.draw(300)
        content = "".join([f"# {name}\n", *(case["text"] for case in cases)]).encode()
        digest, half = hashlib.sha256(content).hexdigest(), len(content) // 2

        def send(offset, data):
            return web.post(self.server, "FileService/UploadFile", {
                "digest": digest, "size": len(content), "offset": offset,
                "data": base64.b64encode(data).decode()})

        assert send(0, content[:half]) == (200, {"storedSize": str(half)})
        ending = self.random.choice(["whole", "whole", "spoilt", "given up"])
        if ending == "spoilt":
            assert send(half, bytes(len(content) - half))[0] == 400
        elif ending == "whole":
            assert send(half, content[half:])[0] == 200
            self.post("BatchService/SubmitCases", batchId=name,
                      files=[{"name": "all.in", "digest": digest}])
            self.kept[name] = scores

    def do_http_read(self):
        cases, scores = self.draw(50)
        reply = self.post("JudgeService/Judge", cases=cases)
        assert [result["score"] for result in reply["results"]] == scores
        assert self.post("GradingService/GetGradebook", assignmentId="soak")["assignment"]
        assert "<html" in web.request(self.server, "GET", "/").text

    def do_http_malformed(self):
        noise = b"\xff" + self.random.randbytes(99)
        body = self.random.choice([b"[" * 9999, b'{"cases": 1}', noise])
        reply = web.request(self.server, "POST", "/blizzard.v1.JudgeService/Judge", body, web.JSON)
        assert reply.status == 400, reply.text

    def do_http_stall_and_drop(self):
        """Goes away in the middle of its headers, of its body, or of a wait."""
        name = next(self.ids)
        self.post("BatchService/SubmitCases", batchId=name, keepOpen=True)
        body = f'{{"batchId": "{name}", "wait": "1000s"}}'
        whole = ("POST /blizzard.v1.BatchService/GetBatch HTTP/1.1\r\nHost: localhost\r\n"
                 f"Content-Type: application/json\r\nContent-Length: {len(body)}\r\n\r\n{body}")
        with web.connect(self.server) as raw:
            raw.sendall(whole[:self.random.choice([60, -5, None])].encode())
            time.sleep(self.random.uniform(0, 3))

    def run(self, until):
        done = collections.Counter()
        actions = {"judge": 8, "store_and_read": 8, "cancel_and_delete": 3, "malformed": 4,
                   "oversized": 1, "stall_and_drop": 1, "raw_socket": 1, "hand_in": 0.2,
                   "hand_in_for_checker": 0.1, "upload": 2,
                   "http_read": 4, "http_malformed": 1, "http_stall_and_drop": 1}
        while time.monotonic() < until:
            [action] = self.random.choices([*actions], actions.values())
            getattr(self, "do_" + action)()
            done[action] += 1
        self.channel.close()
        return done

    def count_kept(self):
        self.connect()
        for name, scores in self.kept.items():
            page = self.batches.ListCaseResults(
                self.b.ListCaseResultsRequest(batch_id=name, page_size=1000))
            assert [result.score for result in page.results] == scores, name
        assert {key: self.points_of(*key) for key in self.marks} == self.marks
        return sum(map(len, self.kept.values()))


def usage(server, worker):
    figures = {}
    for name, program in (("server", server), ("worker", worker)):
        status = Path(f"/proc/{program.process.pid}/status").read_text()
        figures |= {f"{name} MiB": int(re.search(r"VmRSS:\s*(\d+)", status)[1]) >> 10,
                    f"{name} threads": int(re.search(r"Threads:\s*(\d+)", status)[1]),
                    f"{name} descriptors": len(os.listdir(f"/proc/{program.process.pid}/fd"))}
    return figures


def check_levels(before, samples, after):
    size = len(samples) // 4
    print(f"{'':<20}{'before':>8}{'medians of the four quarters':>32}{'peak':>8}{'after':>8}")
    levels = {}
    for name in before:
        series = [sample[name] for sample in samples]
        levels[name] = [statistics.median(series[i * size:][:size]) for i in range(4)]
        print(f"{name:<20}{before[name]:>8}", *(f"{each:>7.0f}" for each in levels[name]),
              f"{max(series):>7}{after[name]:>8}")
    for name, (_, second, _, last) in levels.items():
        assert last <= 1.25 * second + 8, f"{name} did not level off"
        assert name.endswith("MiB") or after[name] <= before[name] + 8, f"{name} leaked"


def soak(server, start_worker, seconds):
    worker, doomed = start_worker(), start_worker()
    clients = [Client(server, number) for number in range(CLIENTS)]
    clients[0].post("GradingService/PutAssignment", assignmentId="soak",
                    tests=[{"name": str(i), "text": text} for i, (text, _) in enumerate(TESTS)])
    server.run("assign", "split", "--tests", write(server.folder / "split", split_problem()))
    before, samples = usage(server, worker), []
    until = time.monotonic() + seconds
    with ThreadPoolExecutor(CLIENTS) as pool:
        runs = [pool.submit(client.run, until) for client in clients]
        while time.monotonic() < until:
            time.sleep(0.25)
            samples.append(usage(server, worker))
            if doomed.process.returncode is None and until - time.monotonic() < seconds / 2:
                doomed.kill()
                start_worker()
    print(dict(sum((run.result() for run in runs), collections.Counter())))
    time.sleep(15)
    check_levels(before, samples, usage(server, worker))
    server.kill()
    server.start()
    kept = sum(client.count_kept() for client in clients)
    marks = sum(len(client.marks) for client in clients)
    print(f"After a kill, all {kept:,} acknowledged results and {marks:,} marks are right")


def main(seconds=120):
    with contextlib.ExitStack() as stack:
        folder = stack.enter_context(tempfile.TemporaryDirectory())
        os.chmod(folder, 0o755)  # Under root, the sandbox is started as the user nobody.
        generate_stubs(folder)
        sys.path.append(folder)
        server = Server(Path(folder), http=True)
        stack.callback(server.stop)

        def start_worker():
            worker = Worker(Path(tempfile.mkdtemp(dir=folder)), server.flag, "--languages=python",
                            "--jobs=1", env={"TMPDIR": folder})
            stack.callback(lambda: worker.process.returncode is None and worker.stop())
            return worker

        soak(server, start_worker, float(seconds))


if __name__ == "__main__":
    main(*sys.argv[1:])
