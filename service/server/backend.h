#ifndef BLIZZARD_SERVICE_SERVER_BACKEND_H_
#define BLIZZARD_SERVICE_SERVER_BACKEND_H_

#include <absl/time/time.h>

#include <memory>
#include <optional>
#include <vector>

#include "service/batch/background.h"
#include "service/course/links.h"
#include "service/grading/revision.h"
#include "service/jobs/grader.h"
#include "service/judge/judge_case.h"
#include "service/judge/thread_pool.h"
#include "service/rpc/call.h"
#include "service/store/batches/store.h"
#include "service/store/grading/grading_store.h"
#include "service/store/jobs/job_queue.h"

namespace blizzard::service {

inline constexpr absl::Duration kUsualWorkerLease = absl::Seconds(10);

// The services on one store, and the threads that work through its queues. blizzard-server
// puts it behind a port, and the client behind a channel in its own process.
class Backend {
 public:
  // `pool` must outlive it.
  Backend(std::unique_ptr<store::Store> store, ThreadPool& pool,
          absl::Duration worker_lease = kUsualWorkerLease);

  // They must not outlive it. The first is JudgeService, and the others need the database.
  // `reads_disk` is as FileSources::disk.
  std::vector<Service> Services(int max_calls, const ResultObserver& on_judged = {},
                                const LinkOptions& links = {}, bool reads_disk = false);

  // Until this is called, nothing that is stored gets judged. StopWork waits for the threads.
  void StartWork(const BackgroundOptions& batches = {}, const GraderOptions& submissions = {});
  void StopWork();

  store::Store& store() { return *store_; }
  store::GradingStore& grading_store() { return grading_store_; }
  store::JobQueue& jobs() { return jobs_; }

 private:
  const std::unique_ptr<store::Store> store_;
  ThreadPool& pool_;
  store::GradingStore grading_store_;
  store::JobQueue jobs_;
  RevisionCache revisions_;
  RosterCache rosters_;
  std::optional<Background> background_;
  std::optional<Grader> grader_;
};

}  // namespace blizzard::service

#endif  // BLIZZARD_SERVICE_SERVER_BACKEND_H_
