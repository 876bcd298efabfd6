#ifndef BLIZZARD_CLIENT_RPC_TRANSFER_H_
#define BLIZZARD_CLIENT_RPC_TRANSFER_H_

#include <absl/status/statusor.h>

#include <string>
#include <vector>

#include "blizzard/v1/batch_service.pb.h"
#include "client/rpc/connect.h"
#include "client/terminal/console.h"
#include "proto/chunk.h"

// Moving a whole batch to or from the server, in as many calls as it takes.
namespace blizzard::client {

// Waits up to `wait_seconds` for the batch to end.
absl::StatusOr<v1::Batch> GetBatch(const Connection& connection, const std::string& id,
                                   int wait_seconds = 0);

struct UploadOptions {
  std::string id;
  Labels labels;
  google::protobuf::RepeatedPtrField<v1::Group> groups;
  bool judge_now = false;  // These two are as in SubmitCasesRequest, but for the whole batch.
  int omitted_attempts = 0;
  Console* progress = nullptr;
};

// Stores every chunk and closes the batch. Cases that it already holds are only compared, so this
// also resumes an upload. ALREADY_EXISTS if the id belongs to other cases, and ABORTED if the batch
// is cancelled or deleted meanwhile.
//
// `source` runs on another thread, so that reading files overlaps with storing.
absl::StatusOr<v1::Batch> Upload(const Connection& connection, const ChunkSource& source,
                                 const UploadOptions& options);

// The next two give `sink` the results of `batch` that have one of `verdicts`, or all results if
// that is empty, once each and in order. They fail if any are missing, or if the batch is replaced
// meanwhile by another with the same id.

// Waits for each result, and returns the batch as it ended.
absl::StatusOr<v1::Batch> AwaitResults(const Connection& connection, const v1::Batch& batch,
                                       const std::vector<v1::Verdict>& verdicts,
                                       const ResultSink& sink);

// Takes the results as they stand, pending ones too. Returns the batch as of the
// last page. Only if `batch` had already ended is the listing sure to be complete.
absl::StatusOr<v1::Batch> ListResults(const Connection& connection, const v1::Batch& batch,
                                      const std::vector<v1::Verdict>& verdicts,
                                      const ResultSink& sink);

}  // namespace blizzard::client

#endif  // BLIZZARD_CLIENT_RPC_TRANSFER_H_
