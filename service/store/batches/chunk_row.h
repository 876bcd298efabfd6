#ifndef BLIZZARD_SERVICE_STORE_BATCHES_CHUNK_ROW_H_
#define BLIZZARD_SERVICE_STORE_BATCHES_CHUNK_ROW_H_

#include <absl/status/statusor.h>

#include <limits>

#include "service/store/batches/store.h"
#include "service/store/sql/transaction.h"

// The `chunks` table, which holds cases as they were submitted. A chunk's blob has, for each
// v1.Case, its length and then its bytes, packed as in packing.h. The CRC-32 of all that ends
// the blob. Both numbers have 32 bits, the lowest byte first. In a submission's batch, the texts
// are references: see test_row.h.
namespace blizzard::store {

// Stores cases[skip...] as the chunk that starts at `first_index`, and returns its size.
int64_t InsertChunk(Transaction& transaction, BatchKey batch, int first_index, const Cases& cases,
                    int skip);

// From 1 to `most` cases, from `index` up to the end of the chunk that holds it.
// DATA_LOSS if none does, or if it is damaged.
absl::StatusOr<Cases> ReadChunkFrom(Transaction& transaction, BatchKey batch, int index,
                                    int most = std::numeric_limits<int>::max());

}  // namespace blizzard::store

#endif  // BLIZZARD_SERVICE_STORE_BATCHES_CHUNK_ROW_H_
