#ifndef BLIZZARD_SERVICE_INPUT_CASE_STREAM_H_
#define BLIZZARD_SERVICE_INPUT_CASE_STREAM_H_

#include <absl/status/statusor.h>

#include "blizzard/v1/case.pb.h"
#include "proto/chunk.h"
#include "service/input/case_file.h"

namespace blizzard::service {

// Reads `tests`, of which there must be at least one, into cases with their answers, a chunk at a
// time. The source never fails: a file that cannot be read gives a case that carries the error.
ChunkSource ReadCases(CaseFiles tests, v1::ReadOptions options);

// INVALID_ARGUMENT if they are more than an assignment may have.
absl::StatusOr<Cases> AllCases(const ChunkSource& source);

// `cases` must outlive the source.
ChunkSource InChunks(const Cases& cases);

}  // namespace blizzard::service

#endif  // BLIZZARD_SERVICE_INPUT_CASE_STREAM_H_
