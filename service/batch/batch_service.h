#ifndef BLIZZARD_SERVICE_BATCH_BATCH_SERVICE_H_
#define BLIZZARD_SERVICE_BATCH_BATCH_SERVICE_H_

#include "service/rpc/call.h"
#include "service/store/store.h"

namespace blizzard::service {

// blizzard.v1.BatchService on `store`, which must outlive it. Nothing is judged
// unless Workers run on the same store.
Service BatchService(store::Store& store, int max_calls);

// The handler of that method, for a request that has been checked.
absl::StatusOr<v1::ListCaseResultsResponse> ListCaseResults(
    store::Store& store, Call& call, const v1::ListCaseResultsRequest& request);

// After a deletion, so that the caller's next upload can use the space. Workers purge what is left.
void PurgeForAMoment(store::Store& store);

}  // namespace blizzard::service

#endif  // BLIZZARD_SERVICE_BATCH_BATCH_SERVICE_H_
