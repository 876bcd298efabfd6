#ifndef BLIZZARD_PROTO_RPC_BATCH_CALLS_H_
#define BLIZZARD_PROTO_RPC_BATCH_CALLS_H_

#include <absl/status/statusor.h>

#include <string>

#include "blizzard/v1/batch_service.pb.h"
#include "blizzard/v1/judge_service.pb.h"
#include "proto/rpc/connection.h"

namespace blizzard {

// Waits up to `wait_seconds` for the batch to end, or else for as long as that takes.
absl::StatusOr<v1::Batch> GetBatch(const Connection& connection, const std::string& id,
                                   int wait_seconds = 0);
absl::StatusOr<v1::Batch> AwaitBatch(const Connection& connection, const std::string& id);

// JudgeService.Judge. DATA_LOSS unless each case has its result.
absl::StatusOr<v1::JudgeResponse> Judge(const Connection& connection,
                                        const v1::JudgeRequest& request);

// Adds to the error of submitting to the batch `id` what the user can do about it. ALREADY_EXISTS
// if the id belongs to other cases, and ABORTED past the quota, or if the batch is cancelled or
// deleted meanwhile.
absl::Status WithAdvice(const Connection& connection, const std::string& id,
                        const absl::Status& failure);

}  // namespace blizzard

#endif  // BLIZZARD_PROTO_RPC_BATCH_CALLS_H_
