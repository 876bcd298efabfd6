"""Lists what a program may rely on, one fact a line. To add new facts to the snapshot:

    /usr/bin/python3 -B tests/e2e/surface.py > tests/data/release/surface.txt

A release only ever adds lines to that file.
"""

import json
import re
import subprocess
import tempfile
from pathlib import Path

from google.protobuf import descriptor_pb2

from programs import DATA, ROOT, SAMPLE, Server, blizzard, write


def message_facts(scope, message):
    name = f"{scope}.{message.name}"
    yield f"message {name}"
    for field in message.field:
        oneof = message.oneof_decl[field.oneof_index].name if field.HasField("oneof_index") else "-"
        yield (f"field {name}.{field.name} = {field.number} {field.Label.Name(field.label)} "
               f"{field.type_name or field.Type.Name(field.type)} oneof {oneof}")
    yield from scope_facts(name, message.nested_type, message.enum_type)


def scope_facts(scope, messages, enums):
    for message in messages:
        yield from message_facts(scope, message)
    for enum in enums:
        yield from (f"enum {scope}.{enum.name}.{each.name} = {each.number}" for each in enum.value)


def schema_facts(top=ROOT / "proto"):
    schemas = [path.relative_to(top) for path in sorted(top.rglob("*.proto"))]
    compiled = subprocess.check_output(["protoc", "-I.", "-o/dev/stdout", *schemas], cwd=top)
    for file in descriptor_pb2.FileDescriptorSet.FromString(compiled).file:
        yield from (f"option {file.name} {key.name} = {value}"
                    for key, value in file.options.ListFields())
        yield from (f"file {file.name} has {each.name}"
                    for each in [*file.message_type, *file.enum_type, *file.service])
        yield from scope_facts(file.package, file.message_type, file.enum_type)
        for service in file.service:
            yield from (f"rpc {file.package}.{service.name}/{rpc.name} "
                        f"{'stream ' * rpc.client_streaming}{rpc.input_type} -> "
                        f"{'stream ' * rpc.server_streaming}{rpc.output_type}"
                        for rpc in service.method)


def flag_facts():
    commands = re.findall(r"^  ([a-z]+)  ", blizzard("--help").stdout, re.M)
    for program, *command in [*(["blizzard", each] for each in commands),
                              ["blizzard-server"], ["blizzard-worker"], ["blizzard-check"]]:
        text = blizzard(*command, "--help", program=program).stdout
        for word in re.findall(r"^  (--[a-z-]+)", text, re.M) + re.findall(r"Env:(\w+)", text):
            yield " ".join(["flag", program, *command, word])
    codes = (ROOT / "engine/include/blizzard/codes.h").read_text()
    yield from (f"code {name} {code}" for name, code in re.findall(r'(\w+) = "(\w+)";', codes))


def key_facts(path, value):
    if isinstance(value, dict):
        for key, inside in value.items():
            yield from key_facts(f"{path}.{key}", inside)
    elif isinstance(value, list):
        yield f"json {path} list"
        for inside in value:
            yield from key_facts(path + "[]", inside)
    elif value is not None:
        yield f"json {path} {'number' if type(value) in (int, float) else type(value).__name__}"


def output_facts(folder):
    wrong = DATA / "mistaken" / "stale-tail.c"
    write(folder, {"class/a.c": wrong.read_text(), "t/1.in": SAMPLE, "t/2.in": "4 1",
                   "class/b.pdf": "", "groups.yaml": "groups: [{name: g, tests: '*', points: 1}]"})
    patient = ["--time-limit=30", "--source", wrong]
    server = Server(folder, "--metrics-listen=127.0.0.1:0")
    try:
        server.run("submit", "t", "--id=b", "--wait", cwd=folder, code=1)
        for code, command, *arguments in [
                (1, "judge", DATA / "traps", *patient), (1, "judge", "t", "--run=kill -9 $$"),
                (1, "judge", DATA / "invalid", DATA / "warned"),
                *((0, "grade", "class", "--tests", tests, "--no-sandbox", server.flag, "--id=w")
                  for tests in ("t/1.in", DATA / "traps")),
                (0, "grade", "class", "--tests=t/1.in", "--no-sandbox", "--assignment=groups.yaml"),
                (1, "judge", "t", "--run=true", "--assignment=groups.yaml"),
                (0, "student", "w", "a", "--points=1", "--reason=r", server.flag),
                (0, "gradebook", "w", server.flag), (0, "history", "w", server.flag),
                (0, "assignments", server.flag),
                (1, "hunt", "--budget=600", *patient), (1, "audit", "t", "--fill=more"),
                (1, "results", "b", server.flag), (0, "results", "b", "--index=0", server.flag),
                (0, "status", "b", server.flag), (0, "batches", server.flag)]:
            done = blizzard(command, *arguments, "--format=json", cwd=folder, code=code)
            yield from key_facts(command, json.loads(done.stdout))
        table = blizzard("judge", "t", "--format=csv", cwd=folder, code=1).stdout
        yield from (f"csv judge {i} {name}" for i, name in enumerate(table.split()[0].split(",")))
        header = server.run("gradebook", "w", "--format=csv").stdout[1:].split()[0]
        yield from (f"csv gradebook {i} {name}" for i, name in enumerate(header.split(",")))
        yield from (f"metric {name.split('{')[0]}" for name in server.metrics())
    finally:
        server.stop()


def facts():
    with tempfile.TemporaryDirectory() as folder:
        return {*schema_facts(), *flag_facts(), *output_facts(Path(folder))}


if __name__ == "__main__":
    print(*sorted(facts()), sep="\n")
