#include "service/store/batch_row.h"
#include "service/store/store.h"

namespace blizzard::store {
namespace {

// How much one transaction removes.
constexpr int kChunksPerPurge = 8;
constexpr int kBatchesPerExpiry = 100;

void Dequeue(Transaction& transaction, BatchKey key) {
  transaction.Run("DELETE FROM queue WHERE batch = ?1", {key});
}

void CancelRow(Transaction& transaction, BatchRow& row, absl::Time now) {
  Dequeue(transaction, row.key);
  const int waiting = row.count(v1::VERDICT_PENDING);
  row.AddToCount(v1::VERDICT_PENDING, -waiting);
  row.AddToCount(v1::VERDICT_CANCELLED, waiting);
  row.batch.set_state(v1::Batch::STATE_CANCELLED);
  row.Save(transaction, now);
}

}  // namespace

absl::StatusOr<v1::Batch> Store::Cancel(const BatchName& name) {
  return Change([&](Transaction& transaction) -> absl::StatusOr<v1::Batch> {
    std::optional<BatchRow> row = BatchRow::Find(transaction, name);
    if (!row) return NoSuchBatch(name);
    if (!row->batch.has_end_time()) CancelRow(transaction, *row, clock_());
    return std::move(row->batch);
  });
}

absl::StatusOr<bool> Store::Delete(const BatchName& name) {
  return Change([&](Transaction& transaction) -> absl::StatusOr<bool> {
    const std::optional<BatchRow> row = BatchRow::Find(transaction, name);
    if (!row) return false;
    Dequeue(transaction, row->key);
    row->Hide(transaction);
    return true;
  });
}

absl::StatusOr<bool> Store::Purge() {
  return Write([](Transaction& transaction) -> absl::StatusOr<bool> {
    const Rows deleted =
        transaction.SelectSkipLocked("SELECT key FROM batches WHERE state = 0 LIMIT 1");
    if (deleted.empty()) return false;
    const BatchKey key = deleted[0][0].number;
    const Rows chunks = transaction.Run(
        "SELECT first_index + case_count FROM chunks WHERE batch = ?1 ORDER BY first_index LIMIT "
        "?2",
        {key, kChunksPerPurge});
    if (!chunks.empty()) {
      const int64_t end = chunks.back()[0].number;
      transaction.Run("DELETE FROM chunks WHERE batch = ?1 AND first_index < ?2", {key, end});
      transaction.Run("DELETE FROM cases WHERE batch = ?1 AND case_index < ?2", {key, end});
    }
    if (chunks.size() < kChunksPerPurge)
      transaction.Run("DELETE FROM batches WHERE key = ?1", {key});
    return true;
  });
}

absl::StatusOr<bool> Store::Expire(absl::Duration age) {
  return Write([&](Transaction& transaction) -> absl::StatusOr<bool> {
    const absl::Time now = clock_();
    // Waiting cases are not idleness: the server may simply have been down.
    const Rows old = transaction.SelectSkipLocked(
        "SELECT key FROM batches WHERE state IN (?1, ?2, ?3, ?4) AND updated < ?5 "
        "AND waiting = 0 LIMIT ?6",
        {int64_t{v1::Batch::STATE_OPEN}, int64_t{v1::Batch::STATE_COMPLETED},
         int64_t{v1::Batch::STATE_CANCELLED}, int64_t{v1::Batch::STATE_FAILED},
         absl::ToUnixMillis(now - age), kBatchesPerExpiry});
    for (const Row& each : old) {
      std::optional<BatchRow> row = BatchRow::Find(transaction, each[0].number);
      if (!row) continue;
      if (row->batch.has_end_time()) {
        row->Hide(transaction);
      } else {
        CancelRow(transaction, *row, now);
      }
    }
    return !old.empty();
  });
}

}  // namespace blizzard::store
