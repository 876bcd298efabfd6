#ifndef BLIZZARD_SERVICE_JOBS_GRADER_H_
#define BLIZZARD_SERVICE_JOBS_GRADER_H_

#include <absl/status/status.h>
#include <absl/time/time.h>

#include <stop_token>
#include <thread>

#include "service/jobs/held_job.h"
#include "service/judge/judge_case.h"
#include "service/judge/thread_pool.h"

namespace blizzard::service {

struct GraderOptions {
  // A submission fails if no worker for its language has been connected for this long. It is
  // graded when one comes.
  absl::Duration worker_timeout = absl::Hours(1);

  // Sees the results of each submission that is graded.
  ResultObserver on_recorded;
};

// The server's side of the queue of jobs. One thread judges the submissions whose runs are all
// stored, and passes the others to the workers. Another looks after those that no worker takes.
// They keep retrying if the database fails. Destroying this stops them.
class Grader {
 public:
  // The references must outlive it.
  Grader(store::JobQueue& jobs, RevisionCache& revisions, ThreadPool& pool, GraderOptions options);

 private:
  void GradeQueue(const std::stop_token& stop);
  absl::Status Advance(store::Job job);
  absl::Status Judge(const HeldJob& held, const HeldJob::RunSet& run_set);
  void WatchWorkers(const std::stop_token& stop);
  absl::Status FailUnserved();

  store::JobQueue& jobs_;
  RevisionCache& revisions_;
  ThreadPool& pool_;
  const GraderOptions options_;
  std::jthread judging_;
  std::jthread watching_;
};

}  // namespace blizzard::service

#endif  // BLIZZARD_SERVICE_JOBS_GRADER_H_
