#ifndef BLIZZARD_SERVICE_STORE_BATCHES_CHUNK_QUEUE_H_
#define BLIZZARD_SERVICE_STORE_BATCHES_CHUNK_QUEUE_H_

#include <absl/status/statusor.h>
#include <absl/time/time.h>

#include <cstdint>
#include <optional>

#include "service/store/batches/store.h"
#include "service/store/leases.h"

namespace blizzard::store {

struct LeasedChunk {
  BatchKey batch;
  BatchName name;  // For the log.
  int first_index;
  int case_count;
  int times_leased;  // This time included.
};

struct QueueSize {
  int64_t chunks = 0;
  int64_t cases = 0;
  absl::Duration age;  // Of the oldest chunk.
};

// The chunks of cases that Store::Submit has stored, and that are not judged yet. It has the
// guarantees of its Store: thread-safe, atomic and safe to repeat.
class ChunkQueue {
 public:
  // `store` must outlive it.
  explicit ChunkQueue(Store& store);

  // Wakes on new work.
  ChangeSignal::Subscription Watch();

  // Leases the chunk whose turn it is, if any is free.
  absl::StatusOr<std::optional<LeasedChunk>> Claim(absl::Duration duration);

  // NOT_FOUND if the batch has been deleted meanwhile.
  absl::StatusOr<Cases> LoadCases(const LeasedChunk& lease);

  // Records one result for each case, unless the chunk has been finished, cancelled
  // or deleted meanwhile, and says which. Fail does the same with VERDICT_JUDGE_ERROR.
  absl::StatusOr<bool> Complete(const LeasedChunk& lease, const Results& results);
  absl::StatusOr<bool> Fail(const LeasedChunk& lease, const v1::Diagnostic& why);

  absl::StatusOr<QueueSize> Measure();

 private:
  Store& store_;
  Leases leases_;
};

}  // namespace blizzard::store

#endif  // BLIZZARD_SERVICE_STORE_BATCHES_CHUNK_QUEUE_H_
