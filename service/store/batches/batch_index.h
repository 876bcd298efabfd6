#ifndef BLIZZARD_SERVICE_STORE_BATCHES_BATCH_INDEX_H_
#define BLIZZARD_SERVICE_STORE_BATCHES_BATCH_INDEX_H_

#include <string>

#include "service/store/batches/store.h"
#include "service/store/sql/transaction.h"

// The `batch_terms` table, through which ListBatches finds batches. batch_index.cc explains it.
namespace blizzard::store {

// Both take a batch with its id, labels and time of creation.
void IndexBatch(Transaction& transaction, const std::string& owner, BatchKey key,
                const v1::Batch& batch);
void UnindexBatch(Transaction& transaction, const std::string& owner, BatchKey key,
                  const v1::Batch& batch);

}  // namespace blizzard::store

#endif  // BLIZZARD_SERVICE_STORE_BATCHES_BATCH_INDEX_H_
