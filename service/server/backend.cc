#include "service/server/backend.h"

#include <utility>

#include "service/analysis/batch_diagnosis.h"
#include "service/api/judge_service.h"
#include "service/api/parts.h"
#include "service/batch/batch_service.h"
#include "service/files/file_service.h"
#include "service/grading/grading_service.h"

namespace blizzard::service {

Backend::Backend(std::unique_ptr<store::Store> store, ThreadPool& pool, absl::Duration worker_lease)
    : store_(std::move(store)),
      pool_(pool),
      grading_store_(*store_, worker_lease),
      jobs_(*store_, worker_lease),
      revisions_(grading_store_),
      rosters_(grading_store_) {}

std::vector<Service> Backend::Services(int max_calls, const ResultObserver& on_judged,
                                       const LinkOptions& links, bool reads_disk) {
  const GradingParts parts = {*store_, grading_store_, revisions_, pool_, jobs_};
  const FileSources files = {store_.get(), reads_disk};
  const CourseParts course = {parts, rosters_,
                              [files](const Call& call) { return files.For(call); }};
  const ApiParts api = {course, files, on_judged};
  const Service judge = JudgeService(pool_, max_calls, on_judged, api.files);
  Service batches = BatchService(*store_, max_calls);
  AddDiagnoseBatch(batches, *store_);
  AddBatchFiles(batches, api);
  AddBatchReports(batches, api);
  Service grading = GradingService(parts, max_calls);
  AddMarks(grading, parts);
  AddRoster(grading, course);
  AddStudentsByRoster(grading, course);
  AddLinks(grading, course, links);
  AddLinkMethods(grading, course);
  AddCourseFiles(grading, api);
  AddGradebookReports(grading, api);
  return {judge, batches, grading, WorkerService(parts, max_calls),
          FileService(*store_, max_calls)};
}

void Backend::StartWork(const BackgroundOptions& batches, const GraderOptions& submissions) {
  background_.emplace(*store_, pool_, batches);
  grader_.emplace(jobs_, revisions_, pool_, submissions);
}

void Backend::StopWork() {
  grader_.reset();
  background_.reset();
}

}  // namespace blizzard::service
