#ifndef BLIZZARD_SERVICE_BATCH_BATCH_SERVICE_H_
#define BLIZZARD_SERVICE_BATCH_BATCH_SERVICE_H_

#include "service/judge/judge_case.h"
#include "service/rpc/call.h"
#include "service/store/batches/store.h"

namespace blizzard::service {

// blizzard.v1.BatchService on `store` and `pool`, which must outlive it. Cases that come without
// judge_now wait until Workers run on the same store.
Service BatchService(store::Store& store, ThreadPool& pool, int max_calls,
                     const ResultObserver& on_recorded = {});

// The handler of ListCaseResults, for a request that has been checked.
absl::StatusOr<v1::ListCaseResultsResponse> ListCaseResults(
    store::Store& store, Call& call, const v1::ListCaseResultsRequest& request);

// After a deletion, so that the caller's next upload can use the space. Workers purge what is left.
void PurgeForAMoment(store::Store& store);

}  // namespace blizzard::service

#endif  // BLIZZARD_SERVICE_BATCH_BATCH_SERVICE_H_
