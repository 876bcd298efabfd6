"""Files in, reports out: a caller of the API gets what each command gives."""

import base64
import hashlib
import json
import re
import subprocess

import pytest
from grpc import StatusCode as Code

from api import Api
from course import zipped
from programs import DATA, SAMPLE, TIMEOUT, blizzard, results, write

TESTS = {"sample/1.in": "\ufeff" + SAMPLE, "sample/1.ans": "20\r\n", "secret/all.in": SAMPLE * 2,
         "secret/all.ans": "20\n21\n", "secret/pasted.txt": f"Input\n{SAMPLE}Output\n20\n",
         "notes.txt": "not a case"}
SETTINGS = "groups: [{name: all, tests: '*', points: 10}]\ndue: 2026-03-01 23:59\nlate_penalty: 50"
EXPORT = "Student,ID,Blizzard (7)\nPoints Possible,,10\nKim,1,\nLee,2,\nHan,3,\n"
DOWNLOAD = {"kim_1_11_work.zip": zipped({"src/main.py": "print(20)"}),
            "lee_LATE_2_12_main.py": "print(20)"}


def listed(files):
    return [{"name": name, "content": content if isinstance(content, bytes) else content.encode()}
            for name, content in files.items()]


def saved(folder):
    return {str(path.relative_to(folder)): path.read_bytes()
            for path in folder.rglob("*") if path.is_file()}


def run(server, *arguments, **options):
    """With line ends as they were written."""
    return server.run(*arguments, encoding=None, **options).stdout.decode()


@pytest.fixture
def tests(tmp_path):
    """The same zip as a command's argument and as a request's files."""
    write(tmp_path, {"t.zip": zipped(TESTS)})
    return listed({"t.zip": zipped(TESTS)})


def test_every_command_has_its_calls():
    commands = set(re.findall(r"^  ([a-z]+)  ", blizzard("--help").stdout, re.M))
    shown_here = {"judge", "solve", "submit", "results", "diff", "explain", "audit", "generate",
                  "assign", "handin", "grade", "gradebook", "links", "hunt", "roster"}
    only_one_call = {"status", "batches", "cancel", "delete", "assignments", "student", "rejudge",
                     "history", "download", "health"}  # The other files make these calls.
    assert commands == shown_here | only_one_call


@pytest.mark.parametrize("form", ["table", "json", "jsonl", "csv", "junit", "html", "gradescope"])
def test_judge_submit_and_results(server, tmp_path, tests, form):
    api = Api(server)
    judged = api.Judge(files=tests, format=form, options={"file_formats": [form]})
    assert list(judged.file_texts) == [("\ufeff" if form == "csv" else "") + judged.text]
    assert judged.text == run(server, "judge", "t.zip", "--format", form, cwd=tmp_path, code=1)
    assert list(judged.notes) == [
        "passed over t.zip/notes.txt: it does not look like a case; give it as a path to see why"]
    assert not api.ListBatches().batches
    assert api.SubmitCases(batch_id="b", files=tests).batch.case_count == 4
    exported = api.ExportBatch(batch_id="b", format=form, wait=True)
    assert exported.text == run(server, "results", "b", "--format", form, code=1)
    assert judged.outcome == exported.outcome == 2
    server.run("submit", "t.zip", "--id=b", cwd=tmp_path)  # The very same cases.


def test_loose_files_are_a_folder_and_errors_name_their_true_lines(server):
    files = {**TESTS, "secret/bad.in": SAMPLE + "3 1\n0 7 0\n0 0 0\n0 0 0\n1 1\n",
             "more.zip": zipped({"9.in": SAMPLE})}
    judged = {each.name: each for each in Api(server).Judge(files=listed(files)).results}
    assert sorted(judged) == ["more.zip/9", "sample/1", "secret/all#1", "secret/all#2",
                              "secret/bad#1", "secret/bad#2", "secret/pasted"]
    assert (judged["secret/bad#2"].source.file, judged["secret/bad#2"].error.line) == (
        "secret/bad.in", SAMPLE.count("\n") + 2)
    assert judged["sample/1"].source.sample and judged["secret/pasted"].claimed == 20
    for bad, why in (({"a.md": "", "b.md": ""}, "found no case"), ({"../1.in": ""}, "climbs out"),
                     ({"t.zip": "PK"}, "cannot read the archive t.zip")):
        code, message = Api(server).refusal("Judge", files=listed(bad))
        assert code == Code.INVALID_ARGUMENT and why in message


def test_solve_explain_audit_and_generate(server, tmp_path, tests):
    api = Api(server)
    assert [each.score for each in api.Judge(files=listed({"a": SAMPLE * 2})).results] == list(
        map(int, blizzard("solve", text=SAMPLE * 2).stdout.split()))
    replay = api.Explain(files=tests, name="secret/all#2", mistake="stale-tail", format="text")
    assert replay.text + replay.conclusion + "\n" == blizzard(
        "explain", "t.zip", "--case=secret/all#2", "--mistake=stale-tail", cwd=tmp_path).stdout
    audit = api.Audit(files=tests, limits={"size": "3-5"}, fill="more")
    assert audit.text == blizzard("audit", "t.zip", "--size=3-5", "--fill=more", "--format=json",
                                  cwd=tmp_path, code=1).stdout
    assert {file.name: file.content for file in audit.files} == saved(tmp_path / "more") != {}
    blizzard("generate", "--output", tmp_path / "made", "--count=5", "--seed=7", "--size=3-5")
    made = api.Generate(count=5, seed=7, limits={"size": "3-5"})
    assert {file.name: file.content for file in made.files} == saved(tmp_path / "made")
    assert len(made.files) == 10


def test_diff_matches_cases_by_name(server, tmp_path):
    same = {f"{i}.in": SAMPLE for i in range(700)}
    Api(server).SubmitCases(batch_id="old", judge_now=True, files=listed({
        **same, "0a.in": SAMPLE, "x.in": SAMPLE, "x.ans": "20", "y.in": SAMPLE, "y.ans": "1"}))
    Api(server).SubmitCases(batch_id="new", judge_now=True, files=listed({
        **same, "x.in": SAMPLE, "x.ans": "19", "y.in": SAMPLE, "y.ans": "2", "z.in": "?"}))
    found = {each["name"]: [side and (side["verdict"], side.get("claimed")) for side in
                            (each["old"], each["new"])]
             for each in results("diff", "old", "new", server.flag, code=1)}
    assert found == {"0a": [("solved", None), None], "z": [None, ("invalid_input", None)],
                     "x": [("accepted", 20), ("wrong_answer", 19)],
                     "y": [("wrong_answer", 1), ("wrong_answer", 2)]}
    assert server.run("diff", "new", "new").stdout == "No differences.\n"
    Api(server).SubmitCases(batch_id="open", keep_open=True)
    assert "is open" in server.run("diff", "old", "open", code=3).stderr
    assert server.run("delete", "old", "none", "open").stderr.count("deleted batch") == 2
    assert list(server.batches()) == ["new"]


def test_assign_handin_grade_gradebook_links_and_hunt(start_server, start_worker, tmp_path):
    server = start_server(tokens=True, http=True)
    start_worker(*server.flags, languages="python")
    api = Api(server)
    folder = write(tmp_path / "course", {
        "t.zip": zipped({"1.in": SAMPLE, "assignment.yaml": SETTINGS}), "r.csv": EXPORT,
        "class.zip": zipped(DOWNLOAD)})
    tests, roster, download = (listed({name: (folder / name).read_bytes()})
                               for name in ("t.zip", "r.csv", "class.zip"))
    assert "assignment.yaml:2: due needs an offset" in api.refusal(
        "PutAssignment", assignment_id="w", files=tests)[1]
    put = api.PutAssignment(assignment_id="w", files=tests, time_zone="America/New_York")
    assert put.assignment.marking.due.ToJsonString() == "2026-03-02T04:59:00Z"
    here = {"cwd": folder, "env": {"TZ": "America/New_York"}}
    assert "unchanged" in server.run("assign", "w", "--tests=t.zip", **here).stdout

    entries = api.ImportSubmissions(assignment_id="w", files=download, roster=roster[0]).entries
    upload = api.ExportGradebook(assignment_id="w", format="canvas", roster=roster[0],
                                 wait="WAIT_ALL", feedback=True, sources=True, deduct_late=True)
    assert upload.text.split()[-3:] == ["Kim,1,10", "Lee,2,5", "Han,3,"]
    assert upload.text == run(server, "grade", "class.zip", "--tests=t.zip", "--id=w", "--remote",
                              "--roster=r.csv", "--format=canvas", "--deduct-late", **here)
    assert api.GetAssignment(assignment_id="w").assignment.submission_count == len(entries) == 2
    both = api.ExportGradebook(assignment_id="w", format="json", options={"file_formats": ["csv"]})
    assert list(both.file_texts) == [run(server, "gradebook", "w", "--format=csv")]
    server.run("gradebook", "w", "--feedback=pages", **here)
    assert {file.name: file.content for file in upload.files} == {
        **saved(folder / "pages"), "kim_1/src/main.py": b"print(20)", "lee_2/main.py": b"print(20)"}
    for form in ("table", "csv", "json", "junit", "html"):
        parts = api.StreamGradebookReport(assignment_id="w", format=form)
        assert "".join(part.text for part in parts) == run(
            server, "gradebook", "w", "--format", form)

    links = api.CreateLinks(assignment_id="w", roster=roster[0], url="")
    assert re.findall(r"^(\w+),", links.text, re.M) == ["student", "kim_1", "lee_2", "Han_3"]
    # A student's zip is unpacked for a link too, and its feedback has what hunt would find.
    student = Api(server, links.tokens[2])
    wrong = student.CreateSubmission(files=listed({"a.zip": zipped({"a.py": "print(19)"})}))
    assert student.graded(wrong.submission).language == "python"
    board = student.GetFeedback(submission_id=wrong.submission.id).feedback.failing_board
    assert board.result.claimed == 19 != board.result.score
    assert "cannot read the archive a.zip" in student.refusal(
        "CreateSubmission", files=listed({"a.zip": "PK"}))[1]


def test_with_curl_alone(start_server, start_worker):
    server = start_server(http=True)
    start_worker(server.flag, languages="python")

    def curl(method, **fields):
        body = json.dumps(fields, default=lambda content: base64.b64encode(content).decode())
        return json.loads(subprocess.run(
            ["curl", "-sf", "--noproxy", "*", f"{server.url}/blizzard.v1.{method}", "--json", "@-"],
            input=body, text=True, capture_output=True, check=True, timeout=TIMEOUT).stdout)

    tests = listed({"t.zip": zipped(TESTS)})
    assert 'tests="4" failures="1"' in curl("JudgeService/Judge", files=tests,
                                            format="junit")["text"]
    curl("GradingService/PutAssignment", assignmentId="w", timeZone="+09:00",
         files=tests + listed({"assignment.yaml": SETTINGS}))
    [export] = listed({"r.csv": EXPORT})
    curl("GradingService/PutRoster", file=export)
    curl("GradingService/ImportSubmissions", assignmentId="w",
         files=listed({"c.zip": zipped(DOWNLOAD)}))
    upload = curl("GradingService/ExportGradebook", assignmentId="w", format="canvas",
                  roster=export, wait="WAIT_ALL", deductLate=True)
    assert upload["text"].split()[-3:] == ["Kim,1,10", "Lee,2,5", "Han,3,"]


def test_a_sites_times_are_never_read_in_a_guessed_zone(server):
    api = Api(server)
    api.put(marking={"due": {"seconds": 1772377140}})  # 23:59 in Seoul.
    files = listed({f"HW_{name}_attempt_2026-03-01-23-00-00_a.py": "print(20)" for name in "ab"})
    assert "needs a time_zone" in api.refusal("ImportSubmissions", assignment_id="w",
                                              files=files)[1]
    assert "does not know the time zone" in api.refusal(
        "ImportSubmissions", assignment_id="w", files=files, time_zone="/etc/localtime")[1]
    api.ImportSubmissions(assignment_id="w", files=files, time_zone="+09:00")
    assert {row.hand_in_time.ToJsonString() for row in api.GetGradebook(assignment_id="w").rows} \
        == {"2026-03-01T14:00:00Z"}


def test_an_upload_resumes_is_sent_once_and_goes_with_its_batch(start_server, tmp_path):
    server = start_server("--metrics-listen=127.0.0.1:0", tokens=True)
    content = (SAMPLE + " " * 999 + "\n").encode() * 1500
    whole = {"digest": hashlib.sha256(content).hexdigest(), "size": len(content)}
    files = [{"name": "all.in", "digest": whole["digest"]}]
    Api(server).UploadFile(**whole, data=content[:1000])
    assert Api(server).refusal("Judge", files=files)[0] == Code.FAILED_PRECONDITION
    server.kill()
    server.start()
    api = Api(server)
    assert api.UploadFile(**whole).stored_size == 1000
    api.UploadFile(**whole, offset=1000, data=content[1000:])
    assert api.SubmitCases(batch_id="a", files=files).batch.case_count == 1500

    def calls():
        return sum(count for name, count in server.metrics().items()
                   if name.startswith("blizzard_rpcs_total") and "UploadFile" in name)

    folder = write(tmp_path / "tests", {"all.in": content})
    server.run("assign", "b", "--tests", folder)
    before = calls()
    server.run("assign", "b", "--tests", folder)
    assert calls() == before + 1  # It only asked.
    server.run("delete", "a", "b")
    assert api.UploadFile(**whole).stored_size == 0
    assert api.ListAssignments().disk_use.bytes == 0


def test_the_client_alone_does_the_three_uses(server, tmp_path):
    def client(*arguments, **options):
        return blizzard(*arguments, program="blizzard-client", cwd=tmp_path, **options)

    client("submit", DATA / "traps", "--id=b", "--wait", server.flag)
    client("judge", DATA / "messy", "--output=junit.xml", server.flag)
    assert 'failures="0"' in (tmp_path / "junit.xml").read_text()
    assert client("results", "b", "--index=0", server.flag).stdout == server.run(
        "results", "b", "--index=0").stdout
    for needs_more in (["judge", DATA / "traps"], ["solve"], ["batches", "--db=a.db"],
                       ["judge", DATA / "traps", "--run=true", server.flag]):
        assert "the client alone" in client(*needs_more, code=2).stderr
