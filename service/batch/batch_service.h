#ifndef BLIZZARD_SERVICE_BATCH_BATCH_SERVICE_H_
#define BLIZZARD_SERVICE_BATCH_BATCH_SERVICE_H_

#include <absl/status/statusor.h>

#include <span>

#include "blizzard/text.h"
#include "blizzard/v1/batch_service.pb.h"
#include "service/judge/judge_case.h"
#include "service/judge/thread_pool.h"
#include "service/rpc/call.h"
#include "service/store/batches/store.h"

namespace blizzard::service {

// blizzard.v1.BatchService on `store`, which must outlive it. service/api adds the methods that
// take files. Cases that come without judge_now wait until a Background runs on the same store.
Service BatchService(store::Store& store, int max_calls);

// The handler of SubmitCases for a request without files. `parsed` is as in JudgeCases.
absl::StatusOr<v1::SubmitCasesResponse> SubmitCases(store::Store& store, ThreadPool& pool,
                                                    const ResultObserver& on_recorded, Call& call,
                                                    const v1::SubmitCasesRequest& request,
                                                    std::span<const Checked<ParsedCase>> parsed);

// After a deletion, so that the caller's next upload can use the space. Background purges what is
// left.
void PurgeForAMoment(store::Store& store);

}  // namespace blizzard::service

#endif  // BLIZZARD_SERVICE_BATCH_BATCH_SERVICE_H_
