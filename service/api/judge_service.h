#ifndef BLIZZARD_SERVICE_API_JUDGE_SERVICE_H_
#define BLIZZARD_SERVICE_API_JUDGE_SERVICE_H_

#include "service/api/parts.h"
#include "service/judge/judge_case.h"
#include "service/judge/thread_pool.h"
#include "service/rpc/call.h"

namespace blizzard::service {

// blizzard.v1.JudgeService on `pool`, which must outlive it. A call judges one chunk at a time, so
// `max_calls` bounds the work in flight.
Service JudgeService(ThreadPool& pool, int max_calls, const ResultObserver& on_judged = {},
                     FileSources files = {});

}  // namespace blizzard::service

#endif  // BLIZZARD_SERVICE_API_JUDGE_SERVICE_H_
