#include "client/rpc/upload.h"

#include <absl/strings/str_cat.h>

#include <future>
#include <utility>

namespace blizzard::client {
namespace {

// Adds what the user can do about a failed upload.
absl::Status Explain(const BatchClient& client, const std::string& id,
                     const absl::Status& failure) {
  if (absl::IsUnavailable(failure)) {
    return absl::UnavailableError(
        absl::StrCat(failure.message(), "; to resume, submit the same files with --id ", id));
  }
  bool other_cases = absl::IsAlreadyExists(failure);
  if (absl::IsFailedPrecondition(failure)) {
    // Either the batch was closed with fewer cases, or it was cancelled or deleted.
    const absl::StatusOr<v1::Batch> batch = client.GetBatch(id);
    other_cases = batch.ok() && batch->state() != v1::Batch::STATE_CANCELLED;
  }
  if (!other_cases) return failure;
  return absl::InvalidArgumentError(
      absl::StrCat(failure.message(), "; choose another --id, or delete that batch"));
}

}  // namespace

absl::StatusOr<v1::Batch> Upload(const BatchClient& client, const std::string& id,
                                 const std::map<std::string, std::string>& labels,
                                 const ChunkSource& source, Console* progress) {
  v1::SubmitCasesRequest request;
  request.set_batch_id(id);
  request.mutable_labels()->insert(labels.begin(), labels.end());
  for (absl::StatusOr<Chunk> read = source();;) {
    if (!read.ok()) return read.status();
    Chunk& chunk = *read;
    std::future<absl::StatusOr<Chunk>> next;
    if (!chunk.last) next = std::async(std::launch::async, std::cref(source));
    *request.mutable_cases() = std::move(chunk.cases);
    request.set_keep_open(!chunk.last);
    absl::StatusOr<v1::SubmitCasesResponse> reply = client.Call(request);
    if (!reply.ok()) return Explain(client, id, reply.status());
    request.set_first_index(request.first_index() + request.cases_size());
    if (progress) progress->ShowProgress(chunk.progress, request.first_index(), "stored");
    if (chunk.last) return std::move(*reply->mutable_batch());
    read = next.get();
  }
}

}  // namespace blizzard::client
