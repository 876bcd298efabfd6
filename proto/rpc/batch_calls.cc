#include "proto/rpc/batch_calls.h"

#include <absl/strings/str_cat.h>

#include <algorithm>

#include "proto/support/status_macros.h"

namespace blizzard {

absl::StatusOr<v1::Batch> GetBatch(const Connection& connection, const std::string& id,
                                   int wait_seconds) {
  v1::GetBatchRequest request;
  request.set_batch_id(id);
  request.mutable_wait()->set_seconds(wait_seconds);
  ASSIGN_OR_RETURN(const auto reply, connection.Call(&BatchStub::GetBatch, request));
  return reply.batch();
}

absl::StatusOr<v1::Batch> AwaitBatch(const Connection& connection, const std::string& id) {
  while (true) {
    absl::StatusOr<v1::Batch> batch = GetBatch(connection, id, /*wait_seconds=*/1);
    if (!batch.ok() || batch->has_end_time()) return batch;
  }
}

absl::StatusOr<v1::JudgeResponse> Judge(const Connection& connection,
                                        const v1::JudgeRequest& request) {
  ASSIGN_OR_RETURN(v1::JudgeResponse reply, connection.Call(&JudgeStub::Judge, request));
  if (std::ranges::equal(request.cases(), reply.results(), {}, &v1::Case::name,
                         &v1::CaseResult::name))
    return reply;
  return absl::DataLossError("the server's results do not match the cases sent");
}

absl::Status WithAdvice(const Connection& connection, const std::string& id,
                        const absl::Status& failure) {
  if (absl::IsUnavailable(failure))
    return absl::UnavailableError(
        absl::StrCat(failure.message(), "; to resume, submit the same files with --id ", id));
  if (absl::IsFailedPrecondition(failure)) {
    // Unless the batch was closed with fewer cases, it is over the quota, cancelled or deleted.
    const absl::StatusOr<v1::Batch> batch = GetBatch(connection, id);
    if (!batch.ok() || batch->state() == v1::Batch::STATE_OPEN ||
        batch->state() == v1::Batch::STATE_CANCELLED)
      return absl::AbortedError(failure.message());
  } else if (!absl::IsAlreadyExists(failure)) {
    return failure;
  }
  return absl::AlreadyExistsError(
      absl::StrCat(failure.message(), "; choose another --id, or delete that batch"));
}

}  // namespace blizzard
