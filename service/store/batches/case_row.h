#ifndef BLIZZARD_SERVICE_STORE_BATCHES_CASE_ROW_H_
#define BLIZZARD_SERVICE_STORE_BATCHES_CASE_ROW_H_

#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

#include "service/store/batches/batch_row.h"
#include "service/store/sql/transaction.h"

namespace blizzard::store {

// A row of the `cases` table.
struct CaseRow {
  int index;
  std::string name;  // A judged case's result holds it too, and is believed over this.
  v1::Verdict verdict = v1::VERDICT_PENDING;
  std::string result;  // A v1.CaseResult, unless the verdict is pending.
};

// The rows of `batch` that meet `condition`, whose first parameter must be the batch's key. One
// that has changed since it was stored fails the transaction.
std::vector<CaseRow> SelectCases(Transaction& transaction, const BatchRow& batch,
                                 std::string_view condition,
                                 std::initializer_list<Value> parameters);

void InsertCases(Transaction& transaction, BatchKey batch, const std::vector<CaseRow>& rows);

// The rows must exist. Their names stay as they are.
void UpdateCases(Transaction& transaction, BatchKey batch, const std::vector<CaseRow>& rows);

// Fails the transaction with DATA_LOSS.
void ReportDamagedCase(Transaction& transaction, const BatchRow& batch, int64_t index);

}  // namespace blizzard::store

#endif  // BLIZZARD_SERVICE_STORE_BATCHES_CASE_ROW_H_
