#ifndef BLIZZARD_SERVICE_STORE_GRADING_TEST_ROW_H_
#define BLIZZARD_SERVICE_STORE_GRADING_TEST_ROW_H_

#include <cstdint>

#include "proto/chunk.h"
#include "service/store/sql/transaction.h"

// The `tests` table, which holds each text of an assignment's tests once, packed as in packing.h.
// Revisions and submissions' batches have a reference in place of the text: the first 32 hex digits
// of its Digest.
namespace blizzard::store {

// Replaces each case's text with a reference to it.
void ReferToTexts(Cases& cases);

// Stores those of the cases' texts that the assignment does not hold yet, and returns their size.
int64_t InsertTexts(Transaction& transaction, int64_t assignment, const Cases& cases);

// The reverse of ReferToTexts. A text that is missing or damaged fails the transaction.
void ResolveTexts(Transaction& transaction, int64_t assignment, Cases& cases);

}  // namespace blizzard::store

#endif  // BLIZZARD_SERVICE_STORE_GRADING_TEST_ROW_H_
