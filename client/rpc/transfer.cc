#include "client/rpc/transfer.h"

#include <absl/strings/str_cat.h>
#include <google/protobuf/util/time_util.h>

#include <algorithm>
#include <future>
#include <utility>

#include "proto/packed_text.h"
#include "proto/support/status_macros.h"

namespace blizzard::client {
namespace {

// Adds what the user can do about a failed upload.
absl::Status WithAdvice(const Connection& connection, const std::string& id,
                        const absl::Status& failure) {
  if (absl::IsUnavailable(failure)) {
    return absl::UnavailableError(
        absl::StrCat(failure.message(), "; to resume, submit the same files with --id ", id));
  }
  if (absl::IsFailedPrecondition(failure)) {
    // Either the batch was closed with fewer cases, or it was cancelled or deleted.
    const absl::StatusOr<v1::Batch> batch = GetBatch(connection, id);
    if (!batch.ok() || batch->state() == v1::Batch::STATE_CANCELLED) {
      return absl::AbortedError(failure.message());
    }
  } else if (!absl::IsAlreadyExists(failure)) {
    return failure;
  }
  return absl::AlreadyExistsError(
      absl::StrCat(failure.message(), "; choose another --id, or delete that batch"));
}

// Passes results on to the sink, and checks that none is missing, repeated or from another batch.
class CheckedReceiver {
 public:
  CheckedReceiver(const v1::Batch& batch, const std::vector<v1::Verdict>& verdicts,
                  const ResultSink& sink)
      : batch_(batch), verdicts_(verdicts), sink_(sink) {}

  absl::Status Take(const Results& results, const v1::Batch& batch) {
    if (batch.create_time() != batch_.create_time()) {
      return absl::NotFoundError("batch \"" + batch.id() + "\" was deleted and submitted anew");
    }
    batch_ = batch;
    for (const v1::CaseResult& result : results) {
      if (verdicts_.empty() ? result.index() != next_index_ : result.index() < next_index_) {
        return absl::DataLossError(absl::StrCat("the server sent result ", result.index(), " when ",
                                                next_index_, " was due"));
      }
      next_index_ = result.index() + 1;
    }
    received_ += results.size();
    return sink_(results, next_index_ / std::max<double>(batch.case_count(), 1));
  }

  const v1::Batch& batch() const { return batch_; }

  // The batch, if it has ended and all its results have come.
  absl::StatusOr<v1::Batch> Finish() const {
    int due = 0;
    for (const v1::Batch::VerdictCount& each : batch_.verdict_counts()) {
      if (verdicts_.empty() || std::ranges::count(verdicts_, each.verdict()) > 0)
        due += each.count();
    }
    if (batch_.has_end_time() && received_ == due) return batch_;
    return absl::DataLossError(
        absl::StrCat("the server stopped with results missing, after ", received_, " of them"));
  }

 private:
  v1::Batch batch_;
  const std::vector<v1::Verdict>& verdicts_;
  const ResultSink& sink_;
  int next_index_ = 0;
  int received_ = 0;
};

}  // namespace

absl::StatusOr<v1::Batch> GetBatch(const Connection& connection, const std::string& id,
                                   int wait_seconds) {
  v1::GetBatchRequest request;
  request.set_batch_id(id);
  request.mutable_wait()->set_seconds(wait_seconds);
  ASSIGN_OR_RETURN(const auto reply, connection.Call<v1::GetBatchResponse>(request));
  return reply.batch();
}

absl::StatusOr<v1::Batch> Upload(const Connection& connection, const ChunkSource& source,
                                 const UploadOptions& options) {
  v1::SubmitCasesRequest request;
  request.set_batch_id(options.id);
  request.mutable_labels()->insert(options.labels.begin(), options.labels.end());
  *request.mutable_groups() = options.groups;
  request.set_judge_now(options.judge_now);
  ASSIGN_OR_RETURN(Chunk chunk, source());
  while (true) {
    std::future<absl::StatusOr<Chunk>> next;
    if (!chunk.last) next = std::async(std::launch::async, std::cref(source));
    *request.mutable_cases() = std::move(chunk.cases);
    request.set_keep_open(!chunk.last);
    request.set_omitted_attempts(
        std::clamp(options.omitted_attempts - request.first_index(), 0, request.cases_size()));
    absl::StatusOr<v1::SubmitCasesResponse> reply =
        connection.Call<v1::SubmitCasesResponse>(request);
    if (!reply.ok()) return WithAdvice(connection, options.id, reply.status());
    request.set_first_index(request.first_index() + request.cases_size());
    if (options.progress)
      options.progress->ShowProgress(chunk.progress, request.first_index(), "stored");
    if (chunk.last) return std::move(*reply->mutable_batch());
    ASSIGN_OR_RETURN(chunk, next.get());
    if (reply->takes_packed_text()) PackTexts(chunk.cases);
  }
}

absl::StatusOr<v1::Batch> AwaitResults(const Connection& connection, const v1::Batch& batch,
                                       const std::vector<v1::Verdict>& verdicts,
                                       const ResultSink& sink) {
  CheckedReceiver receiver(batch, verdicts, sink);
  v1::WatchBatchRequest request;
  request.set_batch_id(batch.id());
  request.mutable_verdicts()->Add(verdicts.begin(), verdicts.end());
  v1::WatchBatchResponse reply;
  RETURN_IF_ERROR(connection.Stream(request, reply, [&] {
    request.set_first_index(reply.next_index());
    return receiver.Take(reply.results(), reply.batch());
  }));
  return receiver.Finish();
}

absl::StatusOr<v1::Batch> ListResults(const Connection& connection, const v1::Batch& batch,
                                      const std::vector<v1::Verdict>& verdicts,
                                      const ResultSink& sink) {
  CheckedReceiver receiver(batch, verdicts, sink);
  v1::ListCaseResultsRequest request;
  request.set_batch_id(batch.id());
  request.mutable_verdicts()->Add(verdicts.begin(), verdicts.end());
  request.set_include_pending(true);
  do {
    ASSIGN_OR_RETURN(const v1::ListCaseResultsResponse page,
                     connection.Call<v1::ListCaseResultsResponse>(request));
    RETURN_IF_ERROR(receiver.Take(page.results(), page.batch()));
    request.set_page_token(page.next_page_token());
  } while (!request.page_token().empty());
  return batch.has_end_time() ? receiver.Finish() : receiver.batch();
}

}  // namespace blizzard::client
