"""Calls a server's RPCs from Python, as an outside program would."""

import atexit
import functools
import importlib
import shutil
import sys
import tempfile

import grpc

from programs import SAMPLE, TIMEOUT, generate_stubs

Code = grpc.StatusCode

STREAMED_FORMS = {"StreamBatchReport": "ExportBatch", "StreamGradebookReport": "ExportGradebook"}


@functools.cache
def stubs_folder():
    folder = tempfile.mkdtemp(prefix="stubs-")
    atexit.register(shutil.rmtree, folder)
    generate_stubs(folder)
    sys.path.append(folder)
    return folder


def module(name):
    stubs_folder()
    return importlib.import_module(f"blizzard.v1.{name}")


class Api:
    """api.GetBatch(batch_id="b") makes that call, of whichever service has it."""

    def __init__(self, server, token=None):
        self.channel = grpc.insecure_channel(server.address,
                                             [("grpc.use_local_subchannel_pool", 1)])
        server.channels.append(self.channel)
        self.server, self.token = server, token or server.token
        self.metadata = [("authorization", f"Bearer {self.token}")] if self.token else []

    def __getattr__(self, method):
        for name in ("batch", "file", "grading", "judge", "worker"):
            kind = STREAMED_FORMS.get(method, method)
            request = getattr(module(f"{name}_service_pb2"), kind + "Request", None)
            if request:
                stub = getattr(module(f"{name}_service_pb2_grpc"), f"{name.title()}ServiceStub")
                call = getattr(stub(self.channel), method)
                setattr(self, method, lambda **fields: call(
                    request(**fields), metadata=self.metadata, timeout=TIMEOUT))
                return getattr(self, method)
        raise AttributeError(method)

    def refusal(self, method, **fields):
        """The code and the message of a call that must fail."""
        try:
            reply = getattr(self, method)(**fields)
            reply = list(reply) if method.startswith(("Watch", "Stream")) else reply
        except grpc.RpcError as error:
            return error.code(), error.details()
        raise AssertionError(f"{method} gave {reply}")

    def put(self, *texts, assignment_id="w", **fields):
        tests = [{"name": f"t{i}", "text": text} for i, text in enumerate(texts or [SAMPLE])]
        return self.PutAssignment(assignment_id=assignment_id, tests=tests, **fields)

    def hand_in(self, student, code="print(20)", name="a.py", assignment_id="w", **fields):
        files = [{"name": name, "content": code.encode()}]
        return self.CreateSubmission(assignment_id=assignment_id, student=student, files=files,
                                     **fields).submission

    def now(self, submission, wait=0):
        return self.GetSubmission(assignment_id=submission.assignment_id,
                                  submission_id=submission.id, wait={"seconds": wait}).submission

    def graded(self, submission):
        return self.now(submission, wait=TIMEOUT - 10)

    def claim(self, wait=5):
        return self.ClaimSubmission(worker="scripted", languages=["python"],
                                    wait={"seconds": wait}).job

    def work(self, output=b"20", **attempt):
        """Acts as a worker for one job, whose program always prints this. Returns the inputs."""
        lease = next(filter(None, (self.claim().lease for _ in range(TIMEOUT // 5))))
        texts = []
        while inputs := self.ListInputs(lease=lease).inputs:
            self.ReportAttempts(lease=lease, runs=[
                {"input_id": each.id, "attempt": {"output": output, **attempt}} for each in inputs])
            texts += [each.text for each in inputs]
        self.ReportAttempts(lease=lease, outcome="OUTCOME_FINISHED")
        return texts

    def as_student(self, student, assignment_id="w"):
        """Makes a link, and returns the Api of its holder."""
        [token] = self.CreateLinks(assignment_id=assignment_id,
                                   holders=[{"student": student}]).tokens
        return Api(self.server, token)
