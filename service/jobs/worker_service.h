#ifndef BLIZZARD_SERVICE_JOBS_WORKER_SERVICE_H_
#define BLIZZARD_SERVICE_JOBS_WORKER_SERVICE_H_

#include "service/grading/grading_service.h"

namespace blizzard::service {

// blizzard.v1.WorkerService: the workers' side of the queue of jobs, as Grader is the servers'.
Service WorkerService(GradingParts parts, int max_calls);

}  // namespace blizzard::service

#endif  // BLIZZARD_SERVICE_JOBS_WORKER_SERVICE_H_
