// The table `queue` has one narrow row for each chunk that is not judged.
//
// A worker leases a free chunk, and judges it outside any transaction. To complete, it deletes the
// row, and writes results only if there was a row to delete. Results are deterministic, so it need
// not still hold the lease: of two workers who finish the same chunk, the first wins. Cancelling or
// deleting a batch removes its rows, and so discards results that come later.
//
// An owner's batches take turns: its free chunk with the lowest `turn` is next. A new chunk's turn
// is one past that of its batch's last waiting chunk or, if it has none, one past the owner's
// lowest. So a newcomer starts near the front.

#include "service/store/batches/chunk_queue.h"

#include "service/store/batches/batch_row.h"
#include "service/store/batches/stored_cases.h"

namespace blizzard::store {

ChunkQueue::ChunkQueue(Store& store)
    : store_(store),
      leases_({.name = "queue",
               .group = "batch",
               .number = "first_index",
               .order = "turn, batch",
               .columns = "batch, first_index, owner, lease, failures, case_count, "
                          "COALESCE((SELECT id FROM batches WHERE key = batch), '') AS id"}) {}

ChangeSignal::Subscription ChunkQueue::Watch() { return store_.Watch(kQueueTopic); }

absl::StatusOr<std::optional<LeasedChunk>> ChunkQueue::Claim(absl::Duration duration) {
  return store_.Write([&](Transaction& transaction) -> absl::StatusOr<std::optional<LeasedChunk>> {
    const auto claimed = leases_.Claim(transaction, duration);
    if (!claimed) return std::nullopt;
    const Row& row = claimed->row;
    return LeasedChunk{.batch = row.Int64("batch"),
                       .name = {row.String("owner"), row.String("id")},
                       .first_index = row.Int("first_index"),
                       .case_count = row.Int("case_count"),
                       .times_leased = claimed->failures + 1};
  });
}

absl::StatusOr<QueueSize> ChunkQueue::Measure() {
  return store_.Read([&](Transaction& transaction) -> absl::StatusOr<QueueSize> {
    const Rows sums = transaction.Run(
        "SELECT COUNT(*) AS chunks, SUM(case_count) AS cases, MIN(queued) AS oldest FROM queue");
    if (sums.empty() || sums[0].Int64("chunks") == 0) return QueueSize();
    const absl::Duration age = transaction.now() - absl::FromUnixMillis(sums[0].Int64("oldest"));
    return QueueSize{sums[0].Int64("chunks"), sums[0].Int64("cases"),
                     std::max(age, absl::ZeroDuration())};
  });
}

absl::StatusOr<Cases> ChunkQueue::LoadCases(const LeasedChunk& lease) {
  return store_.Read([&](Transaction& transaction) -> absl::StatusOr<Cases> {
    const std::optional<BatchRow> row = BatchRow::FindEvenIfDamaged(transaction, lease.batch);
    if (!row) return absl::NotFoundError("the batch is deleted");
    row->RequireIntact(transaction);
    absl::StatusOr<Cases> cases = ReadChunkFrom(transaction, lease.batch, lease.first_index);
    if (!cases.ok() || cases->size() == lease.case_count) return cases;
    return Damaged("a chunk has lost cases");
  });
}

absl::StatusOr<bool> ChunkQueue::Complete(const LeasedChunk& lease, const Results& results) {
  if (results.size() != lease.case_count) {
    return absl::InternalError("a chunk's results do not match its cases");
  }
  std::vector<CaseRow> rows;
  int index = lease.first_index;
  for (const v1::CaseResult& result : results) {
    rows.push_back(
        {.index = index++, .verdict = result.verdict(), .result = result.SerializeAsString()});
  }
  return store_.Write([&](Transaction& transaction) -> absl::StatusOr<bool> {
    std::optional<BatchRow> row = BatchRow::FindEvenIfDamaged(transaction, lease.batch);
    if (row && row->damaged) {
      // It can only be deleted now, and must not hold up the queue until then.
      transaction.Run("DELETE FROM queue WHERE batch = ?1", {lease.batch});
      transaction.Run("UPDATE batches SET waiting = 0 WHERE key = ?1", {lease.batch});
      return false;
    }
    const Rows dequeued =
        transaction.Run("DELETE FROM queue WHERE batch = ?1 AND first_index = ?2 RETURNING 1",
                        {lease.batch, lease.first_index});
    if (!row || dequeued.empty()) return false;

    UpdateCases(transaction, lease.batch, rows);
    row->AddToCount(v1::VERDICT_PENDING, -results.size());
    row->CountResults(results);
    row->Save(transaction);
    return true;
  });
}

absl::StatusOr<bool> ChunkQueue::Fail(const LeasedChunk& lease, const v1::Diagnostic& why) {
  // The names come from their own rows, since the chunk itself may be the trouble.
  Results results;
  RETURN_IF_ERROR(store_.Read([&](Transaction& transaction) {
    const Rows names = transaction.Run(
        "SELECT name FROM cases WHERE batch = ?1 AND case_index >= ?2 ORDER BY case_index LIMIT ?3",
        {lease.batch, lease.first_index, lease.case_count});
    for (int i = 0; i < lease.case_count; ++i) {
      v1::CaseResult& result = *results.Add();
      result.set_index(lease.first_index + i);
      if (i < std::ssize(names)) result.set_name(names[i].String("name"));
      result.set_verdict(v1::VERDICT_JUDGE_ERROR);
      *result.mutable_error() = why;
    }
    return absl::OkStatus();
  }));
  return Complete(lease, results);
}

}  // namespace blizzard::store
