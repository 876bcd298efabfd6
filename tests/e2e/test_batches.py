"""The commands for stored batches, and an outside client."""

import json
import subprocess
import sys

import pytest

from api import Api
from programs import (DATA, ROOT, SAMPLE, finish, generate_stubs, json_lines, on_terminal, results,
                      start, wait_until, write)

MIXED = {"a.in": SAMPLE, "a.ans": "20", "예제/b.in": "# note\n" + SAMPLE, "예제/b.ans": "19",
         "c.in": "5 3\n1 2\n"}


@pytest.fixture
def mixed(server, tmp_path):
    server.run("submit", write(tmp_path, MIXED), "--id=m", "--label=course=cs101", "--wait", code=1)
    return tmp_path


def abandon_upload(server, batch_id):
    """Leaves a batch as a server's crash would, and returns the whole of its input."""
    half = {"name": "stdin", "content": (SAMPLE * 3000).rstrip().encode()}
    Api(server).SubmitCases(batch_id=batch_id, files=[half], keep_open=True)
    return SAMPLE * 6000


def test_submit_prints_the_id_alone(server):
    done = server.run("submit", DATA / "traps")
    assert done.stderr == "" and list(server.batches()) == done.stdout.splitlines()
    assert len(server.results(done.stdout.strip(), "--wait")) == 11


@pytest.mark.parametrize("form", ["table", "json", "jsonl"])
def test_stored_results_read_exactly_as_judge_prints_them(server, form):
    paths = [DATA / name for name in ("invalid", "warned", "multi")]
    judged = server.run("judge", *paths, "--format", form, code=1).stdout
    submitted = server.run("submit", *paths, "--id=b", "--wait", "--format", form, code=1)
    assert (submitted.stdout, submitted.stderr) == (judged, "b\n")
    assert server.run("results", "b", "--format", form, code=1).stdout == judged


def test_the_exit_code_and_summary_speak_for_the_whole_batch(server, mixed):
    assert [case["name"] for case in server.results("m", "--verdict=accepted", code=1)] == ["a"]
    both = server.results("m", "--verdict=wrong_answer,invalid_input", "--wait", code=1)
    assert [case["index"] for case in both] == [1, 2]
    document = json.loads(server.run("results", "m", "--verdict=solved", "--format=json",
                                     code=1).stdout)
    assert document["cases"] == [] and document["summary"]["failed"] == 2


def test_one_case_in_full(server, mixed):
    shown = server.run("results", "m", "--case", "예제/b", code=1).stdout
    for part in ("wrong_answer", "expected 20, got 19", "b.in:1: skipped", "b.ans", SAMPLE):
        assert part in shown
    [case] = server.results("m", "--case=a")
    assert (case["score"], case["input"]) == (20, SAMPLE)
    assert server.results("m", "--index=1", code=1)[0]["error"]["line"] == 2
    assert 'no case named "z"' in server.run("results", "m", "--case=z", code=2).stderr


def test_status_and_batches(server, mixed):
    server.run("submit", DATA / "traps", "--id=later", "--wait")
    batch = json.loads(server.run("status", "m", "--format=json").stdout)
    assert (batch["state"], batch["labels"]) == ("completed", {"course": "cs101"})
    assert (batch["summary"]["failed"], batch["summary"]["warned"]) == (2, 1)
    assert "3 cases: 1 accepted" in server.run("status", "m", "--wait", code=1).stdout
    assert json.loads(server.run("batches", "--format=json").stdout)["batches"][1] == batch
    rows = [row.split()[:5] for row in server.run("batches").stdout.splitlines()[1:]]
    assert rows == [["later", "completed", "11", "11", "0"], ["m", "completed", "3", "1", "2"]]
    assert json.loads(server.run("batches", "--state=open", "--format=json").stdout) == {
        "batches": []}


def test_the_same_files_again_succeed_and_others_are_refused(server, mixed):
    before = server.batches()
    assert server.run("submit", ".", "--id=m", cwd=mixed).stdout == "m\n"

    def refusal():
        return server.run("submit", mixed, "--id=m", code=2).stderr

    write(mixed, {"예제/z.in": SAMPLE})
    assert "was closed" in refusal()
    write(mixed, {"a.ans": "21"})
    assert '"a" would go, at index 0, it has another answer' in refusal()
    write(mixed, MIXED)
    for extra in list((mixed / "예제").iterdir()):
        extra.unlink()
    assert "holds more cases" in refusal()
    assert server.batches() == before


def test_an_abandoned_upload_shows_as_open_and_resumes(server):
    text = abandon_upload(server, "b")
    assert server.batches()["b"]["state"] == "open"
    assert "resume" in server.run("results", "b", code=3).stderr
    waiting = start("results", "b", "--wait", "--format=jsonl", server.flag)
    last = start("results", "b", "--wait", "--case=stdin#6000", server.flag)
    assert "is open" in waiting.stderr.readline()
    server.run("submit", "-", "--id=b", text=text)
    assert "solved" in finish(last, 0).stdout
    names = [case["name"] for case in json_lines(finish(waiting, 0).stdout)]
    assert names == [f"stdin#{n}" for n in range(1, 6001)]


def test_an_abandoned_upload_can_be_cancelled_and_deleted(server):
    text = abandon_upload(server, "b")
    for _ in range(2):
        assert "cancelled" in server.run("cancel", "b").stdout
    assert len(server.results("b", "--wait", code=3)) == server.stored("b")
    assert "was cancelled" in server.run("submit", "-", "--id=b", text=text, code=3).stderr
    assert "deleted" in server.run("delete", "b").stderr
    assert "no batch" in server.run("delete", "b").stderr
    for command in ("results", "status", "cancel"):
        assert 'no batch "b"' in server.run(command, "b", code=3).stderr
    server.run("submit", DATA / "traps", "--id=b", "--wait")


def test_retention_deletes_ended_batches(start_server):
    server = start_server("--retention=1s")
    server.run("submit", DATA / "traps")
    wait_until(lambda: server.batches() == {})


def test_a_terminal_shows_the_upload_and_stored_text_cannot_steer_it(server, tmp_path):
    write(tmp_path, {"a.in": "# \x1b[2J\n" + SAMPLE})
    shown = on_terminal("submit", tmp_path, "--id=b", "--label=k=\x1b[2J", "--wait", server.flag)
    assert "1 stored" in shown
    for command in (["results", "b", "--case=a"], ["status", "b"], ["batches"]):
        shown = on_terminal(*command, server.flag)
        assert r"\x1b[2J" in shown and "\x1b[2J" not in shown


def test_the_python_example_works_with_generated_stubs(server, tmp_path):
    generate_stubs(tmp_path)
    for _ in range(2):
        printed = subprocess.check_output(
            [sys.executable, "examples/submit_batch.py", server.address, "py", "examples"],
            cwd=ROOT, env={"PYTHONPATH": tmp_path}, text=True)
        assert printed.splitlines() == ["chain-reaction VERDICT_ACCEPTED 14",
                                        "full-board VERDICT_ACCEPTED 18",
                                        "nothing-explodes VERDICT_ACCEPTED 0"]
    assert server.stored("py") == 3


def test_a_batch_resumes_and_reads_back_the_same_whichever_form_its_texts_came_in(server, tmp_path):
    """The client packs all but the first chunk. A resumed upload may cut its chunks elsewhere."""
    gap = (DATA / "warned/gap.in").read_text()
    write(tmp_path, {"all.in": SAMPLE * 1500 + gap})
    api = Api(server)
    texts = [SAMPLE[:-1], *["\n" + SAMPLE[:-1]] * 1199]
    for first in (0, 600):
        api.SubmitCases(batch_id="b", first_index=first, keep_open=True, cases=[
            {"name": f"all#{i + 1}", "text": texts[i]} for i in range(first, first + 600)])
    stored = results("submit", "all.in", "--id=b", "--wait", server.flag, cwd=tmp_path)
    assert stored == results("judge", "all.in", cwd=tmp_path)
    [alone] = results("judge", "-", text=gap)
    assert stored[-1]["warnings"][0]["line"] == (
        alone["warnings"][0]["line"] + 1500 * SAMPLE.count("\n"))
    assert api.GetCaseResult(batch_id="b", index=1400, include_input=True).input.text == texts[1]
