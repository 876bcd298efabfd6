"""Prints messages.d.ts: the schema's types for `tsc --checkJs`, in proto3's JSON mapping.

npm's generators make every field optional, and have no table of each method's request and reply.
"""

import re
import subprocess
from collections.abc import Iterable, Iterator
from pathlib import Path

from google.protobuf.descriptor_pb2 import (DescriptorProto, EnumDescriptorProto,
                                            FieldDescriptorProto as Field, FileDescriptorSet)

PROTO = Path(__file__).resolve().parents[1] / "proto"

# JSON leaves out a field that is 0, false or empty. In what the pages read, these never are.
ALWAYS_SET = {
    "Assignment": "id",
    "BatchVerdictCount": "verdict count",
    "Board": "size cells",
    "CaseResult": "index verdict",
    "ClassSummaryMistakeCount": "mistake students",
    "ClassSummaryPointsCount": "students",
    "ClassSummaryToolchainCount": "language toolchain students",
    "CreateSubmissionResponse": "submission",
    "EventMessage": "kind",
    "ExplainResponse": "result",
    "ExplainResponseFrame": "phase board",
    "ExplainResponseStep": "right",
    "Failure": "result",
    "FeedbackRun": "result",
    "FileMessage": "name",
    "GetAssignmentResponse": "assignment",
    "GetBatchResponse": "batch",
    "GetCaseResultResponse": "result",
    "GetCourseResponseCell": "state",
    "GetCourseResponseColumn": "assignmentId",
    "GetCourseResponseRow": "student",
    "GetFeedbackResponse": "feedback",
    "GetGradebookResponse": "summary assignment",
    "GetLinkResponse": "student",
    "GetLinkResponseChoice": "title suffixes",
    "GetSubmissionResponse": "submission",
    "GroupPointsVerdictCount": "verdict tests",
    "Mistake": "name",
    "Phrase": "english korean",
    "Review": "code",
    "Spell": "direction distance",
    "Submission": "student state",
}

NUMBERS = (Field.TYPE_DOUBLE, Field.TYPE_FLOAT, Field.TYPE_INT32, Field.TYPE_UINT32,
           Field.TYPE_SINT32, Field.TYPE_FIXED32, Field.TYPE_SFIXED32)

# The browser or the pages have types with these names.
TAKEN = ("Content", "Event", "File", "Report")


def type_name(full_name: str) -> str:
    """".blizzard.v1.Feedback.Run" is FeedbackRun."""
    if re.fullmatch(r"\.google\.protobuf\.(Timestamp|Duration)", full_name):
        return "string"
    name = full_name.removeprefix(".blizzard.v1").replace(".", "")
    return f"{name}Message" if name in TAKEN else name


def value_type(field: Field) -> str:
    if field.type_name:
        return type_name(field.type_name)
    if field.type == Field.TYPE_BOOL:
        return "boolean"
    return "number" if field.type in NUMBERS else "string"  # Bytes and 64-bit numbers too.


def declarations(scope: str, messages: Iterable[DescriptorProto],
                 enums: Iterable[EnumDescriptorProto]) -> Iterator[str]:
    for enum in enums:
        values = " | ".join(f"'{value.name}'" for value in enum.value)
        yield f"type {type_name(f'{scope}.{enum.name}')} = {values};"
    for message in messages:
        full_name = f"{scope}.{message.name}"
        name = type_name(full_name)
        if message.options.map_entry:
            yield f"type {name} = Record<string, {value_type(message.field[1])}>;"
            continue
        maps = [f"{full_name}.{each.name}" for each in message.nested_type
                if each.options.map_entry]
        yield f"type {name} = {{"
        for field in message.field:
            optional = field.json_name not in ALWAYS_SET.get(name, "").split()
            is_list = field.label == Field.LABEL_REPEATED and field.type_name not in maps
            yield f"  {field.json_name}{'?' * optional}: {value_type(field)}{'[]' * is_list};"
        yield "};"
        yield from declarations(full_name, message.nested_type, message.enum_type)


def main() -> None:
    files = FileDescriptorSet.FromString(subprocess.check_output(
        ["protoc", f"-I{PROTO}", "-o/dev/stdout", *sorted(PROTO.glob("blizzard/v1/*.proto"))])).file
    print("// Made by tests/page_types.py.")
    for file in files:
        print(*declarations(f".{file.package}", file.message_type, file.enum_type), sep="\n")
    methods = [method for file in files for service in file.service for method in service.method
               if not method.client_streaming and not method.server_streaming]
    for table, side in (("Requests", "input_type"), ("Replies", "output_type")):
        print(f"type {table} = {{",
              *(f"  {method.name}: {type_name(getattr(method, side))};" for method in methods),
              "};", sep="\n")


if __name__ == "__main__":
    main()
