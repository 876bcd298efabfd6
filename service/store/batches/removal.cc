#include <absl/strings/str_cat.h>

#include <limits>

#include "service/store/batches/batch_row.h"
#include "service/store/disk_use.h"
#include "service/store/grading/assignment_row.h"
#include "service/store/uploads.h"

namespace blizzard::store {
namespace {

// How much one transaction removes.
constexpr int kCasesPerPurge = 8 * kMaxCasesPerMessage;
constexpr int kBatchesPerExpiry = 100;

void Dequeue(Transaction& transaction, BatchKey key) {
  transaction.Run("DELETE FROM queue WHERE batch = ?1", {key});
}

void CancelRow(Transaction& transaction, BatchRow& row) {
  Dequeue(transaction, row.key);
  const int waiting = row.count(v1::VERDICT_PENDING);
  row.AddToCount(v1::VERDICT_PENDING, -waiting);
  row.AddToCount(v1::VERDICT_CANCELLED, waiting);
  row.batch.set_state(v1::Batch::STATE_CANCELLED);
  row.Save(transaction);
}

// Removes up to `cases` cases of a deleted batch, and a share of its chunks. False if there is
// none.
bool PurgeSome(Transaction& transaction, int cases) {
  const Rows deleted = transaction.SelectSkipLocked(
      "SELECT key, owner, record FROM batches WHERE state = 0 LIMIT 1");
  if (deleted.empty()) return false;
  const BatchKey key = deleted[0].Int64("key");
  const auto delete_first = [&](const char* table, const char* order, int count) {
    const std::string rows = absl::StrCat(" FROM ", table, " WHERE batch = ?1 ");
    const Rows next = transaction.Run(
        absl::StrCat("SELECT ", order, rows, "ORDER BY ", order, " LIMIT 1 OFFSET ?2"),
        {key, count});
    transaction.Run(
        absl::StrCat("DELETE", rows, "AND ", order, " < ?2"),
        {key, next.empty() ? std::numeric_limits<int64_t>::max() : next[0].Int64(order)});
    return next.empty();
  };
  const bool no_chunks =
      delete_first("chunks", "first_index", std::max(1, cases / kMaxCasesPerMessage));
  const bool no_cases = delete_first("cases", "case_index", cases);
  if (!no_chunks || !no_cases) return true;
  // A damaged record leaves its terms behind, where they lead to nothing.
  if (v1::Batch batch; batch.ParseFromString(deleted[0].String("record"))) {
    UnindexBatch(transaction, deleted[0].String("owner"), key, batch);
  }
  transaction.Run("DELETE FROM batches WHERE key = ?1", {key});
  return true;
}

}  // namespace

absl::StatusOr<v1::Batch> Store::Cancel(const BatchName& name) {
  return WriteUsingReserve([&](Transaction& transaction) -> absl::StatusOr<v1::Batch> {
    std::optional<BatchRow> row = BatchRow::Find(transaction, name);
    if (!row) return NoSuchBatch(name);
    if (!row->batch.has_end_time()) CancelRow(transaction, *row);
    return std::move(row->batch);
  });
}

absl::StatusOr<bool> Store::Delete(const BatchName& name) {
  return WriteUsingReserve([&](Transaction& transaction) -> absl::StatusOr<bool> {
    const std::optional<BatchRow> row = BatchRow::FindEvenIfDamaged(transaction, name);
    if (!row) {
      const int64_t uploads = DeleteUploadsOfBatch(transaction, name.owner, name.id);
      if (uploads > 0) Refund(transaction, name.owner, uploads);
      return uploads > 0;
    }
    Dequeue(transaction, row->key);
    row->MarkDeleted(transaction);
    return true;
  });
}

absl::StatusOr<bool> Store::Purge() {
  absl::StatusOr<bool> purged;
  // Deleting rows takes room in the log, so on a full disk it must be done in smaller steps.
  for (int cases = kCasesPerPurge; cases > 0; cases /= 16) {
    purged = WriteUsingReserve([&](Transaction& transaction) -> absl::StatusOr<bool> {
      return PurgeSome(transaction, cases) || PurgeAssignment(transaction, cases) ||
             PurgeUploads(transaction, std::max(1, cases / kMaxCasesPerMessage));
    });
    if (!absl::IsResourceExhausted(purged.status())) break;
  }
  if (!purged.ok()) return purged;
  if (!*purged) purged = database_->Shrink(may_shrink_.exchange(false));
  if (purged.value_or(true)) may_shrink_ = true;
  return purged;
}

absl::StatusOr<bool> Store::Expire(absl::Duration age) {
  return WriteUsingReserve([&](Transaction& transaction) -> absl::StatusOr<bool> {
    const absl::Time limit = transaction.now() - age;
    // Waiting cases are not idleness: the server may simply have been down.
    const Rows old = transaction.SelectSkipLocked(
        absl::StrCat(BatchRow::kSelect,
                     " WHERE state IN (?1, ?2, ?3, ?4) AND updated < ?5 "
                     "AND waiting = 0 LIMIT ?6"),
        {int64_t{v1::Batch::STATE_OPEN}, int64_t{v1::Batch::STATE_COMPLETED},
         int64_t{v1::Batch::STATE_CANCELLED}, int64_t{v1::Batch::STATE_FAILED},
         absl::ToUnixMillis(limit), kBatchesPerExpiry});
    for (const Row& each : old) {
      BatchRow row = BatchRow::From(each);
      if (row.damaged || row.batch.has_end_time()) {
        row.MarkDeleted(transaction);
      } else {
        CancelRow(transaction, row);
      }
    }
    return !old.empty() || ExpireAssignment(transaction, limit);
  });
}

}  // namespace blizzard::store
