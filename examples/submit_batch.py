"""Submits the files of a folder as one batch, and prints the results as they arrive.

Usage: submit_batch.py HOST:PORT BATCH_ID FOLDER

docs/api.md shows how to generate the stubs that this imports.
"""

import hashlib
import io
import sys
import zipfile
from pathlib import Path

import grpc
from blizzard.v1 import batch_service_pb2 as batches
from blizzard.v1 import (batch_service_pb2_grpc, case_pb2, file_pb2, file_service_pb2,
                         file_service_pb2_grpc)

PIECE_BYTES = 1 << 20


def zipped(folder: Path) -> bytes:
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w", zipfile.ZIP_DEFLATED) as tests:
        for path in sorted(folder.rglob("*")):
            tests.write(path, path.relative_to(folder))
    return archive.getvalue()


def upload(channel: grpc.Channel, name: str, content: bytes) -> file_pb2.File:
    """The first call only asks how much the server has, so an upload that was cut off resumes."""
    service = file_service_pb2_grpc.FileServiceStub(channel)
    digest = hashlib.sha256(content).hexdigest()
    request = file_service_pb2.UploadFileRequest(digest=digest, size=len(content))
    while (stored := service.UploadFile(request).stored_size) < len(content):
        request.offset, request.data = stored, content[stored:stored + PIECE_BYTES]
    return file_pb2.File(name=name, digest=digest)


def main(address: str, batch_id: str, folder: str) -> None:
    with grpc.insecure_channel(address) as channel:
        service = batch_service_pb2_grpc.BatchServiceStub(channel)

        # The server finds the tests. With a batch id, running this again stores nothing twice.
        service.SubmitCases(batches.SubmitCasesRequest(
            batch_id=batch_id, files=[upload(channel, "tests.zip", zipped(Path(folder)))]))

        for reply in service.WatchBatch(batches.WatchBatchRequest(batch_id=batch_id)):
            for result in reply.results:
                print(result.name, case_pb2.Verdict.Name(result.verdict), result.score)


if __name__ == "__main__":
    if len(sys.argv) != 4:
        sys.exit(__doc__)
    main(*sys.argv[1:])
