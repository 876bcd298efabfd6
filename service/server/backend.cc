#include "service/server/backend.h"

#include <utility>

#include "service/analysis/explaining.h"
#include "service/batch/batch_service.h"
#include "service/export.h"
#include "service/files/file_service.h"
#include "service/grading/grading_service.h"
#include "service/grading/marks_service.h"
#include "service/jobs/worker_service.h"
#include "service/judge/judge_service.h"

namespace blizzard::service {

Backend::Backend(std::unique_ptr<store::Store> store, ThreadPool& pool, absl::Duration worker_lease)
    : store_(std::move(store)),
      pool_(pool),
      grading_store_(*store_, worker_lease),
      jobs_(*store_, worker_lease),
      revisions_(grading_store_) {}

std::vector<Service> Backend::Services(int max_calls, const ResultObserver& on_judged,
                                       const LinkOptions& links) {
  Service judge = JudgeService(pool_, max_calls, on_judged);
  AddExplain(judge, pool_);
  Service batches = BatchService(*store_, pool_, max_calls, on_judged);
  AddDiagnoseBatch(batches, *store_);
  const GradingParts parts = {*store_, grading_store_, revisions_, pool_, jobs_};
  Service grading = GradingService(parts, max_calls);
  AddMarks(grading, parts);
  AddLinks(grading, parts, links);
  AddExportGradebook(grading, parts);
  return {judge, batches, grading, WorkerService(parts, max_calls),
          FileService(*store_, max_calls)};
}

void Backend::StartWork(const WorkerOptions& batches, const GraderOptions& submissions) {
  workers_.emplace(*store_, pool_, batches);
  grader_.emplace(jobs_, revisions_, pool_, submissions);
}

void Backend::StopWork() {
  grader_.reset();
  workers_.reset();
}

}  // namespace blizzard::service
