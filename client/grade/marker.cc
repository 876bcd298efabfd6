#include "client/grade/marker.h"

#include <absl/strings/str_cat.h>

#include <utility>

#include "client/grade/test_set.h"
#include "client/rpc/download.h"
#include "client/rpc/judge_client.h"
#include "client/rpc/upload.h"
#include "engine/text/utf8.h"
#include "service/rpc/limits.h"

namespace blizzard::client {

absl::StatusOr<Shelf> Marker::FindShelf(const std::string& student,
                                        const Solution& solution) const {
  if (!prefix_) return Shelf();
  Shelf shelf = {.labels = solution.Identify()};
  shelf.labels["student"] = Utf8Prefix(student, service::kMaxLabelValueBytes);
  shelf.labels.insert(labels_.begin(), labels_.end());
  const std::string id(
      Utf8Prefix(*prefix_ + '/' + Printable(student), service::kMaxBatchIdBytes - 8));
  for (int version = 1;; ++version) {
    shelf.batch_id = version > 1 ? absl::StrCat(id, "~", version) : id;
    const absl::StatusOr<v1::Batch> batch = client_.GetBatch(shelf.batch_id);
    if (absl::IsNotFound(batch.status())) return shelf;
    if (!batch.ok()) return batch.status();
    const bool spoilt =
        batch->state() == v1::Batch::STATE_CANCELLED || batch->state() == v1::Batch::STATE_FAILED;
    if (!spoilt && Labels(batch->labels().begin(), batch->labels().end()) == shelf.labels) {
      shelf.stored = batch->case_count();
      return shelf;
    }
  }
}

absl::StatusOr<service::Results> Marker::Judge(std::vector<Chunk> attempts,
                                               const Shelf& shelf) const {
  service::Results all;
  const ResultSink keep = [&all](const service::Results& results, double /*progress*/) {
    all.MergeFrom(results);
    return absl::OkStatus();
  };
  const ChunkSource source = SourceOf(std::move(attempts));
  absl::Status judged;
  if (prefix_) {
    const absl::StatusOr<v1::Batch> batch = Upload(client_, shelf.batch_id, shelf.labels, source);
    judged = batch.ok() ? AwaitResults(client_, *batch, {}, keep).status() : batch.status();
  } else {
    judged = JudgeOverStream(connection_, source, keep);
  }
  if (!judged.ok()) return judged;
  return all;
}

}  // namespace blizzard::client
