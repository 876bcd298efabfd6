#include "proto/rpc/batch_calls.h"

#include <absl/strings/match.h>
#include <absl/strings/str_cat.h>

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

absl::Status WithHowToResume(const absl::Status& failure, const std::string& id) {
  if (!absl::IsUnavailable(failure)) return failure;
  return absl::UnavailableError(
      absl::StrCat(failure.message(), "; to resume, submit the same files with --id ", id));
}

bool IsUploadGone(const absl::Status& failure) {
  return absl::IsFailedPrecondition(failure) &&
         absl::StrContains(failure.message(), "upload it again");
}

absl::StatusOr<v1::SubmitCasesResponse> SubmitCases(const Connection& connection,
                                                    const v1::SubmitCasesRequest& request) {
  absl::StatusOr<v1::SubmitCasesResponse> reply = connection.Call(&BatchStub::SubmitCases, request);
  const absl::Status& failure = reply.status();
  if (absl::IsUnavailable(failure)) return WithHowToResume(failure, request.batch_id());
  if (absl::IsFailedPrecondition(failure) && !IsUploadGone(failure)) {
    // Either the batch was closed with fewer cases, or it was cancelled or deleted.
    const absl::StatusOr<v1::Batch> batch = GetBatch(connection, request.batch_id());
    if (!batch.ok() || batch->state() == v1::Batch::STATE_CANCELLED)
      return absl::AbortedError(failure.message());
  } else if (!absl::IsAlreadyExists(failure)) {
    return reply;
  }
  return absl::AlreadyExistsError(
      absl::StrCat(failure.message(), "; choose another --id, or delete that batch"));
}

}  // namespace blizzard
