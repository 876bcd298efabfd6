#ifndef BLIZZARD_SERVICE_STORE_BATCHES_STORED_CASES_H_
#define BLIZZARD_SERVICE_STORE_BATCHES_STORED_CASES_H_

#include <absl/status/statusor.h>

#include <cstdint>
#include <initializer_list>
#include <limits>
#include <string>
#include <string_view>
#include <vector>

#include "blizzard/v1/case.pb.h"
#include "proto/chunk.h"
#include "service/store/batches/batch_row.h"
#include "service/store/batches/store.h"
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

// The `chunks` table, which holds cases as they were submitted. A chunk's blob has, for each
// v1.Case, its length and then its bytes, packed as in packing.h. The CRC-32 of all that ends
// the blob. Both numbers have 32 bits, the lowest byte first. In a submission's batch, the texts
// are references to the `tests` table.

// Stores cases[skip...] as the chunk that starts at `first_index`, and returns its size.
int64_t InsertChunk(Transaction& transaction, BatchKey batch, int first_index, const Cases& cases,
                    int skip);

// From 1 to `most` cases, from `index` up to the end of the chunk that holds it.
// DATA_LOSS if none does, or if it is damaged.
absl::StatusOr<Cases> ReadChunkFrom(Transaction& transaction, BatchKey batch, int index,
                                    int most = std::numeric_limits<int>::max());

// Release 1.1.0 stored some cases' texts packed, in a field that the schema now reserves. This
// gives such a case its `text`, and leaves any other as it is.
void RestorePackedText(v1::Case& test);

// The `tests` table, which holds each text of an assignment's tests once, packed as in packing.h.
// Revisions and submissions' batches have a reference in place of the text: the first 32 hex digits
// of its Digest. The data of a case's two contents are such texts too.

// Replaces each case's text with a reference to it.
void ReferToTexts(Cases& cases);

// Stores those of the cases' texts that the assignment does not hold yet, and returns their size.
int64_t InsertTexts(Transaction& transaction, int64_t assignment, const Cases& cases);

// The reverse of ReferToTexts. A text that is missing or damaged fails the transaction.
void ResolveTexts(Transaction& transaction, int64_t assignment, Cases& cases);

}  // namespace blizzard::store

#endif  // BLIZZARD_SERVICE_STORE_BATCHES_STORED_CASES_H_
