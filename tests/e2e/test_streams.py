"""Output that cannot be written, and output that must not replace something else."""

import json
import os
import re
import resource

import pytest

from programs import DATA, SAMPLE, blizzard, write

CASE = DATA / "messy" / "clean.in"


@pytest.mark.plain_only
@pytest.mark.parametrize("sink", ["full disk", "closed pipe", "closed"])
def test_every_command_reports_output_that_it_cannot_write(server, tmp_path, sink):
    server.run("submit", CASE, "--id=b", "--wait")
    write(tmp_path, {"class/a.py": "print(20)"})
    stored = [["submit", CASE], ["results", "b"], ["status", "b"], ["batches"], ["cancel", "b"]]
    for arguments in [
            ["judge", CASE], ["solve", CASE], ["explain", CASE], ["audit", CASE], ["--help"],
            ["grade", "class", "--tests", CASE, "--no-sandbox"], ["hunt", "--run=echo -1"],
            ["generate", "--output=made", "--count=1"], *([*each, server.flag] for each in stored)]:
        reader, writer = os.pipe()
        os.close(reader)
        with open("/dev/full", "w") as full, open(writer, "w") as pipe:
            how = ({"preexec_fn": lambda: os.close(1)} if sink == "closed"
                   else {"stdout": full if sink == "full disk" else pipe})
            assert "cannot write" in blizzard(*arguments, cwd=tmp_path, code=3, **how).stderr


@pytest.mark.parametrize("program, code", [
    ("blizzard-server", 1), ("blizzard-worker", 1), ("blizzard-check", 3)])
def test_so_do_the_other_programs(program, code):
    with open("/dev/full", "w") as full:
        assert "cannot write" in blizzard("--help", program=program, stdout=full, code=code).stderr


def test_a_report_does_not_take_the_place_of_a_closed_stream(tmp_path):
    write(tmp_path, {"t/1.in": SAMPLE, "t/notes.txt": "passed over, with a message"})
    blizzard("judge", "t", "--output=r.json", cwd=tmp_path, preexec_fn=lambda: os.close(2))
    assert json.loads((tmp_path / "r.json").read_text())["summary"]["passed"] == 1


def test_a_report_past_the_limit_on_file_size_leaves_the_old_one(tmp_path):
    write(tmp_path, {"1.in": SAMPLE * 500, "r.json": "old"})
    done = blizzard("judge", "1.in", "--output=r.json", cwd=tmp_path, code=3,
                    preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (4096, 4096)))
    assert "cannot write r.json" in done.stderr and (tmp_path / "r.json").read_text() == "old"


def test_a_finished_report_that_cannot_take_its_name_is_kept(tmp_path):
    write(tmp_path, {"1.in": SAMPLE})
    done = blizzard("judge", "1.in", "--output=r.json", f"--run=mkdir {tmp_path}/r.json; echo 20",
                    cwd=tmp_path, code=3)
    kept = re.search(r"it is saved as (\S+)", done.stderr)[1]
    assert json.loads((tmp_path / kept).read_text())["summary"]["passed"] == 1


def test_no_output_replaces_a_test_or_a_program(server, tmp_path):
    files = {"1.in": SAMPLE, "main.py": "print(20)", "sol.sh": "echo 20"}
    write(tmp_path, files)
    server.run("submit", CASE, "--id=b", "--wait")
    for arguments in (["results", "b", "--output=1.in"], ["results", "b", "--output=main.py"],
                      ["explain", "--batch=b", "--index=0", "--html=main.py"],
                      ["judge", "1.in", "--run=sh sol.sh", "--output=./sol.sh"]):
        assert "would replace" in server.run(*arguments, cwd=tmp_path, code=2).stderr
    assert {name: (tmp_path / name).read_text() for name in files} == files
