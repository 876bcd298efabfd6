"""Makes an assignment of a folder's tests, hands in programs, and prints their marks.

Usage: grade_class.py HOST:PORT ASSIGNMENT_ID FOLDER PROGRAM...

It needs a blizzard-worker. docs/api.md shows how to generate the stubs that this imports.
"""

import sys
from pathlib import Path

import grpc
from blizzard.v1 import batch_service_pb2, batch_service_pb2_grpc, case_pb2
from blizzard.v1 import grading_service_pb2 as api
from blizzard.v1 import grading_service_pb2_grpc


def main(address: str, assignment: str, folder: str, *programs: str) -> None:
    channel = grpc.insecure_channel(address)
    grading = grading_service_pb2_grpc.GradingServiceStub(channel)
    batches = batch_service_pb2_grpc.BatchServiceStub(channel)

    tests = [api.File(name=path.relative_to(folder).as_posix(), content=path.read_bytes())
             for path in Path(folder).rglob("*") if path.is_file()]
    grading.PutAssignment(api.PutAssignmentRequest(assignment_id=assignment, files=tests))
    for path in map(Path, programs):
        grading.CreateSubmission(api.CreateSubmissionRequest(
            assignment_id=assignment, student=path.stem, unless_unchanged=True,
            files=[api.File(name=path.name, content=path.read_bytes())]))

    # The stream ends once nothing is waiting, whatever happens to the workers meanwhile.
    for reply in grading.WatchAssignment(api.WatchAssignmentRequest(assignment_id=assignment)):
        for each in reply.submissions:
            if each.state == api.Submission.STATE_FAILED:
                print(f"{each.student}: not graded: {each.note}")
                continue
            print(f"{each.student}: {each.points:g} of {each.max_points:g} points")
            for page in batches.WatchBatch(
                    batch_service_pb2.WatchBatchRequest(batch_id=each.batch_id)):
                for case in page.results:
                    if case.verdict != case_pb2.VERDICT_ACCEPTED:
                        print(f"  {case.name}: {case_pb2.Verdict.Name(case.verdict)}")
            for mistake in each.diagnosis.mistakes:
                print(f"  consistent with {mistake.name}: {mistake.advice}")


if __name__ == "__main__":
    if len(sys.argv) < 5:
        sys.exit(__doc__)
    main(*sys.argv[1:])
