"""What leaves the user's machine, and what strangers' files can cost the server."""

import base64
import contextlib
import gzip
import os
import re
import select
import shutil
import socket
import socketserver
import tarfile
import threading

import pytest
from grpc import StatusCode as Code

from api import Api, module
from course import zipped
from programs import SAMPLE, blizzard, results, scores, varied_cases, verdicts, write


def listed(files):
    return [{"name": name, "content": content} for name, content in files.items()]


def with_length(message):
    size = message.ByteSize()  # As a varint of two bytes.
    return bytes([size & 127 | 128, size >> 7]) + message.SerializeToString()


def snapshot(*entries):
    """A request's files, from DiskEntry messages as (kind, path, data)."""
    made = (module("file_pb2").DiskEntry(kind="KIND_" + kind, path=path.encode(),
                                         data=data.encode()) for kind, path, data in entries)
    return [{"is_snapshot": True,
             "content": b"".join(map(with_length, made))}]


def peak_mib(server):
    with open(f"/proc/{server.process.pid}/status") as status:
        return int(re.search(r"VmHWM:\s*(\d+)", status.read())[1]) >> 10


def deep_paths(count):
    entries = (tarfile.TarInfo(f"{i}/" + ("a" * 15 + "/") * 60 + "1.in") for i in range(count))
    return gzip.compress(b"".join(entry.tobuf() for entry in entries) + bytes(1024))


def test_a_file_that_is_reached_twice_is_sent_whole(server, tmp_path):
    tests = write(tmp_path / "tests", {"raw/all.case": SAMPLE * 5000})
    (tests / "all.in").symlink_to("raw/all.case")
    assert verdicts(tests, server.flag) == verdicts(tests)
    assert len(verdicts(tests)) == 5000


class BreakingLink(socketserver.BaseRequestHandler):
    """Passes a connection on to the port `server.target`, and cuts the first `server.cuts` after
    3 MiB."""

    def handle(self):
        with socket.create_connection(("127.0.0.1", self.server.target)) as far, \
                contextlib.suppress(ConnectionError):
            other_end = {self.request: far, far: self.request}
            self.server.cuts -= 1
            left = 3 << 20 if self.server.cuts >= 0 else 1 << 30
            while left > 0:
                near = select.select(other_end, [], [])[0][0]
                if not (data := near.recv(1 << 16)):
                    return
                other_end[near].sendall(data)
                left -= len(data)


@contextlib.contextmanager
def breaking_link(server, cuts):
    """Gives the flag for reaching the server through it."""
    with socketserver.ThreadingTCPServer(("127.0.0.1", 0), BreakingLink) as link:
        link.target, link.cuts = int(server.address.split(":")[1]), cuts
        threading.Thread(target=link.serve_forever).start()
        try:
            yield f"--server=127.0.0.1:{link.server_address[1]}"
        finally:
            link.shutdown()


@pytest.mark.parametrize("cuts, quota", [(100, "13MiB"), (1, "5MiB")])
def test_a_broken_link_costs_neither_the_batch_nor_its_quota(start_server, tmp_path, cuts, quota):
    """8 MB are sent. The first quota has no room for an upload beside the batch, and the second
    has none for the upload."""
    server = start_server("--owner-quota", quota)
    expected = varied_cases(tmp_path / "t", 2_000, padding=4000 if cuts > 1 else 0)
    if cuts == 1:
        write(tmp_path, {f"t/{i}.notes": "x" * 200_000 for i in range(40)})
    with breaking_link(server, cuts) as flag:
        done = blizzard("submit", tmp_path / "t", "--id=b", flag)
    assert "retrying" in done.stderr and scores(server.results("b", "--wait")) == expected


def test_a_batch_past_the_quota_is_no_fault_of_its_id(start_server, tmp_path):
    server = start_server("--owner-quota=3MiB")
    varied_cases(tmp_path, 2_000, padding=4000)
    for name in "ab":
        said = server.run("submit", tmp_path, "--id", name, code=3).stderr
        assert "quota" in said and "--id" not in said


@pytest.mark.parametrize("batch_id, left", [("b", ["b"]), ("", [])])
def test_only_a_named_batch_outlives_a_failed_call(start_server, tmp_path, batch_id, left):
    api = Api(start_server("--owner-quota=3MiB"))
    varied_cases(tmp_path / "t", 2_000, padding=4000)
    packed = shutil.make_archive(tmp_path / "t", "gztar", tmp_path / "t")
    with open(packed, "rb") as file:
        code, said = api.refusal("SubmitCases", batch_id=batch_id,
                                 files=listed({"t.tgz": file.read()}))
    assert code == Code.FAILED_PRECONDITION and "quota" in said
    assert [batch.id for batch in api.ListBatches().batches] == left


def test_the_staffs_links_are_followed_in_a_wrapped_class(server, tmp_path):
    write(tmp_path, {"pool/kim.py": "print(20)", "class/wrap/lee.py": "print(20)",
                     "tests/1.in": SAMPLE})
    (tmp_path / "class/wrap/kim.py").symlink_to("../../pool/kim.py")
    rows = results("grade", "class", "--tests=tests", server.flag, cwd=tmp_path)
    assert {row["student"]: row["passed"] for row in rows} == {"kim": 1, "lee": 1}


def test_only_what_could_be_read_is_sent(start_server, tmp_path):
    server = start_server(tokens=True)
    large = base64.encodebytes(os.urandom(4 << 20))  # It would have to be uploaded.
    write(tmp_path, {"t/tests.zip": zipped({"1.in": SAMPLE}), "t/answers.txt": large,
                     "work/main.py": "print(20)", "work/a.out": large, "work/id_rsa": large})
    server.run("assign", "w", "--tests", tmp_path / "t/tests.zip")
    server.run("handin", "w", tmp_path / "work", "--student=kim")
    assert Api(server).ListAssignments().disk_use.bytes < 1 << 20


def test_one_students_archives_do_not_stop_the_class(server, tmp_path):
    write(tmp_path, {"tests/1.in": SAMPLE, "class/lee.py": "print(20)",
                     **{f"class/kim/{name}.tgz": deep_paths(1500) for name in "abc"}})
    done = server.run("grade", "class", "--tests=tests", "--format=csv", cwd=tmp_path)
    assert re.search(r"^kim,.*too many files and folders", done.stdout, re.M)
    assert re.search(r"^lee,.*accepted", done.stdout, re.M)


@pytest.mark.plain_only
def test_small_requests_that_stand_for_much_are_refused_within_a_bound(server):
    api = Api(server)
    api.put()
    for method, fields, why in [
            ("Judge", {"files": listed({"a.tgz": deep_paths(3000)})}, "too many files"),
            ("Judge", {"files": snapshot(("UNSPECIFIED", "/1.in", SAMPLE),
                                         *[("ARGUMENT", "./" * i + "1.in", "") for i in range(9)])},
             "is given more than 8 times"),
            ("PutRoster", {"file": {"content": b"Student,ID" + b",a" * 3000 + b"\nb" * 3000}},
             "over 2 million cells"),
            ("PutAssignment", {"assignment_id": "w", "files": listed({
                "1.in": SAMPLE.encode(), "assignment.yaml": b"[" + b"0," * 500_001 + b"]"})},
             "over 500,000 lines and values")]:
        code, message = api.refusal(method, **fields)
        assert code == Code.INVALID_ARGUMENT and why in message
    many = listed({"t.json": b'{"tests":[{"input":"1"}' + b",0" * 60_000 + b"]}"})
    assert "50,000 tests" in api.Judge(files=many).results[0].error.message
    assert peak_mib(server) < 400


def test_a_link_that_is_not_resolved_leads_nowhere(server):
    files = snapshot(("UNSPECIFIED", "/t/1.in", SAMPLE), ("LINK", "/t/2.in", "/t/1.in"),
                     ("LINK", "/t/3.in", "./" * 2000 + "3.in"), ("LINK", "/t/4.in", "/t/4.in"),
                     ("ARGUMENT", "t", ""))
    assert [each.score for each in Api(server).Judge(files=files).results] == [20, 20, 0, 0]


def test_a_zone_with_summer_time_is_never_sent_as_an_offset(tmp_path):
    write(tmp_path, {"t/1.in": SAMPLE, "t/assignment.yaml": "due: 2027-07-01 12:00"})
    shutil.copy("/usr/share/zoneinfo/America/New_York", tmp_path / "zone")
    refused = blizzard("assign", "w", "--tests=t", "--db=a.db", cwd=tmp_path, code=2,
                       env={"TZ": str(tmp_path / "zone")})
    assert "due needs an offset" in refused.stderr
