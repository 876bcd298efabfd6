"""judge --run: what a program is given, how it is measured, and how it is ended."""

import json
import os
import random
import signal

import pytest

from parts import require_jdk
from programs import DATA, SAMPLE, blizzard, finish, results, start, verdicts, wait_until, write
from solutions import CASE, attempt, both_ways, processes_with


@pytest.fixture
def marker():
    """A time to sleep for that no other process has as an argument."""
    return f"300.{os.getpid()}{random.randrange(10 ** 9)}"


def sleepers(marker):
    return f"(setsid sleep {marker} &); sleep {marker} & sleep {marker}; true"


@both_ways
def test_the_input_is_one_clean_case_in_a_file(tmp_path, sandbox):
    write(tmp_path, {"clean": SAMPLE})
    found = verdicts(DATA / "messy", "--run", "test -f /dev/stdin && cmp clean - && echo 20",
                     *sandbox, cwd=tmp_path)
    assert list(found.values()) == ["accepted"] * 17


def test_a_program_need_not_read_a_large_input(tmp_path):
    write(tmp_path, {"a.in": "499 1\n" + ("0 " * 499 + "\n") * 499 + "1 1\n"})
    assert verdicts(tmp_path, "--run", "echo 0") == {"a": "accepted"}


def test_invalid_cases_are_not_run_and_answers_are_only_checked(tmp_path):
    write(tmp_path, {"t/1.in": SAMPLE, "t/1.ans": "7", "t/2.in": SAMPLE, "t/3.in": "4 1"})
    run = ["judge", "t", "--run", "echo >> runs; echo 20"]
    first, second, third = results(*run, cwd=tmp_path, code=1)
    assert (first["verdict"], first["warnings"][0]["code"]) == ("accepted", "wrong_answer_file")
    assert (second["verdict"], second["warnings"]) == ("accepted", [])
    assert third["verdict"] == "invalid_input" and (tmp_path / "runs").read_text() == "\n\n"
    assert results(*run, "--require-answers", cwd=tmp_path, code=1)[1]["error"]["code"] == (
        "no_answer")
    report = json.loads(blizzard(*run, "--format=gradescope", cwd=tmp_path, code=1).stdout)
    assert [test["max_score"] for test in report["tests"]] == [1, 1, 0]


def test_the_figures_of_a_run():
    run = attempt("--run", "printf '\\033[2J%0600d' 0 >&2; echo 20; exit 3", code=1)["run"]
    assert (run["exit_code"], run["standard_error"]) == (3, "\033[2J" + "0" * 508)
    # The client's own memory, which is more than this, is no part of it.
    assert 100 < run["peak_memory_kib"] < 16 << 10 and "exceeded" not in run
    table = blizzard("judge", CASE, "--run", "printf '\\033[2J' >&2; exit 3", code=1).stdout
    assert table.split()[:7] == ["CASE", "VERDICT", "RIGHT", "ANSWER", "TIME", "MEMORY", "DETAIL"]
    assert "exit code 3: \\x1b[2J" in table


@pytest.mark.parametrize("command, limit, verdict, exceeded, allowed", [
    ("while :; do :; done", "--time-limit=0.1 --wall-limit=60", "time_limit", "cpu_time", 0.1),
    ("while :; do /bin/true; done", "--time-limit=0.1 --wall-limit=60", "time_limit", "cpu_time",
     0.1),
    ("sleep 60", "--time-limit=0.1 --jobs=1", "time_limit", "wall_time", 1.2),
    ("exec >&- 2>&-; kill -STOP $$", "--wall-limit=0.2", "time_limit", "wall_time", 0.2),
    ("yes", "--output-limit=1", "output_limit", "output", 1),
    ("head -c 200M /dev/zero | tail", "--memory-limit=50", "memory_limit", "memory", 50),
    ("for i in $(seq 140); do sleep 60 & done; wait", "--jobs=1", "runtime_error", "processes",
     128)])
def test_each_limit(command, limit, verdict, exceeded, allowed):
    result = attempt("--run", command, *limit.split(), code=1)
    assert (result["verdict"], result["run"]["exceeded"], result["run"]["allowed"]) == (
        verdict, exceeded, allowed)


def test_output_of_exactly_the_limit_is_judged():
    for extra, verdict in enumerate(["accepted", "output_limit"]):
        assert attempt("--run", f"printf %{(1 << 20) + extra}s 20", "--output-limit=1",
                       code=extra)["verdict"] == verdict


@both_ways
def test_no_process_outlives_its_run(marker, sandbox):
    assert attempt("--run", sleepers(marker), "--wall-limit=0.3", *sandbox, code=1)["run"][
        "exceeded"] == "wall_time"
    assert attempt("--run", f"(setsid sleep {marker} &); echo 20", *sandbox)["claimed"] == 20
    assert processes_with(marker) == []


@both_ways
@pytest.mark.parametrize("end", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_no_process_outlives_the_client(tmp_path, marker, sandbox, end):
    scratch = tmp_path / "scratch"
    scratch.mkdir()
    write(tmp_path, {"a.py": f"import os\nos.system('{sleepers(marker)}')", "all.in": SAMPLE * 4})
    client = start("judge", "all.in", "--source=a.py", "--jobs=2", "--wall-limit=200", *sandbox,
                   cwd=tmp_path, env={"TMPDIR": str(scratch)},
                   preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL))
    wait_until(lambda: len(processes_with(marker)) == 6)
    client.send_signal(end)
    assert finish(client, -end).stdout == ""
    if end == signal.SIGKILL:
        wait_until(lambda: not processes_with(marker))
    else:
        assert processes_with(marker) == [] and list(scratch.iterdir()) == []


@both_ways
def test_a_program_that_signals_its_parent_gets_a_verdict(sandbox):
    command = "kill -TERM $PPID; kill -KILL $PPID; sleep 1; exit 1"
    assert attempt("--run", command, *sandbox, code=1)["verdict"] == "runtime_error"


def test_cases_run_together_and_come_back_in_order(tmp_path):
    write(tmp_path, {"all.in": SAMPLE * 3})
    meet = "touch here.$$; until [ $(ls here.* | wc -l) = 3 ]; do sleep 0.05; done; echo 20"
    assert list(verdicts("all.in", "--run", meet, "--jobs=3", cwd=tmp_path).items()) == [
        (f"all#{i}", "accepted") for i in (1, 2, 3)]


def test_the_program_gets_no_descriptor_setting_or_signal_mask_of_the_client():
    report = '{ ls /proc/$$/fd; grep -E "^Sig(Blk|Ign)" /proc/self/status; env | grep BLIZ; } >&2'
    with open(os.devnull) as extra:
        result = attempt("--run", f"exec bash -c '{report}'", code=1,
                         pass_fds=[extra.fileno()], env={"BLIZZARD_TOKEN": "secret"})
    *descriptors, _, blocked, _, ignored = result["run"]["standard_error"].split()
    assert set(descriptors) - {"10"} == {"0", "1", "2"}  # The shell keeps one while it redirects.
    assert int(blocked, 16) == 0 and int(ignored, 16) & 0x7FFFFFFF == 0


@pytest.mark.parametrize("command, message", [
    ("no-such-program", "no-such-program: not found"),
    ("no-such-program | cat", "no-such-program: not found"),
    ("./plain.txt", "Permission denied"),
    ("./foreign", "its interpreter may be missing"),
    ("python3 missing.py", "can't open file"),
    ("python3 missing.py | cat", "can't open file"),
    ("python3 -m missing", "No module named missing"),
    ("python3 --no-such-flag", "nknown option"),
    ("sh missing.sh", "there is no file missing.sh"),
    ("java Missing", "Could not find or load main class"),
    ("echo 'open", "Syntax error"),
    (" ", "names no command")])
def test_a_command_that_cannot_start_is_no_verdict(tmp_path, command, message):
    if command.startswith("java"):
        require_jdk()
    write(tmp_path, {"plain.txt": "", "foreign": "#!/no/such/python\n"})
    (tmp_path / "foreign").chmod(0o755)
    done = blizzard("judge", DATA / "traps", "--run", command, cwd=tmp_path, code=2)
    assert message in done.stderr and done.stdout == ""


@pytest.mark.parametrize("command", ["exit 127", "exit 2", "python3 -c \"open('input.txt')\""])
def test_a_program_that_did_start_is_judged(tmp_path, command):
    assert attempt("--run", command, cwd=tmp_path, code=1)["verdict"] == "runtime_error"


def test_a_stored_run_resumes_and_belongs_to_one_solution(server, tmp_path):
    # The third run waits for a file, so the client can be stopped with two results stored.
    write(tmp_path, {"all.in": SAMPLE * 4, "a.sh": "echo >> runs\n"
                     "until [ $(wc -l < runs) != 3 ] || [ -e go ]; do sleep 0.05; done; echo 20"})
    submit = ["submit", "all.in", "--id=a", "--jobs=1", "--wall-limit=100", server.flag]
    client = start(*submit, "--run=sh a.sh", cwd=tmp_path)
    wait_until(lambda: server.stored("a") == 2)
    client.terminate()
    finish(client, -signal.SIGTERM)
    write(tmp_path, {"go": ""})
    stored = results(*submit, "--run=sh a.sh", "--wait", cwd=tmp_path)
    assert [case["verdict"] for case in stored] == ["accepted"] * 4
    assert (tmp_path / "runs").read_text() == "\n" * 5 and server.results("a") == stored

    assert "not of this solution" in blizzard(
        *submit, "--run=sh a.sh", "--time-limit=2", cwd=tmp_path, code=2).stderr
    write(tmp_path, {"a.sh": "echo 19"})
    assert "not of this solution" in blizzard(*submit, "--run=sh a.sh", cwd=tmp_path, code=2).stderr
    assert "a solution's attempt" in server.run(
        "submit", "all.in", "--id=a", cwd=tmp_path, code=2).stderr
