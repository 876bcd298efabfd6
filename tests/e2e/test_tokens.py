"""--tokens: who may call, whose batches they see, and each one's share."""

import contextlib
import queue
import re
import signal

import grpc
import pytest

from api import Api, Code, module
from programs import DATA, ROOT, SAMPLE, blizzard, field, results, wait_until, write

ALGO, DATABASES = "algo-0123456789abcdef", "databases-0123456789"
TOKENS = f"algo {ALGO}\ndatabases {DATABASES}\n"
METHODS = [f"/blizzard.v1.{service}/{method}"
           for path in sorted(ROOT.glob("proto/blizzard/v1/*_service.proto"))
           for service in re.findall(r"^service (\w+)", path.read_text(), re.M)
           for method in re.findall(r"^  rpc (\w+)", path.read_text(), re.M)]
REFLECTION = [f"/grpc.reflection.{version}.ServerReflection/ServerReflectionInfo"
              for version in ("v1", "v1alpha")]
ONE_CASE = field(1, field(1, b"name"))


@pytest.fixture
def guarded(start_server, tmp_path):
    def start(*arguments, tokens=TOKENS):
        return start_server("--tokens", write(tmp_path, {"tokens": tokens}) / "tokens", *arguments)

    return start


@pytest.fixture(scope="module")
def schema():
    return module("batch_service_pb2")


def bearer(token):
    return [("authorization", f"Bearer {token}")]


def call(server, method, metadata, request=b""):
    """Returns the call's code and message, and its replies."""
    with grpc.insecure_channel(server.address) as channel:
        stream = channel.stream_stream(method)(iter([request]), metadata=metadata)
        replies = []
        with contextlib.suppress(grpc.RpcError):
            replies = list(stream)
        return stream.code(), stream.details(), replies


def test_every_call_but_health_needs_a_known_token(guarded):
    server = guarded()
    assert len(METHODS) == 59
    for method in METHODS + REFLECTION:
        for metadata in ([], bearer("wrong"), bearer(ALGO[:-1]), bearer(ALGO + "0"), bearer("algo"),
                         [("authorization", ALGO)], [("authorization", f"Basic  {ALGO}")]):
            code, _, replies = call(server, method, metadata)
            assert (code, replies) == (Code.UNAUTHENTICATED, []), (method, metadata)
        allowed = call(server, method, [("authorization", f"bearer {ALGO}")])[0]
        assert allowed in (Code.OK, Code.INVALID_ARGUMENT, Code.FAILED_PRECONDITION), method
    assert call(server, "/grpc.health.v1.Health/Check", [])[0] == Code.OK
    refused = server.events("call failed")
    assert refused[0]["code"] == "UNAUTHENTICATED" and "127.0.0.1" in refused[0]["peer"]
    assert ALGO[:-1] not in server.log()


@pytest.mark.parametrize("kind", ["sqlite", "postgres"])
def test_to_another_owner_a_batch_does_not_exist(guarded, schema, request, kind):
    server = guarded("--db", request.getfixturevalue("postgres") if kind == "postgres" else "db")

    def ask(token, name, **fields):
        kind = {"StreamBatchReport": "ExportBatch", "SubmitFiles": "SubmitCases"}.get(name, name)
        message = getattr(schema, kind + "Request")(**fields).SerializeToString()
        return call(server, f"/blizzard.v1.BatchService/{name}", bearer(token), message)

    def try_everything():
        about = {"GetBatch": {}, "GetCaseResult": {"index": 0}, "ListCaseResults": {},
                 "WatchBatch": {}, "DiagnoseBatch": {}, "CancelBatch": {}, "DeleteBatch": {},
                 "ExportBatch": {"format": "csv"}, "StreamBatchReport": {"format": "csv"},
                 "SubmitCases": {"first_index": 1, "cases": [{"text": SAMPLE}]},
                 "SubmitFiles": {"first_index": 1, "files": [
                     {"name": "1.in", "content": SAMPLE.encode()}]}}
        answers = {name: ask(DATABASES, name, batch_id="b", **about[name]) for name in about}
        compared = ask(DATABASES, "CompareBatches", old_batch_id="b", new_batch_id="b")
        return {**answers, "ListBatches": ask(DATABASES, "ListBatches"), "CompareBatches": compared}

    before = try_everything()
    assert len(before) == sum("BatchService" in method for method in METHODS)
    assert ask(ALGO, "SubmitCases", batch_id="b", cases=[{"text": SAMPLE}], keep_open=True)[2]
    assert try_everything() == before

    [page] = ask(ALGO, "ListCaseResults", batch_id="b")[2]
    server.run("submit", DATA / "traps", "--id=b", "--wait", env={"BLIZZARD_TOKEN": DATABASES})
    foreign = schema.ListCaseResultsResponse.FromString(page).next_page_token
    assert ask(DATABASES, "ListCaseResults", batch_id="b", page_token=foreign)[0] == Code.NOT_FOUND
    [batch] = results("batches", server.flag, env={"BLIZZARD_TOKEN": ALGO})
    assert (batch["state"], batch["summary"]["total"]) == ("open", 1)


def test_each_role_may_make_only_its_own_calls(guarded):
    server = guarded(tokens="a a-owner owner\na a-reader reader\na a-worker worker\n"
                            "* any-worker worker Lab 3\na a-assistant assistant Su\n")

    def allowed(token):
        return {method.split("/")[-1] for method in METHODS + REFLECTION
                if call(server, method, bearer(token))[0] != Code.PERMISSION_DENIED}

    everything = allowed("a-owner")
    assert len(everything) == len(METHODS) + 1
    work = {"ClaimSubmission", "ListInputs", "GetBuild", "PutBuild", "RenewLease", "ListLeases",
            "GetContent", "ReportAttempts"}
    assert allowed("a-worker") == allowed("any-worker") == work | {"ServerReflectionInfo"}
    assert everything - allowed("a-reader") == work | {
        "SubmitCases", "CancelBatch", "DeleteBatch", "PutAssignment", "DeleteAssignment",
        "CreateSubmission", "CreateLinks", "RevokeLinks", "UpdateStudent", "Rejudge",
        "FreeSpace", "ImportSubmissions", "PutRoster", "SubmitFiles", "UploadFile", "CreateTrial",
        "GuessLanguage"}
    assert everything - allowed("a-assistant") == {"DeleteBatch", "DeleteAssignment", "FreeSpace"}
    # The warnings about these short tokens use up the log's lines for its first second.
    wait_until(lambda: allowed("a-worker") and server.events("call failed"))
    assert server.events("call failed")[0]["code"] == "PERMISSION_DENIED"


def test_to_another_owner_an_assignment_and_its_jobs_do_not_exist(guarded, database):
    server = guarded("--db", database, tokens="a a-owner\na a-reader reader\nb b-owner\n* star\n"
                                              "b b-worker worker\n* any-worker worker\n")
    owner, stranger = Api(server, "a-owner"), Api(server, "b-owner")
    about = {"GetAssignment": {}, "GetSubmission": {"submission_id": "1"}, "ListSubmissions": {},
             "GetGradebook": {}, "WatchAssignment": {}, "GetFeedback": {"submission_id": "1"},
             "CreateSubmission": {"student": "kim", "review": {"code": "x"}},
             "CreateLinks": {"holders": [{"student": "kim"}]}, "RevokeLinks": {"all": True},
             "ExportGradebook": {"format": "csv"}, "GetStudent": {"student": "kim"},
             "UpdateStudent": {"student": "kim", "decision": {"points": 1}}, "Rejudge": {},
             "ListEvents": {}, "FreeSpace": {"student": "kim"}, "GetTestFile": {"input_of": "t0"},
             "ImportSubmissions": {"files": [{"name": "kim.py"}]},
             "StreamGradebookReport": {"format": "csv"}, "GetTask": {}, "CreateTrial": {},
             "GetTrial": {}, "GuessLanguage": {}}

    def try_everything():
        return [list(stranger.ListAssignments().assignments),
                stranger.GetCourse(), stranger.GetRoster(), stranger.GetCaller(),
                stranger.DeleteAssignment(assignment_id="w"),
                stranger.refusal("GetBatchMarks", batch_id="w/kim"),
                *(stranger.refusal(name, assignment_id="w", **about[name]) for name in about)]

    before = try_everything()
    assert len(before) + 3 == sum("GradingService" in method for method in METHODS)
    owner.put()
    submission = owner.hand_in("kim")
    owner.PutRoster(file={"name": "list", "content": b"kim"})
    wait_until(lambda: owner.now(submission).note)
    assert try_everything() == before
    foreign = [Api(server, token) for token in ("b-owner", "b-worker", "star")]
    assert not any(each.claim(wait=0).lease for each in foreign)
    lease = Api(server, "any-worker").claim().lease
    assert {each.refusal(method, lease=lease)[0] for each in foreign
            for method in ("ListInputs", "RenewLease", "ReportAttempts")} == {Code.ABORTED}
    assert Api(server, "any-worker").ListLeases(worker="scripted").leases == [lease]
    assert not any(each.ListLeases(worker="scripted").leases for each in foreign)
    build = {"lease": lease, "toolchain": "t"}
    assert {foreign[0].refusal("PutBuild", **build, files=[{"name": "a"}])[0],
            foreign[1].refusal("GetBuild", **build)[0]} == {Code.ABORTED}
    assert Api(server, "a-reader").GetGradebook(assignment_id="w").rows[0].student == "kim"


def test_batches_from_before_there_were_tokens_belong_to_default(server, guarded):
    server.run("submit", DATA / "traps", "--id=b", "--wait")
    server.stop()
    later = guarded("--db", server.database, tokens=f"default {ALGO}")
    assert len(later.results("b", env={"BLIZZARD_TOKEN": ALGO})) == 11


@contextlib.contextmanager
def judge_stream(server, token):
    """Gives a function that sends one more request on an open stream, and returns the code."""
    requests = queue.Queue()
    with grpc.insecure_channel(server.address) as channel:
        stream = channel.stream_stream("/blizzard.v1.JudgeService/JudgeStream")(
            iter(requests.get, None), metadata=bearer(token))

        def send():
            requests.put(ONE_CASE)
            try:
                return next(stream) and Code.OK
            except grpc.RpcError as error:
                return error.code()

        try:
            yield send
        finally:
            requests.put(None)


def test_sighup_reloads_tokens_ends_withdrawn_streams_and_survives_a_bad_file(guarded, tmp_path):
    server = guarded()

    def reload(text, event):
        seen = len(server.events(event))
        write(tmp_path, {"tokens": text})
        server.process.send_signal(signal.SIGHUP)
        wait_until(lambda: len(server.events(event)) > seen)
        return server.events(event)[-1]

    with judge_stream(server, ALGO) as withdrawn, judge_stream(server, DATABASES) as kept:
        assert withdrawn() == kept() == Code.OK
        assert "tokens:2: " in reload(f"\n{ALGO}\n", "tokens not reloaded")["error"]
        assert withdrawn() == Code.OK
        assert reload(TOKENS.replace(ALGO, "new" + ALGO), "tokens reloaded")["count"] == "2"
        assert (withdrawn(), kept()) == (Code.UNAUTHENTICATED, Code.OK)
    server.run("batches", env={"BLIZZARD_TOKEN": "new" + ALGO})
    assert ALGO not in server.log()


def test_one_owners_streams_leave_room_for_the_rest(guarded, schema):
    server = guarded("--max-calls=8")
    with contextlib.ExitStack() as streams:
        other = streams.enter_context(judge_stream(server, DATABASES))
        assert other() == Code.OK
        own = []
        for _ in range(70):
            own.append(streams.enter_context(judge_stream(server, ALGO)))
            assert own[-1]() == Code.OK
        assert (own[0](), own[-1](), other()) == (Code.CANCELLED, Code.OK, Code.OK)
        server.run("judge", DATA / "traps", "--retry-for=0", env={"BLIZZARD_TOKEN": ALGO})

    with grpc.insecure_channel(server.address) as channel:
        def watch(token):
            opening = schema.SubmitCasesRequest(batch_id="b", keep_open=True).SerializeToString()
            assert call(server, "/blizzard.v1.BatchService/SubmitCases", bearer(token), opening)[2]
            stream = channel.unary_stream("/blizzard.v1.BatchService/WatchBatch")(
                field(1, b"b"), metadata=bearer(token))
            return next(stream) and stream

        watching = [watch(ALGO), watch(ALGO), watch(DATABASES)]
        with pytest.raises(grpc.RpcError, match="your limit of 2 waiting calls"):
            watching.append(watch(ALGO))


def test_an_upload_slows_to_the_cap_on_waiting_cases(start_server, tmp_path):
    server = start_server("--max-owner-waiting=1", "--threads=1")
    write(tmp_path, {"all.in": SAMPLE * 8_000})
    assert "8000 solved" in server.run("submit", tmp_path, "--wait").stdout.replace(",", "")


@pytest.mark.parametrize("text", [
    f"\ufeff# 과목\r\n\r\n  algo\t{ALGO}  # until June\r\n", f"algo old-{ALGO}\ralgo {ALGO}",
    f"알고리즘 {ALGO}"], ids=["notepad", "two-for-one-name", "korean"])
def test_tokens_as_people_save_them(guarded, tmp_path, text):
    write(tmp_path, {"mine": f"\ufeff{ALGO}\r\n"})
    guarded(tokens=text).run("batches", "--token-file", tmp_path / "mine",
                             env={"BLIZZARD_TOKEN": "overridden"})


@pytest.mark.parametrize("content, why", [
    (f"\n{ALGO}", ":2: the line is not NAME TOKEN"), (f"a b {ALGO}", ":1: the line is not"),
    (f"a {ALGO}\nb {ALGO}", ":2: the token is also on line 1"), (f"a {ALGO}é", ":1: the token is"),
    (f"{ALGO * 4} a", ":1: the name is"), ("# nobody", ": it has no tokens"),
    (f"a #{ALGO}", ":1: the line is not NAME TOKEN"),
    (TOKENS.encode("utf-16"), ": it is binary or UTF-16")], ids=range(8))
def test_a_bad_tokens_file_is_named_and_never_quoted(tmp_path, content, why):
    write(tmp_path, {"tokens": content})
    done = blizzard("--listen=127.0.0.1:0", "--tokens=tokens", program="blizzard-server",
                    cwd=tmp_path, code=2)
    assert "tokens" + why in done.stderr and ALGO not in done.stderr
    assert not (tmp_path / "blizzard.db").exists()


def test_the_client_says_what_is_wrong_with_its_token(guarded, tmp_path):
    server = guarded()
    for command in (["judge", DATA / "traps"], ["submit", DATA / "traps"], ["batches"]):
        assert "needs a token" in server.run(*command, code=3).stderr
        wrong = server.run(*command, env={"BLIZZARD_TOKEN": "wrong"}, code=3)
        assert "does not accept this token" in wrong.stderr
    pasted = server.run("batches", "--token-file", tmp_path / "tokens", code=2)
    assert "not one word" in pasted.stderr and ALGO not in pasted.stderr
    assert "No such file" in server.run("batches", "--token-file", tmp_path / "x", code=2).stderr


def test_a_token_goes_in_the_clear_only_to_loopback_unless_told(guarded):
    server = guarded()
    # Not a loopback address, though Linux takes a connection to it to one.
    beyond = server.address.replace("127.0.0.1", "0.0.0.0")
    token = {"BLIZZARD_TOKEN": ALGO}
    for address in (beyond, f"{server.address},{beyond}"):
        assert "in the clear" in blizzard("batches", "--server", address, env=token, code=2).stderr
    blizzard("batches", "--server", beyond, "--insecure", env=token)
    blizzard("batches", server.flag.replace("127.0.0.1", "localhost"), env=token)
