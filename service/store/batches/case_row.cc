#include "service/store/batches/case_row.h"

#include <absl/strings/str_cat.h>

#include <utility>

#include "service/store/sql/checksum.h"

namespace blizzard::store {
namespace {

int64_t CaseChecksum(BatchKey batch, const CaseRow& row) {
  return RowChecksum({batch, row.index, row.verdict},
                     row.verdict == v1::VERDICT_PENDING ? row.name : row.result);
}

void WriteCases(Transaction& transaction, BatchKey batch, const std::vector<CaseRow>& rows,
                std::string_view on_conflict) {
  std::vector<Value> values;
  for (const CaseRow& row : rows) {
    values.insert(values.end(), {batch, row.index, Blob{row.name}, int64_t{row.verdict},
                                 Blob{row.result}, CaseChecksum(batch, row)});
  }
  transaction.InsertRows("INSERT INTO cases (batch, case_index, name, verdict, result, checksum)",
                         6, values, on_conflict);
}

}  // namespace

std::vector<CaseRow> SelectCases(Transaction& transaction, const BatchRow& batch,
                                 std::string_view condition,
                                 std::initializer_list<Value> parameters) {
  std::string sql = "SELECT case_index, name, verdict, result, checksum FROM cases ";
  std::vector<CaseRow> rows;
  for (const Row& row :
       transaction.Run(sql.append("WHERE batch = ?1 AND ").append(condition), parameters)) {
    rows.push_back({.index = row.Int("case_index"),
                    .name = row.String("name"),
                    .verdict = static_cast<v1::Verdict>(row.Int("verdict")),
                    .result = row.Optional<std::string>("result").value_or("")});
    if (!ChecksumHolds(row, CaseChecksum(batch.key, rows.back())))
      ReportDamagedCase(transaction, batch, rows.back().index);
  }
  return rows;
}

void InsertCases(Transaction& transaction, BatchKey batch, const std::vector<CaseRow>& rows) {
  WriteCases(transaction, batch, rows, "");
}

void UpdateCases(Transaction& transaction, BatchKey batch, const std::vector<CaseRow>& rows) {
  // This is the one form of update that takes many rows and needs no plan.
  WriteCases(
      transaction, batch, rows,
      "ON CONFLICT (batch, case_index) DO UPDATE "
      "SET verdict = excluded.verdict, result = excluded.result, checksum = excluded.checksum");
}

void ReportDamagedCase(Transaction& transaction, const BatchRow& batch, int64_t index) {
  transaction.ReportDamage(absl::StrCat("the result at index ", index, " of ", Mention(batch.name),
                                        " has changed since it was stored"));
}

}  // namespace blizzard::store
