// How the queue works. It holds one narrow row for each chunk that is not judged.
//
// A worker leases a free chunk, and judges it outside any
// transaction. To complete, it deletes the row, and writes results only if there was
// a row to delete. Results are deterministic, so when a lease has run out and two
// workers finish the same chunk, the first wins and the second changes nothing.
// Cancelling or deleting a batch removes its rows, which has the same effect.
//
// Owners take turns, chunk by chunk: each server goes round them in the order of their names.
// An owner's batches take turns likewise, and its free chunk with the lowest `turn` is next. A new
// chunk's turn is one past that of its batch's last waiting chunk or, if it has none, one past
// the owner's lowest. So a newcomer starts near the front.

#include <absl/strings/str_cat.h>

#include <algorithm>
#include <mutex>
#include <string>
#include <vector>

#include "proto/support/status_macros.h"
#include "service/store/batches/batch_row.h"
#include "service/store/batches/case_row.h"
#include "service/store/batches/chunk_row.h"
#include "service/store/batches/store.h"

namespace blizzard::store {

absl::StatusOr<std::optional<Lease>> Store::Claim(absl::Duration duration) {
  return Write([&](Transaction& transaction) -> absl::StatusOr<std::optional<Lease>> {
    const absl::Time now = clock_();
    std::unique_lock lock(turn_mutex_);
    const std::string last_owner = last_owner_;
    lock.unlock();
    const auto first_free = [&](const char* owners) {
      return transaction.SelectSkipLocked(
          absl::StrCat("SELECT batch, first_index, case_count, leases + 1 AS leases, owner, "
                       "(SELECT id FROM batches WHERE key = batch) AS id FROM queue WHERE ",
                       owners, " AND leased_until <= ?2 ORDER BY owner, turn, batch LIMIT 1"),
          {last_owner, absl::ToUnixMillis(now)});
    };
    Rows free = first_free("owner > ?1");
    if (free.empty()) free = first_free("owner <= ?1");
    if (free.empty()) return std::nullopt;
    const Row& row = free[0];
    lock.lock();
    last_owner_ = row.String("owner");
    lock.unlock();
    transaction.Run(
        "UPDATE queue SET leased_until = ?3, leases = ?4 WHERE batch = ?1 AND first_index = ?2",
        {row.Int64("batch"), row.Int64("first_index"), absl::ToUnixMillis(now + duration),
         row.Int64("leases")});
    return Lease{.batch = row.Int64("batch"),
                 .name = {row.String("owner"), row.Optional<std::string>("id").value_or("")},
                 .first_index = row.Int("first_index"),
                 .case_count = row.Int("case_count"),
                 .times_leased = row.Int("leases")};
  });
}

absl::StatusOr<QueueSize> Store::MeasureQueue() {
  return Read([&](Transaction& transaction) -> absl::StatusOr<QueueSize> {
    const Rows sums = transaction.Run(
        "SELECT COUNT(*) AS chunks, SUM(case_count) AS cases, MIN(queued) AS oldest FROM queue");
    if (sums.empty() || sums[0].Int64("chunks") == 0) return QueueSize();
    const absl::Duration age = clock_() - absl::FromUnixMillis(sums[0].Int64("oldest"));
    return QueueSize{sums[0].Int64("chunks"), sums[0].Int64("cases"),
                     std::max(age, absl::ZeroDuration())};
  });
}

absl::StatusOr<Cases> Store::LoadCases(const Lease& lease) {
  return Read([&](Transaction& transaction) -> absl::StatusOr<Cases> {
    if (!BatchRow::Find(transaction, lease.batch))
      return absl::NotFoundError("the batch is deleted");
    absl::StatusOr<Cases> cases = ReadChunkFrom(transaction, lease.batch, lease.first_index);
    if (!cases.ok() || cases->size() == lease.case_count) return cases;
    return Damaged("a chunk has lost cases");
  });
}

absl::StatusOr<bool> Store::Complete(const Lease& lease, const Results& results) {
  if (results.size() != lease.case_count) {
    return absl::InternalError("a chunk's results do not match its cases");
  }
  std::vector<CaseRow> rows;
  int index = lease.first_index;
  for (const v1::CaseResult& result : results) {
    rows.push_back(
        {.index = index++, .verdict = result.verdict(), .result = result.SerializeAsString()});
  }
  return Write([&](Transaction& transaction) -> absl::StatusOr<bool> {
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
    row->Save(transaction, clock_());
    return true;
  });
}

absl::StatusOr<bool> Store::Fail(const Lease& lease, const v1::Diagnostic& why) {
  // The names come from their own rows, since the chunk itself may be the trouble.
  Results results;
  RETURN_IF_ERROR(Read([&](Transaction& transaction) {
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
