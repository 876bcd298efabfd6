#ifndef BLIZZARD_SERVICE_API_EXPLAIN_H_
#define BLIZZARD_SERVICE_API_EXPLAIN_H_

#include <absl/status/statusor.h>

#include "blizzard/v1/judge_service.pb.h"
#include "service/api/parts.h"
#include "service/judge/thread_pool.h"
#include "service/rpc/call.h"

namespace blizzard::service {

// The handler of JudgeService.Explain.
absl::StatusOr<v1::ExplainResponse> Explain(ThreadPool& pool, const FileSources& files,
                                            const Call& call, const v1::ExplainRequest& request);

}  // namespace blizzard::service

#endif  // BLIZZARD_SERVICE_API_EXPLAIN_H_
