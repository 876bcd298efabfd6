#ifndef BLIZZARD_SERVICE_ANALYSIS_EXPLAINING_H_
#define BLIZZARD_SERVICE_ANALYSIS_EXPLAINING_H_

#include "service/judge/thread_pool.h"
#include "service/rpc/call.h"
#include "service/store/batches/store.h"

// The methods of JudgeService and BatchService that need the known mistakes. They are added from
// here so that no code which gives or stores a verdict depends on those.
namespace blizzard::service {

// Adds JudgeService.Explain. `pool` must outlive the service.
void AddExplain(Service& judge_service, ThreadPool& pool);

// Adds BatchService.DiagnoseBatch. `store` must outlive the service.
void AddDiagnoseBatch(Service& batch_service, store::Store& store);

}  // namespace blizzard::service

#endif  // BLIZZARD_SERVICE_ANALYSIS_EXPLAINING_H_
