#include <absl/strings/str_cat.h>

#include <algorithm>
#include <iterator>
#include <utility>

#include "service/base/status_macros.h"
#include "service/store/batch_row.h"
#include "service/store/chunk_row.h"
#include "service/store/store.h"

namespace blizzard::store {
namespace {

v1::Verdict VerdictOfUnjudged(const v1::Batch& batch) {
  return batch.state() == v1::Batch::STATE_CANCELLED ? v1::VERDICT_CANCELLED : v1::VERDICT_PENDING;
}

// Each search is a range, in an order that only its own index can give. With a plain "=",
// PostgreSQL takes a batch that is newer than its statistics for empty, and walks any index.
std::string SelectCases(const char* rest) {
  return absl::StrCat("SELECT case_index, name, verdict, result FROM cases WHERE batch = ?1 AND ",
                      rest);
}

// From a row of SelectCases.
v1::CaseResult ToResult(Transaction& transaction, const v1::Batch& batch, const Row& row) {
  v1::CaseResult result;
  if (row[2].number != v1::VERDICT_PENDING) {
    transaction.Parse(row[3], result);
    return result;
  }
  result.set_index(static_cast<int>(row[0].number));
  result.set_name(row[1].bytes);
  result.set_verdict(VerdictOfUnjudged(batch));
  return result;
}

int FirstWaiting(Transaction& transaction, const BatchRow& row) {
  const Rows waiting = transaction.Run(
      "SELECT first_index FROM queue WHERE batch = ?1 ORDER BY first_index LIMIT 1", {row.key});
  return waiting.empty() ? row.batch.case_count() : static_cast<int>(waiting[0][0].number);
}

// The first rows of the query that lie before `end`.
Rows SelectPage(Transaction& transaction, const BatchRow& row, const ResultQuery& query, int end) {
  if (query.verdicts.empty()) {
    return transaction.Run(
        SelectCases("case_index >= ?2 AND case_index < ?3 ORDER BY case_index LIMIT ?4"),
        {row.key, query.first_index, end, query.limit});
  }
  // One indexed range for each verdict. Asked for several at once, the database would sort
  // the whole batch for every page.
  Rows rows;
  for (const v1::Verdict verdict : query.verdicts) {
    if (row.count(verdict) == 0) continue;
    if (verdict == v1::VERDICT_PENDING && !query.include_pending) continue;
    const v1::Verdict stored = verdict == v1::VERDICT_CANCELLED ? v1::VERDICT_PENDING : verdict;
    Rows more = transaction.Run(
        SelectCases("(verdict, case_index) >= (?5, ?2) AND verdict <= ?5 AND case_index < ?3 "
                    "ORDER BY verdict, case_index LIMIT ?4"),
        {row.key, query.first_index, end, query.limit, int64_t{stored}});
    std::ranges::move(more, std::back_inserter(rows));
    std::ranges::sort(rows, {}, [](const Row& each) { return each[0].number; });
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
    const Rows found =
        request.has_index()
            ? transaction.Run(SelectCases("case_index BETWEEN ?2 AND ?2 ORDER BY case_index"),
                              {row->key, request.index()})
            : transaction.Run(
                  SelectCases("name BETWEEN ?2 AND ?2 ORDER BY name, case_index LIMIT 1"),
                  {row->key, Blob{request.name()}});
    if (found.empty()) {
      return absl::NotFoundError(Mention(name) + " has no case " +
                                 (request.has_index() ? absl::StrCat("at index ", request.index())
                                                      : "named \"" + request.name() + '"'));
    }
    v1::GetCaseResultResponse reply;
    *reply.mutable_result() = ToResult(transaction, row->batch, found[0]);
    if (request.include_input()) {
      ASSIGN_OR_RETURN(
          Cases cases,
          ReadChunkFrom(transaction, row->key, static_cast<int>(found[0][0].number), /*most=*/1));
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
    const int end = query.include_pending ? batch.case_count() : FirstWaiting(transaction, *row);
    const Rows rows = SelectPage(transaction, *row, query, end);

    ResultPage page = {.key = row->key, .batch = batch};
    for (const Row& each : rows) *page.results.Add() = ToResult(transaction, batch, each);
    page.next_index = std::ssize(rows) == query.limit ? static_cast<int>(rows.back()[0].number) + 1
                                                      : std::max(query.first_index, end);
    page.last =
        page.next_index >= batch.case_count() && (query.include_pending || batch.has_end_time());
    return page;
  });
}

}  // namespace blizzard::store
