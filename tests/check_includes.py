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
    ("engine/(?!lab/)|proto/|service/(judge|batch|marks|store|program|runner)/", "engine/lab/",
     "no verdict depends on the known mistakes"),

    ("proto/", "service/|client/", "what both sides share depends on neither"),
    ("service/", "client/", "the service does not know the client"),
    ("service/(?!runner/|worker/)", r"service/(worker/|runner/(?!solution\.h))",
     "blizzard-server links no runner, so the service may know only its interface"),
    (r"service/runner/solution\.h", "service/runner/",
     "the interface must be usable without the runner"),
    ("service/base/", rf"service/(?!base/)|{PROTOBUF}", "it lies below the rest of the service"),
    ("service/rpc/", "service/(?!rpc/|base/)", "the transport knows no service"),
    ("service/judge/", "service/(?!judge/|rpc/|base/)", "judging needs only the engine"),
    ("service/marks/", rf"service/(?!marks/|judge/wording\.h)|absl/time/clock|{FILES}",
     "a mark is computed from facts alone, with no I/O and no clock"),
    ("service/store/", rf"{ENGINE}|service/(?!store/|marks/|base/|log\.h)",
     "the store knows neither the engine nor the services"),
    ("service/program/", r"service/(?!program/|base/|judge/cores\.h)",
     "working out a program needs only its files"),
    ("service/connection/", "service/(?!connection/|rpc/|base/)", "calling knows no service"),
    ("service/worker/", r"service/(store/|batch/|backend\.h)",
     "a worker reaches the server only by calls"),
    (r"service/worker/(?!main\.cc)", "service/connection/",
     "ThreadSanitizer can run the worker only without gRPC"),
    ("service/runner/", r"service/(?!runner/|program/|base/|judge/cores\.h)",
     "the runner makes attempts, and knows neither verdicts nor marks"),
    ("service/runner/supervisor/",
     rf"{ENGINE}|absl/|{PROTOBUF}|service/(?!runner/supervisor/)",
     "the supervisor starts for every run, so it stays small"),
    ("service/grading/", "service/(report|web)/", "reports depend on grading, not the reverse"),
    ("service/(report|web)/", r"service/(batch/|store/|\w+\.h)", "a report only formats messages"),
    ("service/(?!rpc/|connection/)|client/(?!rpc/)|proto/", GRPC,
     "gRPC is slow to compile, so only the code that serves or makes calls sees it"),
    ("service/(?!store/)|client/|proto/", DATABASES, "only the store sees a database"),

    (r"client/(?!rpc/connect\.cc)",
     r"service/(batch/|store/|\w+\.h|rpc/(grpc_service|request_parser))",
     "the client hosts the services in one place, and otherwise only calls them"),
    ("client/", "service/store/postgres", "libpq would slow the client's start"),
    ("client/input/", r"client/(?!input/)|service/(?!base/|marks/points\.h|program/|runner/)",
     "reading files knows nothing of commands, calls or verdicts"),
    ("client/terminal/", "client/(?!terminal/)", "printing knows nothing of commands or calls"),
    ("client/rpc/", "client/(commands|input)/", "calls know nothing of commands or files"),
    (r"client/check/|client/input/text_file|service/base/decoder|service/report/xml",
     rf"absl/|{PROTOBUF}|client/(?!check/|input/text_file)|service/(?!base/decoder|report/xml)",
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
