#ifndef BLIZZARD_SERVICE_INPUT_CASE_STREAM_H_
#define BLIZZARD_SERVICE_INPUT_CASE_STREAM_H_

#include <absl/status/statusor.h>

#include <functional>
#include <memory>

#include "blizzard/v1/case.pb.h"
#include "proto/chunk.h"
#include "service/input/case_file.h"
#include "service/input/case_file_reader.h"

namespace blizzard::service {

using OpenCaseFile = std::function<std::unique_ptr<CaseFileReader>(const CaseFile&)>;

// Reads `tests`, of which there must be at least one, into cases with their answers, a chunk at a
// time. Only a fault of the machine fails the source.
ChunkSource ReadCases(std::shared_ptr<const CaseFiles> tests, OpenCaseFile open);

// INVALID_ARGUMENT if they are more than an assignment may have.
absl::StatusOr<Cases> AllCases(const ChunkSource& source);

// `cases` must outlive the source.
ChunkSource InChunks(const Cases& cases);

}  // namespace blizzard::service

#endif  // BLIZZARD_SERVICE_INPUT_CASE_STREAM_H_
