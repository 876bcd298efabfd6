#ifndef BLIZZARD_SERVICE_LOCAL_JUDGE_CLIENT_H_
#define BLIZZARD_SERVICE_LOCAL_JUDGE_CLIENT_H_

#include <absl/status/status.h>

#include <functional>

#include "blizzard/v1/case.pb.h"
#include "proto/chunk.h"
#include "proto/rpc/connection.h"

namespace blizzard::service {

// Sees a case together with its result.
using CaseObserver = std::function<void(const v1::Case&, const v1::CaseResult&)>;

// Sends every chunk through JudgeStream. OK means that `sink` got exactly one
// result for each case, in order, even if the stream broke and was opened again.
//
// `source` runs on another thread, so that reading files overlaps with judging.
// `sink` and `observer` run on this one.
absl::Status JudgeOverStream(const Connection& connection, const ChunkSource& source,
                             const ResultSink& sink, const CaseObserver& observer = {});

}  // namespace blizzard::service

#endif  // BLIZZARD_SERVICE_LOCAL_JUDGE_CLIENT_H_
