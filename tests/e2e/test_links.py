"""Students' links: what one opens and what it does not, and the command that makes them."""

import csv
import io
import json
import re

import pytest

import course
from api import Api, Code
from programs import SAMPLE, blizzard, empty_board, results, wait_until, write
from test_tokens import METHODS, REFLECTION, bearer, call
from web import post, submission_of

OWNER, OTHER = "owner-0123456789abcdef", "other-0123456789abcdef"
AS_OWNER = {"env": {"BLIZZARD_TOKEN": OWNER}}
FILES = [{"name": "a.py", "content": b"print(20)"}]
FOR_STUDENTS = {"GetLink", "CreateSubmission", "GetSubmission", "GetFeedback", "ListSubmissions",
                "GetCourse", "GetTask", "CreateTrial", "GetTrial", "GuessLanguage"}


@pytest.fixture
def start_class(start_server, tmp_path):
    def start(*arguments):
        write(tmp_path, {"tokens": f"algo {OWNER}\nother {OTHER}\n"})
        server = start_server("--tokens", tmp_path / "tokens", *arguments, http=True)
        tests = [{"name": "sample", "text": SAMPLE, "source": {"sample": True}},
                 {"name": "quokka", "text": empty_board(77)}]
        for name in ("w", "next"):
            Api(server, OWNER).PutAssignment(assignment_id=name, tests=tests)
        return server

    return start


def token_of(server, student, assignment_id="w"):
    return server.link(assignment_id, student, **AS_OWNER).split("#token=")[1]


def links_in(done):
    return {row["student"]: row["url"] for row in csv.DictReader(io.StringIO(done.stdout))}


def test_a_link_reaches_only_its_own_methods(start_class):
    server = start_class()
    token = token_of(server, "kim")
    allowed = {method.split("/")[-1] for method in METHODS + REFLECTION
               if call(server, method, bearer(token))[0] != Code.PERMISSION_DENIED}
    assert allowed == FOR_STUDENTS and server.events("call failed")[0]["link"] == "w/kim"
    assert Api(server, OWNER).refusal("GetLink")[0] == Code.FAILED_PRECONDITION


def test_a_link_opens_only_its_own_students_work(start_class, database):
    server = start_class("--db", database)
    staff, kim = Api(server, OWNER), Api(server, token_of(server, "김"))
    theirs, elsewhere = staff.hand_in("lee"), staff.hand_in("김", assignment_id="next")
    own = kim.CreateSubmission(files=FILES).submission
    assert (own.student, own.assignment_id) == ("김", "w")
    assert kim.hand_in("\u1100\u1175\u11b7").student == "김"  # As macOS spells it.
    assert kim.hand_in("김", unless_unchanged=True, request_id="1").id == "4"
    assert [each.id for each in kim.ListSubmissions().submissions] == ["4", "3", "2"]
    assert kim.GetSubmission(submission_id=own.id, include_files=True).files[0].content == (
        b"print(20)")

    for method in ("GetSubmission", "GetFeedback"):
        assert kim.refusal(method, submission_id=theirs.id) == kim.refusal(
            method, submission_id="99") == (Code.NOT_FOUND, "you have no such submission")
        assert kim.refusal(method, assignment_id="next", submission_id=elsewhere.id)[0] == (
            Code.PERMISSION_DENIED)
    for fields in ({"student": "lee"}, {"assignment_id": "next"}):
        assert kim.refusal("ListSubmissions", **fields)[0] == Code.PERMISSION_DENIED
    for fields in ({"student": "lee"}, {"assignment_id": "next"}, {"worker": "mine"},
                   {"hand_in_time": {"seconds": 1}}, {"handed_in_late": False}, {"site_id": "7"},
                   {"site": "canvas"}, {"review": {"code": "x"}}):
        assert kim.refusal("CreateSubmission", files=FILES, **fields)[0] == Code.PERMISSION_DENIED
    code, why = kim.refusal("CreateSubmission", files=[{"name": "report.pdf"}])
    assert code == Code.INVALID_ARGUMENT and "report.pdf" in why
    assert staff.GetAssignment(assignment_id="w").assignment.submission_count == 4


def test_no_reply_to_a_link_tells_of_a_hidden_test(start_class):
    server = start_class()
    staff, token = Api(server, OWNER), token_of(server, "kim")
    handed = {**submission_of("print(20)"),
              "requestId": "once"}
    post(server, "GradingService/CreateSubmission", handed, token)
    lease = staff.claim(wait=60).lease
    staff.ReportAttempts(lease=lease, outcome="OUTCOME_FAULT", fault="quokka is unreadable")
    wait_until(lambda: "quokka" in staff.GetSubmission(
        assignment_id="w", submission_id="1").submission.note)
    assert Api(server, token).GetSubmission(submission_id="1").submission.note == (
        "no worker is able to run it just now, through no fault of yours")
    staff.work(run={"standard_error": b"x", "cpu_seconds": 0.625})
    # A link's submission is hunted too. This worker reports a hidden test, which it should not.
    lease = staff.ClaimSubmission(worker="scripted", languages=["python"], hunts=True,
                                  wait={"seconds": 60}).job.lease
    staff.ReportAttempts(lease=lease, outcome="OUTCOME_FINISHED", diagnosis={"failures": [
        {"input": empty_board(spells), "output": b"20",
         "result": {"verdict": "VERDICT_WRONG_ANSWER", "score": 0, "claimed": 20}}
        for spells in (77, 5)]})
    replies = [post(server, f"GradingService/{method}", fields, token) for method, fields in [
        ("GetSubmission", {"submissionId": "1", "wait": "60s"}), ("CreateSubmission", handed),
        ("ListSubmissions", {}), ("GetLink", {}), ("GetTask", {}), ("GetCourse", {}),
        ("GetFeedback", {"submissionId": "1"})]]
    assert {status for status, _ in replies} == {200}
    assert not re.search(r"quokka|3 77|w/kim", json.dumps(replies))
    assert "0.625" not in json.dumps(replies[:-1])
    for submission in (replies[0][1]["submission"], replies[1][1]["submission"],
                       *replies[2][1]["submissions"]):
        assert set(submission) == {"id", "assignmentId", "student", "state", "language", "points",
                                   "maxPoints", "createTime", "endTime", "diagnosis", "counts",
                                   "marked", "languageTitle"}
    told = replies[-1][1]
    assert told == post(server, "GradingService/GetFeedback",
                        {"assignmentId": "w", "submissionId": "1"}, OWNER)[1]
    assert told["replay"]["input"] == told["feedback"]["failingBoard"]["input"] == empty_board(5)


def test_a_link_lasts_until_it_is_revoked_or_its_assignment_goes(start_class, database):
    server = start_class("--db", database)
    first, second, lee, later = (token_of(server, *whose) for whose in
                                 [["kim"], ["kim"], ["lee"], ["kim", "next"]])

    def working():
        return [post(server, "GradingService/GetLink", token=token)[0] == 200
                for token in (first, second, lee, later)]

    server.kill()
    server.start()
    assert working() == [True] * 4
    assert Api(server, OTHER).refusal("RevokeLinks", assignment_id="w", students=["kim"])[0] == (
        Code.NOT_FOUND)
    assert server.run("links", "w", "--revoke", "--student=kim", "--student=kym",
                      **AS_OWNER).stdout == "kim: revoked 2 links\nkym: had no link\n"
    assert working() == [False, False, True, True]
    assert server.run("links", "w", "--revoke", "--all", **AS_OWNER).stdout == "w: revoked 1 link\n"
    assert working() == [False, False, False, True]
    lee = token_of(server, "lee")
    server.run("delete", "w", "--force", **AS_OWNER)
    Api(server, OWNER).put()
    assert working() == [False, False, False, True]
    assert post(server, "GradingService/GetLink", token=later[:-1])[0] == 401
    kept = b"".join(path.read_bytes() for path in server.folder.iterdir())
    assert b"links revoked" in kept
    assert [token for token in (first, lee, later) if token[8:-1].encode() in kept] == []


def test_students_cannot_take_the_staffs_share_of_calls(start_class):
    server = start_class("--max-owner-calls=1")
    kim, staff = Api(server, token_of(server, "kim")), Api(server, OWNER)
    queued = kim.hand_in("kim")
    watch = staff.WatchAssignment(assignment_id="w", follow=True)
    next(watch)
    brief = {"assignment_id": "w", "submission_id": queued.id, "wait": {"nanos": 1}}
    assert staff.refusal("GetSubmission", **brief)[0] == Code.RESOURCE_EXHAUSTED
    assert kim.GetSubmission(**brief).submission.id == queued.id
    watch.cancel()


def test_a_server_without_tokens_makes_no_link_and_tokens_take_one_flag(start_server):
    server = start_server(http=True)
    Api(server).put()
    assert "--tokens tokens.txt" in server.run("links", "w", "--student", "kim", code=2).stderr
    server.stop()

    guarded = start_server("--db", server.database, http=True, tokens=True)
    file = guarded.folder / "tokens.txt"
    assert "--token-file tokens.txt" in guarded.events("tokens made")[0]["use"]
    assert file.stat().st_mode & 0o777 == 0o600 and guarded.token not in guarded.log()
    assert "needs a token" in blizzard("assignments", guarded.flag, code=3).stderr
    [(name, url)] = links_in(guarded.run("links", "w", "--student", "=kim")).items()
    assert name == "'=kim" and re.fullmatch(guarded.url + r"/#token=blzlink_[0-9a-f]{40}", url)
    guarded.stop()
    guarded.start()
    assert guarded.token in file.read_text() and len(guarded.events("tokens made")) == 1
    guarded.stop()

    # With the flag forgotten, the link's holder must not get in as the staff.
    server.start()
    assert post(server, "GradingService/GetLink", token=url.split("=")[1])[0] == 200
    assert post(server, "GradingService/GetGradebook", {"assignmentId": "w"})[0] == 403


@pytest.mark.parametrize("site", ["canvas", "moodle"])
def test_a_rosters_links_lead_to_its_rows(start_class, tmp_path, site):
    server = start_class()
    staff = Api(server, OWNER)
    people = [course.Student("kim", {}, id=7), course.Student("kim", {}, id=8)]
    roster = write(tmp_path, {"roster.csv": course.export(site, people)}) / "roster.csv"
    staff.hand_in("earlier_7", site=site, site_id="7")
    links = links_in(server.run("links", "w", "--roster", roster, **AS_OWNER))
    assert list(links) == ["earlier_7", "kim, A_8" if site == "canvas" else "kim_8"]
    for url in links.values():
        Api(server, url.split("=")[1]).CreateSubmission(files=FILES)
    rows = results("gradebook", "w", "--roster", roster, server.flag, code=3, **AS_OWNER)
    assert [(row["student"], row["site_id"], row["review"]) for row in rows] == [
        (name, site_id, None) for name, site_id in zip(links, "78")]


def test_a_roster_with_blank_names_gives_names_that_read_well(start_class, tmp_path):
    write(tmp_path, {"roster.csv": "LastName,FirstName,ID,SIS Login ID\n"
                                   "Kim,,7,\n,Su,8,\n,,9,lee\n,,10,\n,,,park\n"})
    done = start_class().run("links", "w", "--roster=roster.csv", cwd=tmp_path, **AS_OWNER)
    assert list(links_in(done)) == ["Kim_7", "Su_8", "lee_9", "Student_10", "park"]


def test_what_the_command_refuses(start_server, tmp_path):
    server = start_server(tokens=True)
    Api(server).put()
    write(tmp_path, {"twice.txt": "Kim\nLee\nKim\n",
                     "many.txt": "".join(f"s{i}\n" for i in range(1001))})
    url = "--url=https://judge.example.edu/"
    for arguments, code, why in [
            (["w"], 2, "give --student or --roster"), (["w", "--student=a"], 2, "--http-listen"),
            (["w", "--student=a", "--url=judge"], 2, "--url"), (["x", "--student=a", url], 3, "x"),
            (["w", "--student= ", url], 2, "student"), (["w", "--all"], 2, "needs --revoke"),
            (["w", "--roster=many.txt", "--revoke"], 2, "--roster"),
            (["w", "--roster=twice.txt", url], 2, "Kim is on it twice")]:
        done = server.run("links", *arguments, cwd=tmp_path, code=code)
        assert why in done.stderr and done.stdout == ""
    assert server.run("links", "w", "--revoke", "--all").stdout == "w: had no link\n"
    server.stop()
    links = links_in(blizzard("links", "w", "--roster=many.txt", url, "--db", server.database,
                              cwd=tmp_path))
    assert len(set(links.values())) == 1001
    assert links["s1000"].startswith("https://judge.example.edu/#token=")
