#include "service/store/batches/batch_row.h"

#include <absl/strings/str_cat.h>

#include <limits>

#include "proto/conversions.h"
#include "proto/print/words.h"
#include "proto/times.h"
#include "service/base/log.h"
#include "service/store/disk_use.h"
#include "service/store/sql/checksum.h"
#include "service/store/uploads.h"

namespace blizzard::store {
namespace {

int64_t RecordChecksum(const BatchRow& row, const std::string& record) {
  return RowChecksum({row.key}, row.name.owner + row.name.id + record);
}

std::optional<BatchRow> FindWhere(Transaction& transaction, const char* condition,
                                  std::initializer_list<Value> parameters) {
  const Rows rows = transaction.SelectForUpdate(
      absl::StrCat(BatchRow::kSelect, " WHERE ", condition), parameters);
  return rows.empty() ? std::nullopt : std::optional(BatchRow::From(rows[0]));
}

void LogState(Transaction& transaction, const BatchRow& row, const std::string& state) {
  transaction.OnCommit([row, state] {
    service::Log(state == "failed" ? service::Level::kError : service::Level::kInfo, "batch",
                 {{"batch", row.name.id},
                  {"owner", row.name.owner},
                  {"state", state},
                  {"cases", row.batch.case_count()}});
  });
}

}  // namespace

BatchRow BatchRow::From(const Row& selected) {
  BatchRow row = {.key = selected.Int64("key"),
                  .name = {selected.String("owner"), selected.String("id")}};
  const std::string& record = selected.String("record");
  row.damaged =
      !ChecksumHolds(selected, RecordChecksum(row, record)) || !row.batch.ParseFromString(record);
  if (row.damaged) row.batch.Clear();
  row.saved_state = row.batch.state();
  return row;
}

std::optional<BatchRow> BatchRow::FindEvenIfDamaged(Transaction& transaction,
                                                    const BatchName& name) {
  return FindWhere(transaction, "owner = ?1 AND id = ?2", {name.owner, name.id});
}

std::optional<BatchRow> BatchRow::FindEvenIfDamaged(Transaction& transaction, BatchKey key) {
  return FindWhere(transaction, "key = ?1 AND id IS NOT NULL", {key});
}

std::optional<BatchRow> BatchRow::Find(Transaction& transaction, const BatchName& name) {
  std::optional<BatchRow> row = FindEvenIfDamaged(transaction, name);
  if (row) row->RequireIntact(transaction);
  return row;
}

std::optional<BatchRow> BatchRow::Insert(Transaction& transaction, const BatchName& name) {
  const Rows inserted = transaction.Run(
      "INSERT INTO batches (owner, id, state, updated, record, created) VALUES (?1, ?2, ?3, ?4, "
      "?5, ?6) "
      "ON CONFLICT DO NOTHING RETURNING key",
      {name.owner, name.id, int64_t{v1::Batch::STATE_OPEN}, absl::ToUnixMillis(transaction.now()),
       Blob(), absl::ToUnixMicros(transaction.now())});
  if (inserted.empty()) return Find(transaction, name);
  BatchRow row = {.key = inserted[0].Int64("key"), .name = name};
  row.batch.set_id(name.id);
  row.batch.set_state(v1::Batch::STATE_OPEN);
  *row.batch.mutable_create_time() = ToTimestamp(transaction.now());
  return row;
}

void BatchRow::RequireIntact(Transaction& transaction) const {
  if (damaged) transaction.ReportDamage(Mention(name));
}

int BatchRow::count(v1::Verdict verdict) const {
  const auto& counts = batch.verdict_counts();
  const auto found = std::ranges::find(counts, verdict, &v1::Batch::VerdictCount::verdict);
  return found == counts.end() ? 0 : found->count();
}

void BatchRow::AddToCount(v1::Verdict verdict, int change) {
  auto& counts = *batch.mutable_verdict_counts();
  auto found = std::ranges::find(counts, verdict, &v1::Batch::VerdictCount::verdict);
  if (found == counts.end()) {
    counts.Add()->set_verdict(verdict);
    found = counts.end() - 1;
  }
  found->set_count(found->count() + change);
  if (found->count() == 0) counts.erase(found);
  std::sort(counts.pointer_begin(), counts.pointer_end(),
            [](const auto* a, const auto* b) { return a->verdict() < b->verdict(); });
}

void BatchRow::CountResults(const Results& results, int skip) {
  std::map<v1::Verdict, int> counts;
  for (int i = skip; i < results.size(); ++i) {
    ++counts[results[i].verdict()];
    if (!results[i].warnings().empty()) batch.set_warned_count(batch.warned_count() + 1);
  }
  for (const auto& [verdict, added] : counts) AddToCount(verdict, added);
}

void BatchRow::Save(Transaction& transaction) {
  if (batch.state() == v1::Batch::STATE_RUNNING && count(v1::VERDICT_PENDING) == 0) {
    batch.set_state(count(v1::VERDICT_JUDGE_ERROR) > 0 ? v1::Batch::STATE_FAILED
                                                       : v1::Batch::STATE_COMPLETED);
  }
  *batch.mutable_update_time() = ToTimestamp(transaction.now());
  if (batch.state() != v1::Batch::STATE_OPEN && batch.state() != v1::Batch::STATE_RUNNING) {
    *batch.mutable_end_time() = ToTimestamp(transaction.now());
  }
  SaveRecord(transaction);
  if (saved_state == v1::Batch::STATE_UNSPECIFIED) IndexBatch(transaction, name.owner, key, batch);
  transaction.Announce(TopicOf(name));
  if (batch.state() != saved_state) LogState(transaction, *this, StateName(batch.state()));
}

void BatchRow::SaveRecord(Transaction& transaction) const {
  const std::string record = batch.SerializeAsString();
  // Retention goes by `updated`, and must leave a submission's batch for as long as its assignment.
  const int64_t updated = batch.assignment_id().empty()
                              ? absl::ToUnixMillis(ToTime(batch.update_time()))
                              : std::numeric_limits<int64_t>::max();
  transaction.Run(
      "UPDATE batches SET state = ?2, updated = ?3, waiting = ?4, record = ?5, checksum = ?6 "
      "WHERE key = ?1",
      {key, int64_t{batch.state()}, updated, count(v1::VERDICT_PENDING), Blob{record},
       RecordChecksum(*this, record)});
}

void BatchRow::MarkDeleted(Transaction& transaction) const {
  const Rows hidden = transaction.Run(
      "UPDATE batches SET id = NULL, state = 0, waiting = 0 WHERE key = ?1 RETURNING bytes", {key});
  const int64_t uploads = DeleteUploadsOfBatch(transaction, name.owner, name.id);
  if (!hidden.empty()) Refund(transaction, name.owner, hidden[0].Int64("bytes") + uploads);
  transaction.Announce(TopicOf(name));
  LogState(transaction, *this, "deleted");
}

bool HasLabels(const v1::Batch& batch,
               const google::protobuf::Map<std::string, std::string>& labels) {
  return std::ranges::all_of(labels, [&batch](const auto& label) {
    const auto stored = batch.labels().find(label.first);
    return stored != batch.labels().end() && stored->second == label.second;
  });
}

std::string TopicOf(const BatchName& name) { return name.owner + ' ' + name.id; }

std::string Mention(const BatchName& name) { return "batch \"" + name.id + '"'; }

absl::Status NoSuchBatch(const BatchName& name) {
  return absl::NotFoundError("there is no " + Mention(name));
}

}  // namespace blizzard::store
