"""The Debian package, installed by apt on a system that has nothing else."""

import json
import re
import shutil
import subprocess

import pytest

from problems import SPLIT_RIGHT, SPLIT_WRONG, split_problem, under
from programs import wait_until, write
from recipes import CLASS, blocks
from roots import built

# The project has neither a licence nor a maintainer's address, which a changelog needs too.
UNAVOIDABLE_TAGS = {"malformed-contact", "no-changelog", "no-copyright-file"}


def test_lintian_finds_only_what_needs_a_licence_or_an_address():
    done = subprocess.run(["lintian", "--allow-root", "--tag-display-limit=0", built("*.deb")],
                          capture_output=True, text=True)
    assert set(re.findall(r"^[EW]: blizzard: (\S+)", done.stdout, re.M)) == UNAVOIDABLE_TAGS


@pytest.fixture
def system(new_root):
    root = new_root("debian:12")
    shutil.copy(built("*.deb"), root / "/tmp/blizzard.deb")
    root.install("/tmp/blizzard.deb")
    return root


def unit_of(root, name):
    text = (root / f"/usr/lib/systemd/system/{name}.service").read_text()
    return dict(re.findall(r"^(\w+)=(.*)", text, re.M))


def start_unit(root, network, name, ready):
    """Does what systemd would, but for the unit's restrictions."""
    unit = unit_of(root, name)
    settings = (root / unit["EnvironmentFile"].lstrip("-")).read_text().splitlines()
    settings += unit.get("Environment", "").split()
    if "StateDirectory" in unit:
        root.run(["install", "-d", "-o", unit["User"], f"/var/lib/{unit['StateDirectory']}"])
    return network.serve(root, unit["ExecStart"].split(), ready, user=unit["User"],
                         cwd=unit.get("WorkingDirectory", "/"),
                         env=dict(line.split("=", 1) for line in settings))


def test_the_package_brings_what_its_units_call(system):
    for name in ("blizzard-server", "blizzard-worker"):
        unit = unit_of(system, name)
        system.run(["id", unit["User"]])
        for command in (value for key, value in unit.items() if key.startswith("Exec")):
            system.run(["env", command.split()[0], "--version"])  # env finds no shell's builtin.
    system.run(["bwrap", "--version"])
    # Installing systemd must not push the package out.
    system.install("systemd", "man-db")
    assert system.run("systemd-analyze verify blizzard-{server,worker}.service") == ""


def test_a_purge_keeps_the_data_and_leaves_no_unit_enabled(system):
    system.install("systemd")
    system.run("systemctl enable blizzard-server blizzard-worker")
    write(system.folder, {"var/lib/blizzard/blizzard.db": "marks"})
    system.run("apt-get purge -y blizzard")
    assert system.run("find /etc /usr /var/lib/blizzard -name '*blizzard*' -not -type d") == (
        "/var/lib/blizzard/blizzard.db\n")


def check_the_three_uses(run):
    assert run("blizzard submit tests --id first") == "first\n"
    run("blizzard judge tests --output junit.xml")
    assert 'tests="3" failures="0"' in run("cat junit.xml")
    case = json.loads(run("blizzard results first --wait --case full-board --format jsonl"))
    assert (case["verdict"], case["score"]) == ("accepted", 18)


def check_a_course_of_two_weeks(system, run):
    """The puzzle, and then a problem with a checker."""
    write(system / "/root", {
        **under("split", split_problem()), "list.csv": "ID,Name\n1001,Su\n1002,Jo\n",
        "week-1/1001.py": "print(14)", "week-1/1002.py": "print(1)",
        "week-2/1001.py": SPLIT_WRONG, "week-2/1002.py": SPLIT_RIGHT})
    run("blizzard delete week-3 --force && blizzard roster list.csv")
    for week, tests in (("week-1", "tests"), ("week-2", "split")):
        run(f"blizzard grade {week} --tests {tests} --id {week} --remote")
    rows = json.loads(run("blizzard gradebook --format json"))["students"]
    assert {row["student"]: (row["points"], row["max_points"]) for row in rows} == {
        "Su_1001": (1, 5), "Jo_1002": (2, 5)}


def test_the_manuals_set_up_serves_batches_and_a_course_with_a_worker(system, network):
    system.install("ca-certificates", "g++", "python3", "default-jdk-headless", "nodejs")
    system.add_class()
    network.join(system, "judge.example.edu")
    # No systemd runs here, so start_unit takes the place of systemctl.
    (system / "/usr/local/bin/systemctl").symlink_to("/bin/true")
    certificate, server_set_up, call = blocks("operations.md", "Setting up a shared server")
    system.run(certificate + server_set_up, cwd="/root")
    system.run("cp /root/cert.pem /usr/local/share/ca-certificates/a.crt && update-ca-certificates")
    start_unit(system, network, "blizzard-server", "pages on https://")

    tokens = dict(line.split()[:2]
                  for line in (system / "/etc/blizzard/tokens").read_text().splitlines())
    system.run(blocks("operations.md", "Workers")[0].replace("SECRET", tokens["*"]))
    worker = start_unit(system, network, "blizzard-worker", "working for judge.example.edu")

    write(system / "/root", {"token.txt": tokens["algorithms"]})
    system.run(call, cwd="/root")
    system.check_marks("blizzard grade submissions --tests tests --id week-3 --remote "
                       + call[call.index("--server"):])
    wait_until(lambda: worker.log().count("outcome=finished") == len(CLASS) + 1)
    assert system.run("blizzard --version").split()[1] == built("*.deb").name.split("_")[1]

    def as_staff(script):
        return system.run(script, cwd="/root", env={
            "BLIZZARD_SERVER": "judge.example.edu:50051", "BLIZZARD_TLS": "true",
            "BLIZZARD_TOKEN": tokens["algorithms"]})

    check_the_three_uses(as_staff)
    check_a_course_of_two_weeks(system, as_staff)
