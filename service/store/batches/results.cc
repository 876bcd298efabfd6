#include <absl/strings/str_cat.h>

#include <iterator>

#include "service/store/batches/batch_row.h"
#include "service/store/batches/stored_cases.h"

namespace blizzard::store {
namespace {

constexpr int kCasesPerSearch = 100'000;

v1::Verdict VerdictOfUnjudged(const v1::Batch& batch) {
  return batch.state() == v1::Batch::STATE_CANCELLED ? v1::VERDICT_CANCELLED : v1::VERDICT_PENDING;
}

v1::Verdict AsStored(v1::Verdict verdict) {
  return verdict == v1::VERDICT_CANCELLED ? v1::VERDICT_PENDING : verdict;
}

v1::CaseResult ToResult(Transaction& transaction, const BatchRow& batch, const CaseRow& row) {
  v1::CaseResult result;
  if (row.verdict != v1::VERDICT_PENDING) {
    if (!result.ParseFromString(row.result)) ReportDamagedCase(transaction, batch, row.index);
    return result;
  }
  result.set_index(row.index);
  result.set_name(row.name);
  result.set_verdict(VerdictOfUnjudged(batch.batch));
  return result;
}

int FirstWaiting(Transaction& transaction, const BatchRow& row) {
  const Rows waiting = transaction.Run(
      "SELECT first_index FROM queue WHERE batch = ?1 ORDER BY first_index LIMIT 1", {row.key});
  return waiting.empty() ? row.batch.case_count() : waiting[0].Int("first_index");
}

// No index finds a part of a name, so this reads every row before `end` until the page is full.
std::vector<CaseRow> SearchPage(Transaction& transaction, const Dialect& dialect,
                                const BatchRow& row, const ResultQuery& query, int end) {
  // As bits, so that one prepared statement serves any set of verdicts.
  int64_t verdict_bits = query.verdicts.empty() ? -1 : 0;
  for (const v1::Verdict verdict : query.verdicts) {
    if (row.count(verdict) > 0) verdict_bits |= int64_t{1} << AsStored(verdict);
  }
  return SelectCases(
      transaction, row,
      absl::StrCat("case_index >= ?2 AND case_index < ?3 AND ", std::string(dialect.name_contains),
                   " AND (CAST(?6 AS BIGINT) >> verdict) & 1 = 1 ORDER BY case_index LIMIT ?4"),
      {row.key, query.first_index, end, query.limit, Blob{query.name_contains}, verdict_bits});
}

// The first rows of the query that lie before `end`.
// Each search is a range in its own order, to pin its index as transaction.h explains.
std::vector<CaseRow> SelectPage(Transaction& transaction, const BatchRow& row,
                                const ResultQuery& query, int end) {
  std::vector<CaseRow> rows;
  if (query.verdicts.empty()) {
    rows = SelectCases(transaction, row,
                       "case_index >= ?2 AND case_index < ?3 ORDER BY case_index LIMIT ?4",
                       {row.key, query.first_index, end, query.limit});
    for (int i = 0; i < std::min(query.limit, end - query.first_index); ++i) {
      if (i < std::ssize(rows) && rows[i].index == query.first_index + i) continue;
      ReportDamagedCase(transaction, row, query.first_index + i);
      break;
    }
    return rows;
  }
  // One indexed range for each verdict. Asked for several at once, the database would sort
  // the whole batch for every page.
  for (const v1::Verdict verdict : query.verdicts) {
    if (row.count(verdict) == 0) continue;
    if (verdict == v1::VERDICT_PENDING && !query.include_pending) continue;
    std::vector<CaseRow> more =
        SelectCases(transaction, row,
                    "(verdict, case_index) >= (?5, ?2) AND verdict <= ?5 AND case_index < ?3 "
                    "ORDER BY verdict, case_index LIMIT ?4",
                    {row.key, query.first_index, end, query.limit, int64_t{AsStored(verdict)}});
    std::ranges::move(more, std::back_inserter(rows));
    std::ranges::sort(rows, {}, &CaseRow::index);
    if (std::ssize(rows) > query.limit) rows.resize(query.limit);
  }
  return rows;
}

}  // namespace

absl::StatusOr<v1::GetCaseResultResponse> Store::GetResult(
    const BatchName& name, const v1::GetCaseResultRequest& request) {
  return Read([&](Transaction& transaction) -> absl::StatusOr<v1::GetCaseResultResponse> {
    const std::optional<BatchRow> row = BatchRow::Find(transaction, name);
    if (!row) return NoSuchBatch(name);
    // BETWEEN pins the index, as transaction.h explains.
    const std::vector<CaseRow> found =
        request.has_index()
            ? SelectCases(transaction, *row, "case_index BETWEEN ?2 AND ?2 ORDER BY case_index",
                          {row->key, request.index()})
            : SelectCases(transaction, *row,
                          "name BETWEEN ?2 AND ?2 ORDER BY name, case_index LIMIT 1",
                          {row->key, Blob{request.name()}});
    if (found.empty() && request.has_index() && request.index() < row->batch.case_count()) {
      ReportDamagedCase(transaction, *row, request.index());
    }
    if (found.empty()) {
      return absl::NotFoundError(Mention(name) + " has no case " +
                                 (request.has_index() ? absl::StrCat("at index ", request.index())
                                                      : "named \"" + request.name() + '"'));
    }
    v1::GetCaseResultResponse reply;
    *reply.mutable_result() = ToResult(transaction, *row, found[0]);
    // A name that is too long for the index is there as an empty one.
    if (!request.name().empty() && reply.result().name() != request.name()) {
      ReportDamagedCase(transaction, *row, found[0].index);
    }
    if (request.include_input()) {
      ASSIGN_OR_RETURN(Cases cases,
                       ReadChunkFrom(transaction, row->key, found[0].index, /*most=*/1));
      *reply.mutable_input() = std::move(cases[0]);
    }
    return reply;
  });
}

absl::StatusOr<ResultPage> Store::ListResults(const BatchName& name, const ResultQuery& query) {
  return Read([&](Transaction& transaction) -> absl::StatusOr<ResultPage> {
    const std::optional<BatchRow> row = BatchRow::Find(transaction, name);
    if (query.key && (!row || row->key != *query.key)) {
      return absl::NotFoundError(Mention(name) + " has been deleted");
    }
    if (!row) return NoSuchBatch(name);
    const v1::Batch& batch = row->batch;
    const bool searches = !query.name_contains.empty();
    int end = query.include_pending ? batch.case_count() : FirstWaiting(transaction, *row);
    if (searches && end - query.first_index > kCasesPerSearch)
      end = query.first_index + kCasesPerSearch;
    const std::vector<CaseRow> rows =
        searches ? SearchPage(transaction, database_->dialect(), *row, query, end)
                 : SelectPage(transaction, *row, query, end);

    ResultPage page = {.key = row->key, .batch = batch};
    for (const CaseRow& each : rows) *page.results.Add() = ToResult(transaction, *row, each);
    page.next_index =
        std::ssize(rows) == query.limit ? rows.back().index + 1 : std::max(query.first_index, end);
    page.last =
        page.next_index >= batch.case_count() && (query.include_pending || batch.has_end_time());
    return page;
  });
}

absl::StatusOr<Cases> Store::ReadCases(const BatchName& name, int index) {
  return Read([&](Transaction& transaction) -> absl::StatusOr<Cases> {
    const std::optional<BatchRow> row = BatchRow::Find(transaction, name);
    if (!row || index >= row->batch.case_count()) return NoSuchBatch(name);
    return ReadChunkFrom(transaction, row->key, index);
  });
}

absl::StatusOr<bool> Store::AddChecksums() {
  static constexpr int64_t kRoom = kMaxCasesPerMessage * kRoomForResult;
  return Write([](Transaction& transaction) -> absl::StatusOr<bool> {
    const Rows next =
        transaction.SelectSkipLocked("SELECT batch, next_index FROM without_checksums LIMIT 1");
    if (next.empty() || transaction.Room().value_or(kRoom) < kRoom) {
      return false;
    }
    const BatchKey key = next[0].Int64("batch");
    const int64_t end = next[0].Int64("next_index") + kMaxCasesPerMessage;
    std::optional<BatchRow> row = BatchRow::FindEvenIfDamaged(transaction, key);
    if (row && row->damaged) row.reset();
    if (row) {
      UpdateCases(
          transaction, key,
          SelectCases(
              transaction, *row,
              "case_index >= ?2 AND case_index < ?3 AND checksum IS NULL ORDER BY case_index",
              {key, next[0].Int64("next_index"), end}));
      row->SaveRecord(transaction);
    }
    if (row && end < row->batch.case_count()) {
      transaction.Run("UPDATE without_checksums SET next_index = ?2 WHERE batch = ?1", {key, end});
    } else {
      transaction.Run("DELETE FROM without_checksums WHERE batch = ?1", {key});
    }
    return true;
  });
}

}  // namespace blizzard::store
