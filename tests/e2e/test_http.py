"""--http-listen: the RPCs as JSON, and what the port refuses."""

import contextlib
import http.client
import json
import re
import select
import socket
import time

import pytest
from google.protobuf.json_format import MessageToDict

from api import Api, module
from programs import SAMPLE, TIMEOUT, blizzard, wait_until, write
from web import JSON, connect, head, port_of, post, request

OWNER, READER = "owner-0123456789abcdef", "reader-0123456789abcdef"
CASES = [{"name": "right", "text": SAMPLE, "expectedScore": 20},
         {"name": "틀림", "text": SAMPLE, "expected_score": 21}]
LIST = "/blizzard.v1.BatchService/ListBatches"


@pytest.fixture
def server(start_server):
    return start_server(http=True)


@pytest.fixture
def guarded(start_server, tmp_path):
    write(tmp_path, {"tokens": f"algo {OWNER}\nalgo {READER} reader\n"})
    return lambda *arguments: start_server("--tokens", tmp_path / "tokens", *arguments, http=True)


def list_head(length, token=""):
    return head(LIST.removeprefix("/blizzard.v1."), length, token)


def status_on(connection):
    reply = http.client.HTTPResponse(connection)
    reply.begin()
    reply.read()
    return reply.status


def is_closed(connection):
    with contextlib.suppress(ConnectionError):
        return bool(select.select([connection], [], [], 0)[0]) and connection.recv(9999) == b""
    return True


def test_both_ports_give_the_same_replies(server):
    api = Api(server)
    assert post(server, "BatchService/SubmitCases", {"batchId": "b", "cases": CASES})[0] == 200
    _, ended = post(server, "BatchService/GetBatch", {"batchId": "b", "wait": "60s"})
    assert ended == MessageToDict(api.GetBatch(batch_id="b"))
    status, listed = post(server, "BatchService/ListCaseResults", {"batchId": "b"})
    assert (status, listed) == (200, MessageToDict(api.ListCaseResults(batch_id="b")))
    assert [(case["name"], case["verdict"]) for case in listed["results"]] == [
        ("right", "VERDICT_ACCEPTED"), ("틀림", "VERDICT_WRONG_ANSWER")]
    schema = module("batch_service_pb2")
    binary = request(server, "POST", "/blizzard.v1.BatchService/GetBatch",
                     schema.GetBatchRequest(batch_id="b").SerializeToString(),
                     {"Content-Type": "application/proto"})
    assert MessageToDict(schema.GetBatchResponse.FromString(binary.bytes)) == ended
    assert post(server, "BatchService/DeleteBatch", {"batchId": "none"}) == (200, {})


def test_each_bad_request_gets_its_status_and_cause(server):
    post(server, "BatchService/SubmitCases", {"batchId": "b", "cases": CASES})
    post(server, "BatchService/SubmitCases", {"batchId": "open", "keepOpen": True})
    get, submit = "/blizzard.v1.BatchService/GetBatch", "/blizzard.v1.BatchService/SubmitCases"
    for method, path, body, headers, status, code, cause in [
            ("POST", get, '{"batchId": "x"}', JSON, 404, "not_found", '"x"'),
            ("POST", get, "{}", JSON, 400, "invalid_argument", "batch id"),
            ("POST", get, '{"batchID": "b"}', JSON, 400, "invalid_argument", "batchID"),
            ("POST", get, '{"batchId": ', JSON, 400, "invalid_argument", "GetBatchRequest"),
            ("POST", get, "", JSON, 400, "invalid_argument", "JSON"),
            ("POST", get, b'{"batchId": "\xff"}', JSON, 400, "invalid_argument", "UTF-8"),
            ("POST", get, '{"batchId":' + "[" * 100_000, JSON, 400, "invalid_argument", "deep"),
            ("POST", get, """{'a': '"', 'b':""" + "[" * 99, JSON, 400, "invalid_argument", "deep"),
            ("POST", get, json.dumps({"batchId": '"' + "[" * 99}), JSON, 404, "not_found", "[["),
            ("POST", submit, json.dumps({"cases": [{}] * 1001}), JSON, 400, "invalid_argument",
             "more than 1000 cases"),
            ("POST", submit, json.dumps({"cases": [{"text": "1" * (5 << 20)}]}), JSON, 413,
             "resource_exhausted", "may have 4 MiB"),
            ("POST", submit, b"1" * (5 << 20), {"Content-Type": "application/proto"}, 413,
             "resource_exhausted", "may have 4 MiB"),
            ("POST", submit, b"1" * 14_000_000, JSON, 413, "resource_exhausted", "too large"),
            ("POST", submit, iter([b"1" * 1_000_000] * 14), JSON, 413, "resource_exhausted",
             "too large"),
            ("POST", "/none", b"1" * 14_000_000, JSON, 413, "resource_exhausted", "too large"),
            ("POST", "/none", b"1" * 6_000_000, JSON, 404, "unimplemented", "no such method"),
            ("POST", submit, '{"batchId": "b", "cases": [{"text": "1"}]}', JSON, 409,
             "already_exists", "b"),
            ("POST", get, '{"batchId": "open", "wait": "60s"}',
             {**JSON, "Connect-Timeout-Ms": "50"}, 504, "deadline_exceeded", "Deadline"),
            ("POST", get, "{}", {**JSON, "Connect-Timeout-Ms": "x"}, 400, "invalid_argument", "Ms"),
            ("POST", get, "{}", {**JSON, "Content-Encoding": "gzip"}, 501, "unimplemented",
             "compressed"),
            ("POST", get, "{}", {"Content-Type": "text/plain"}, 415, "invalid_argument", "Type"),
            ("GET", get, None, {}, 405, "unimplemented", "POST"),
            ("POST", "/", "{}", JSON, 405, "unimplemented", "GET"),
            ("GET", "/../../etc/passwd", None, {}, 404, "unimplemented", "no such method"),
            ("POST", "/blizzard.v1.BatchService/WatchBatch", "{}", JSON, 404, "unimplemented",
             "needs gRPC")]:
        reply = request(server, method, path, body, headers)
        error = json.loads(reply.text)
        assert (reply.status, error["code"]) == (status, code), (path, error)
        assert cause in error["message"], error


def test_takes_the_other_spellings_that_http_allows(server):
    assert post(server, "BatchService/ListBatches", headers={"Content-Encoding": "Identity"}) == (
        200, {})
    own = {"Host": "localhost", **JSON}
    assert request(server, "POST", server.url + LIST, "{}", own).status == 200
    assert request(server, "GET", server.url.upper(), None, own).status == 200
    assert request(server, "POST", "http://other.test" + LIST, "{}", own).status == 403


def test_tokens_and_roles_are_those_of_the_grpc_port(guarded):
    server = guarded()
    for token in (None, "wrong", OWNER[:-1], "caf\xe9", "blzlink_0"):
        assert post(server, "BatchService/ListBatches", token=token)[0] == 401
    assert post(server, "BatchService/SubmitCases", {"cases": CASES}, READER)[0] == 403
    assert post(server, "BatchService/SubmitCases", {"cases": CASES}, OWNER)[0] == 200
    assert len(post(server, "BatchService/ListBatches", token=READER)[1]["batches"]) == 1
    assert [request(server, "GET", path).status for path in ("/", "/healthz")] == [200, 200]
    with connect(server) as stranger:
        stranger.sendall(list_head(5 << 20))
        assert status_on(stranger) == 401  # Without waiting for the body.
    assert {line["peer"] for line in server.events("call failed")} == {"http:127.0.0.1"}
    assert OWNER[:-1] not in server.log()


def test_a_waiting_call_counts_against_the_limit_until_its_caller_goes(guarded):
    server = guarded("--max-owner-calls=1")
    post(server, "BatchService/SubmitCases", {"batchId": "b", "keepOpen": True}, OWNER)

    def brief_wait():
        return post(server, "BatchService/GetBatch", {"batchId": "b", "wait": "0.001s"}, OWNER)[0]

    def starts_waiting():
        waiter.close()
        waiter.request("POST", "/blizzard.v1.BatchService/GetBatch",
                       '{"batchId": "b", "wait": "3600s"}',
                       {**JSON, "Authorization": f"Bearer {OWNER}"})
        return not select.select([waiter.sock], [], [], 0.5)[0] and brief_wait() == 429

    waiter = http.client.HTTPConnection("127.0.0.1", port_of(server))
    wait_until(starts_waiting)
    waiter.close()
    wait_until(lambda: brief_wait() == 200)
    wait_until(starts_waiting)
    server.stop()
    assert waiter.getresponse().status == 503


def test_another_site_cannot_use_a_server_without_tokens(server, guarded):
    own = server.url.split("//")[1]
    for headers, status in [({"Origin": server.url}, 200), ({"Host": "localhost:1"}, 200),
                            ({"Host": "[::1]:1"}, 200), ({"Origin": "null"}, 403),
                            ({"Origin": "http://127.0.0.1:1"}, 403),
                            ({"Origin": f"http://evil.test/{own}"}, 403),
                            ({"Host": "127.0.0.1.evil.test"}, 403),
                            ({"Host": "evil.test", "Origin": "http://evil.test"}, 403)]:
        assert post(server, "BatchService/ListBatches", headers=headers)[0] == status, headers
    asked = request(server, "OPTIONS", LIST, headers={"Access-Control-Request-Method": "POST"})
    assert asked.status == 405 and "Access-Control" not in str(asked.headers)
    proxied = {"Host": "judge.example.edu", "Origin": "https://judge.example.edu"}
    assert post(guarded(), "BatchService/ListBatches", token=OWNER, headers=proxied)[0] == 200


def test_the_page_has_a_strict_policy(server):
    reply = request(server, "GET", "/")
    policy = reply.headers["Content-Security-Policy"]
    assert "default-src 'none'" in policy and "frame-ancestors 'none'" in policy
    assert "unsafe" not in policy and "*" not in policy
    assert set(re.findall(r"https?://[\w.]+", reply.text)) == {"http://www.w3.org"}


def test_too_much_is_refused_before_it_has_come(server):
    with connect(server) as large:
        large.sendall(list_head(1 << 40))
        assert status_on(large) == 413
    for nonsense in (b"\x16\x03\x01\x02\x00\r\n\r\n", list_head("x"), list_head(-1),
                     b"GET / HTTP/1.1\r\n" + b"A: b\r\n" * 10_000):
        with connect(server) as connection, contextlib.suppress(ConnectionError):
            connection.sendall(nonsense)
            assert re.match(rb"(HTTP/1.1 4\d\d|$)", connection.recv(99))
    chunks = (b" " * (1 << 20) for _ in range(7))
    assert request(server, "POST", LIST, chunks, JSON).status == 413
    assert request(server, "POST", LIST, iter([b"{", b"}"]), JSON).status == 200


def test_a_students_large_bodies_hold_up_neither_small_ones_nor_the_staffs(guarded):
    server = guarded()
    Api(server, OWNER).put()
    link = server.link("w", "kim", env={"BLIZZARD_TOKEN": OWNER}).split("=")[1]
    body = b" " * 100_000 + b"{}"

    def status(path, token):
        headers = {**JSON, "Authorization": f"Bearer {token}"}
        return request(server, "POST", path, body, headers).status

    own = "/blizzard.v1.GradingService/GetLink"
    with contextlib.ExitStack() as stack:
        def a_stalled_body_is_first():
            """If the whole one overtakes them, they are the ones refused."""
            stack.close()
            for _ in range(6):
                stack.enter_context(connect(server)).sendall(list_head(len(body), link) + body[:-1])
            time.sleep(0.1)
            return status(own, link) == 429

        wait_until(a_stalled_body_is_first)
        assert status(LIST, OWNER) == post(server, "GradingService/GetLink", token=link)[0] == 200
    wait_until(lambda: status(own, link) == 200)


def test_slow_callers_starve_nobody(start_server):
    server = start_server(http=True, descriptors=1024)
    with contextlib.ExitStack() as stack:
        slow = []
        for i in range(700):
            slow.append(stack.enter_context(connect(server)))
            slow[-1].sendall([b"", b"GET / HTTP/1.1\r\nA: ", list_head(60_000)][i % 3])
            if i % 100 == 0:
                assert post(server, "BatchService/ListBatches") == (200, {})
        assert is_closed(slow[0]) and not is_closed(slow[-1])


def test_the_port_is_off_by_default_and_has_the_rule_for_other_machines(server, tmp_path):
    def refusal(address, code):
        return blizzard("--listen=127.0.0.1:0", "--http-listen", address, cwd=tmp_path, code=code,
                        program="blizzard-server").stderr

    assert "needs --tls-cert, --tls-key and --tokens" in refusal("0.0.0.0:0", 2)
    assert "choose another with --http-listen" in refusal(server.url.split("//")[1], 1)
    assert "not an address" in refusal("8080", 2) and list(tmp_path.iterdir()) == []
    server.stop()
    with pytest.raises(ConnectionRefusedError):
        socket.create_connection(("127.0.0.1", port_of(server)), timeout=TIMEOUT)


@pytest.mark.plain_only
def test_health_follows_the_database(start_server, cluster, postgres):
    server = start_server("--db", postgres, http=True)
    wait_until(lambda: request(server, "GET", "/healthz").status == 200)
    cluster.crash()
    wait_until(lambda: request(server, "GET", "/healthz").status == 503)
    assert post(server, "GradingService/GetLink", token="blzlink_0")[0] == 503
    cluster.start()
    wait_until(lambda: request(server, "HEAD", "/healthz").status == 200)
