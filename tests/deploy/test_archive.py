"""The archive and the Gradescope zip, on systems with an older and a newer glibc than their own."""

import json
import shutil
import zipfile

import pytest

from programs import ROOT, SAMPLE, write
from recipes import CLASS, blocks
from roots import CACHE, built

CERTIFICATE = """openssl req -x509 -newkey rsa:2048 -nodes -keyout key.pem -out cert.pem \\
                   -subj /CN=judge.example.edu -addext subjectAltName=DNS:judge.example.edu"""


@pytest.fixture(params=["debian:11", "debian:13"])
def system(request, new_root):
    root = new_root(request.param)
    shutil.copy(built("*.tar.gz"), root / "/tmp")
    root.run(blocks("installing.md", "The archive")[0], cwd="/tmp")
    return root


def test_the_archive_needs_no_package(system):
    with zipfile.ZipFile(system / "/tmp/tests.zip", "w") as tests:
        tests.writestr("예제1.in", SAMPLE)
    report = system.run("blizzard judge /tmp/tests.zip --format jsonl --run 'echo 20'")
    assert {key: json.loads(report.splitlines()[0])[key] for key in ("name", "verdict")} == {
        "name": "예제1", "verdict": "accepted"}

    # A problem package must work where the archive is not.
    system.run("blizzard generate --package /tmp/made && rm -r /opt/blizzard")
    write(system / "/tmp", {"1.in": SAMPLE})
    system.run("/tmp/made/input_validators/blizzard/run < /tmp/1.in", code=42)


def test_the_archive_grades_a_class_through_a_server_and_a_worker(system, network):
    # The last adds a plug-in of this system's glibc to the look-up of host names.
    system.install("ca-certificates", "g++", "python3", "default-jdk-headless", "nodejs",
                   "libnss-myhostname")
    system.run("sed -i 's/^hosts:.*/hosts: myhostname files dns/' /etc/nsswitch.conf")
    system.run(blocks("installing.md", "The archive")[2])
    system.add_class()
    system.run(CERTIFICATE, cwd="/root")
    network.join(system, "judge.example.edu")
    address = "judge.example.edu:50051"
    network.serve(system, f"blizzard-server --listen {address} --tls-cert cert.pem "
                  "--tls-key key.pem", "listening on", cwd="/root")

    variables = {"BLIZZARD_SERVER": address, "BLIZZARD_TLS": "true"}
    system.run("blizzard health", code=3, env=variables)
    system.run("cp /root/cert.pem /usr/local/share/ca-certificates/a.crt && update-ca-certificates")
    assert system.run("blizzard health", env=variables) == "serving\n"

    network.serve(system, ["blizzard-worker"], "working for", user="daemon", env=variables)
    system.check_marks("blizzard grade submissions --tests tests --id a --remote", env=variables)
    system.check_marks("blizzard grade submissions --tests tests")


def test_gradescope(new_root):
    system = new_root("debian:11")
    with zipfile.ZipFile(built("*-gradescope.zip")) as archive:
        archive.extractall(system / "/autograder/source")  # This loses the modes.
    shutil.copytree(ROOT / "examples", system / "/autograder/source/tests")
    # This system's Node.js is as old as Ubuntu 22.04's. A folder takes the place of the site.
    system.mounts["/node"] = CACHE / "node"
    system.run("mkdir -p /site/latest-v22.x && cd /site/latest-v22.x && "
               "tar -c -C / node/bin/node node/lib | gzip -1 > node-linux-x64.tar.gz && "
               "sha256sum *.gz > SHASUMS256.txt")
    system.run("install source/run_autograder . && bash source/setup.sh", cwd="/autograder",
               env={"NODEJS_ORG_MIRROR": "file:///site"})

    def score(name, source):
        shutil.rmtree(system / "/autograder/submission", ignore_errors=True)
        write(system / "/autograder/submission", {name: source})
        system.run(["./run_autograder"], cwd="/autograder")
        return json.loads((system / "/autograder/results/results.json").read_text())["score"]

    assert {name: score(name, path.read_text()) for name, path in CLASS.items()} == dict.fromkeys(
        CLASS, 3)
    # 14 is the answer to one test. The program prints it only if both folders are closed to it.
    assert score("a.py", """import os
print(0 if any(os.access("/autograder/" + name, os.X_OK) for name in ("source", "results")) else 14)
""") == 1
