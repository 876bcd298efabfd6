"""The Dockerfile and the Compose file, carried out without a Docker engine."""

import dataclasses
import json
import re
import shlex
import shutil
import subprocess
from pathlib import Path

from programs import wait_until, write
from recipes import blocks
from roots import BUILDING, Root

# What the postgres image does with its variables, with Debian's build of the same version.
POSTGRES = """
PATH=/usr/lib/postgresql/{version}/bin:$PATH
echo "$POSTGRES_PASSWORD" >password
initdb -D data -U "$POSTGRES_USER" --pwfile password -A scram-sha-256 -E UTF8 --no-sync
echo "CREATE DATABASE $POSTGRES_DB" | postgres --single -D data postgres
exec postgres -D data -k ''
"""


@dataclasses.dataclass
class Image:
    root: Root
    variables: dict = dataclasses.field(default_factory=dict)
    folder: str = "/"
    user: str = None
    command: list = None
    probe: list = None

    def options(self, variables):
        return {"user": self.user, "cwd": self.folder, "env": {**self.variables, **variables}}


def apply_ignore_file(checkout, context):
    """Knows only a file that leaves out everything, and then names paths to add or remove."""
    text = (checkout / "service/deploy/Dockerfile.dockerignore").read_text()
    everything, *rules = re.findall(r"^[^#\n].*", text, re.M)
    assert everything == "*"
    context.mkdir()
    for rule in rules:
        if rule.startswith("!"):
            subprocess.run(["cp", "-a", "--parents", rule[1:], context], cwd=checkout, check=True)
        else:
            (context / rule).unlink()
    return context


def build_images(dockerfile, context, new_root):
    """Returns each stage by its name. An instruction that is not modelled fails the test."""
    stages, arguments = {}, {}
    for instruction, rest in re.findall(r"^([A-Z]+) (.*)", dockerfile.replace("\\\n", ""), re.M):
        words = shlex.split(rest)
        if instruction == "FROM":
            origin, _, name = words
            base = stages.get(origin, Image(origin))
            image = stages[name] = dataclasses.replace(base, root=new_root(base.root))
            arguments = {}
        elif instruction == "RUN":
            image.root.run(["sh", "-c", rest], **image.options({**BUILDING, **arguments}))
        elif instruction == "COPY":
            *flags, pattern, target = words
            top = stages[flags[0].removeprefix("--from=")].root.folder if flags else context
            sources = [f"{top}/."] if pattern == "." else top.glob(pattern.lstrip("/"))
            subprocess.run(["cp", "-a", *sources, image.root / Path(image.folder, target)],
                           check=True)
        elif instruction == "WORKDIR":
            image.folder = rest
            (image.root / rest).mkdir(exist_ok=True)
        elif instruction == "ARG":
            arguments.update(word.split("=", 1) for word in words)
        elif instruction == "ENV":
            image.variables = {**image.variables, **dict(word.split("=", 1) for word in words)}
        elif instruction == "USER":
            image.user = rest
        elif instruction == "CMD":
            image.command = json.loads(rest)
        elif instruction == "HEALTHCHECK":
            image.probe = json.loads(rest.split(" CMD ")[1])
        else:
            assert instruction == "EXPOSE"
    return stages


def test_compose_grades_a_class(checkout, new_root, network, scratch):
    secrets, _, grade = blocks("installing.md", "Docker")
    host = new_root("debian:13")
    host.install("docker-compose", "openssl", "postgresql")
    host.mounts["/src"] = checkout
    compose = "cd /src/service/deploy && docker-compose config --format json"
    code, output = host.attempt(compose)
    assert code != 0 and "set it in .env" in output
    host.run(secrets, cwd="/src")
    project = json.loads(host.run(compose))
    database, server, worker = (project["services"][name]
                                for name in ("database", "server", "worker"))
    # Names lead to the loopback here, so the networks can only be read.
    assert [bool(a["networks"].keys() & b["networks"].keys()) for a, b in (
        (server, database), (server, worker), (worker, database))] == [True, True, False]
    assert {port["host_ip"] for port in server["ports"]} == {"127.0.0.1"}

    for service in (server, worker):
        assert service["build"]["context"] == "/src"
    images = build_images((checkout / server["build"]["dockerfile"]).read_text(),
                          apply_ignore_file(checkout, scratch / "context"), new_root)
    assert not list((images["build"].root / "/src").rglob(".env"))
    server_image, worker_image = (images[each["build"]["target"]] for each in (server, worker))
    for root in (host, server_image.root, worker_image.root):
        network.join(root, *project["services"])

    def start(image, service, ready):
        for config in service.get("configs", []):
            write(image.root.folder,
                  {config["target"][1:]: project["configs"][config["source"]]["content"]})
        network.serve(image.root, image.command, ready, **image.options(service["environment"]))

    def probe():
        return server_image.root.attempt(server_image.probe,
                                         **server_image.options(server["environment"]))[0]

    script = POSTGRES.format(version=database["image"].removeprefix("postgres:"))
    postgres = network.serve(host, script, "ready to accept", user="postgres",
                             cwd="/var/lib/postgresql", env=database["environment"])
    host.run(database["healthcheck"]["test"][1:])
    assert probe() == 3
    start(server_image, server, "pages on")
    wait_until(lambda: probe() == 0)
    start(worker_image, worker, "working for server:50051")

    client = server_image.root
    client.add_class()
    shutil.copy(checkout / "service/deploy/.env", client / "/root")
    client.run("blizzard assignments", code=3)
    client.check_marks(grade)

    postgres.kill()
    wait_until(lambda: probe() == 3)

    # By itself, the image does not serve without protection, and can write its SQLite file.
    alone = {"BLIZZARD_LISTEN": server_image.variables["BLIZZARD_LISTEN"].replace("50051", "0")}
    client.run(server_image.command, code=2, **server_image.options(alone))
    start(server_image, {"environment": {**alone, "BLIZZARD_INSECURE": "true"}}, "listening on")
    assert (client / "/var/lib/blizzard/blizzard.db").exists()
