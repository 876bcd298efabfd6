"""Checks that #include lines follow the dependency rules in docs/architecture.md."""

import re
import sys
from pathlib import Path

GRPC = r"grpc(pp)?/(?!.*\.pb\.h)|.*\.grpc\.pb\.h"
PROTOBUF = r"google/protobuf/|.*\.pb\.h|proto/"
ENGINE = r"engine/|blizzard/\w+\.h"
DATABASES = r"sqlite3\.h|libpq"
FILES = r"(filesystem|fstream|iostream|cstdio|fcntl\.h|unistd\.h)$"

# Files whose path starts with the first pattern must not include the second.
RULES = [
    ("engine/", rf"client/|service/|{GRPC}|{PROTOBUF}|{DATABASES}|{FILES}",
     "the engine knows neither protobuf nor gRPC nor files"),
    ("engine/include/", "engine/", "the public headers are installed without the others"),
    (r"engine/reference\.", r"engine/(spiral|kernel)|blizzard/solver",
     "the reference shares no code with the solver"),
    ("engine/(?!lab/)|proto/|service/(judge|problem|batch|marks|store|program|runner)/",
     "engine/lab/",
     "no verdict depends on the known mistakes"),

    ("proto/", r"service/|client/|(?!engine/text/(utf8|counted)\.h)engine/",
     "what both sides share depends on neither, and solves nothing"),
    (r"client/(?!host\.cc)", rf"service/|{ENGINE}", "the client knows only proto/"),
    (r"client/host\.cc", rf"service/(?!local/local\.h)|{ENGINE}",
     "the client hosts the service through one door"),
    ("client/terminal/", "client/(?!terminal/)", "printing knows nothing of commands or calls"),
    ("client/(files|rpc)/", "client/commands/", "sending and calling know nothing of commands"),

    ("service/", "client/", "the service does not know the client"),
    ("service/(?!local/)", "service/local/", "a server does nothing on its caller's machine"),
    ("service/(?!server/|local/)", "service/server/", "only the two hosts wire the services"),
    ("service/(?!api/|server/|local/)", "service/api/", "it joins the folders below it"),
    ("service/(?!runner/|worker/|local/)", r"service/runner/(?!solution\.h)",
     "blizzard-server links no runner, so the service may know only its interface"),
    ("service/(?!worker/|local/|analysis/)", "service/worker/", "a server runs no program"),
    ("service/runner/tracers/", r"absl/|engine/|proto/|service/(?!runner/tracers/)",
     "a tracer is loaded into students' programs, so it stands alone"),
    (r"service/runner/solution\.h", "service/runner/",
     "the interface must be usable without the runner"),
    ("service/base/", rf"service/(?!base/)|{PROTOBUF}", "it lies below the rest of the service"),
    ("service/rpc/", "service/(?!rpc/|base/)", "the transport knows no service"),
    ("service/problem/", r"service/(?!problem/|base/|files/(decoder|file_bytes)\.h)",
     "a problem knows only its tests, and runs nothing"),
    ("service/judge/", "service/(?!judge/|problem/|base/)", "judging needs only the problem"),
    ("service/marks/", rf"service/(?!marks/|judge/wording\.h)|absl/time/clock|{FILES}",
     "a mark is computed from facts alone, with no I/O and no clock"),
    ("service/store/", rf"{ENGINE}|service/(?!store/|marks/|base/)",
     "the store knows neither the engine nor the services"),
    ("service/files/(?!file_service)", "service/(?!files/|base/)",
     "bytes, archives and encodings know nothing of tests or students"),
    ("service/input/", r"service/(?!input/|files/|base/|problem/|program/|marks/points\.h)",
     "reading tests and programs knows nothing of calls or verdicts"),
    ("service/program/", r"service/(?!program/|files/(decoder|composed_name)|judge/cores\.h)",
     "working out a program needs only its files"),
    ("service/worker/", "service/(store|batch|jobs)/", "a worker reaches the server only by calls"),
    (r"service/worker/(?!main\.cc|grpc_calls\.h)", "proto/rpc/",
     "ThreadSanitizer can run the worker only without gRPC"),
    ("service/runner/", "service/(?!runner/|program/|base/)",
     "the runner makes attempts, and knows neither verdicts nor marks"),
    ("service/runner/supervisor/",
     rf"{ENGINE}|absl/|{PROTOBUF}|service/(?!runner/supervisor/)",
     "the supervisor starts for every run, so it stays small"),
    ("service/grading/", "service/(jobs|course|report|web)/", "those depend on it"),
    ("service/(report|web)/", "service/(batch|store|jobs)/", "a report only formats messages"),
    (r"service/(?!rpc/|local/|worker/grpc_calls)|proto/(?!rpc/)|client/(?!commands/health)", GRPC,
     "gRPC is slow to compile, so only the code that serves or makes calls sees it"),
    ("service/(?!store/)|client/|proto/", DATABASES, "only the store sees a database"),
    ("service/local/", "service/store/sql/postgres", "libpq would slow the client's start"),
    ("service/local/check/|service/files/(text_file|decoder)|service/report/xml",
     r"absl/|google/|.*\.pb\.h|proto/(?!files/file_role\.h)"
     r"|service/(?!local/check/|files/(text_file|decoder)|report/xml)",
     "the checker is copied to other judges, so it needs no shared library"),
    ("", r"tests/|\.\./", "includes start at the top, outside tests"),
]


def violations(root: Path) -> list[str]:
    found = []
    for folder in ("engine", "proto", "service", "client"):
        for path in sorted((root / folder).rglob("*.[ch]*")):
            name = path.relative_to(root).as_posix()
            for number, line in enumerate(path.read_text(encoding="utf-8").splitlines(), 1):
                include = re.match(r'\s*#\s*include\s*[<"](.*)[>"]', line)
                found += [
                    f"{name}:{number}: includes {include[1]}, but {reason}"
                    for scope, forbidden, reason in RULES
                    if include and re.match(scope, name) and re.match(forbidden, include[1])
                ]
    return found


if __name__ == "__main__":
    sys.exit("\n".join(violations(Path(sys.argv[1]))) or 0)
