#ifndef BLIZZARD_SERVICE_STORE_JOBS_JOB_ROW_H_
#define BLIZZARD_SERVICE_STORE_JOBS_JOB_ROW_H_

#include <absl/status/status.h>
#include <absl/time/time.h>

#include <cstdint>
#include <optional>
#include <string>

#include "service/store/grading/facts.h"
#include "service/store/jobs/job_queue.h"

// The `jobs` and `workers` tables. job_queue.h explains how they work together.
namespace blizzard::store {

// Values of the column `queue`. The first two are also topics for ChangeSignal.
inline constexpr const char* kServersQueue = "servers";
inline constexpr const char* kWorkersQueue = "workers";
inline std::string OwnQueueOf(const std::string& worker) { return '@' + worker; }

// A subquery on a job: the workers that could take it, and have been connected since `time`.
inline std::string SelectWorkers(const std::string& time) {
  return "SELECT 1 FROM workers WHERE workers.owner IN (jobs.owner, '') "
         "AND languages LIKE '%,' || jobs.language || ',%' AND alive_until > " +
         time;
}

// Queues a regrade of each student's latest submission that has no job. Their other candidates
// follow when that job ends.
void QueueLatest(Transaction& transaction, AssignmentRow& row);

struct JobOptions {
  bool regrade = false;
  bool wants_hunt = false;
  int version = 0;  // The N of its batch ID/STUDENT~N, or 0 for the student's next.
};

// Queues a job for one submission, behind the student's others, unless it has one.
void QueueOne(Transaction& transaction, AssignmentRow& row, const std::string& student, int number,
              const JobOptions& options);

// Queues each submission that the student's mark depends on, and whose grading is not up to date.
// With `retry_failed`, also those whose grading has failed.
void QueueCandidates(Transaction& transaction, AssignmentRow& row, const StudentRecord& record,
                     const JobOptions& options, bool retry_failed);

// Ends the leases on the jobs of a student, or with an empty name on all, and has a server look at
// each again. So a result that comes after an event has taken it into account.
void RestartJobs(Transaction& transaction, AssignmentKey key, const std::string& student);

// Moves a student's jobs to `own_queue`, which only the caller's own worker serves. Without a
// sandbox it moves only `own_number` and what came from a folder: the caller has not agreed to run
// other code on their machine.
void Reserve(Transaction& transaction, const AssignmentRow& row, const marks::StudentFacts& student,
             int own_number, const std::string& own_queue);

// Removes a submission's job if it meets `condition`, whose parameter is ?3.
struct RemovedJob {
  int version;
  std::string student;
  std::string workers_queue;
};
std::optional<RemovedJob> RemoveJob(Transaction& transaction, AssignmentRow& row, int number,
                                    const char* condition, int64_t parameter);

// Notes that a worker is connected, and returns since when it has been. Call it before locking any
// assignment or job, as all other writers do.
int64_t NoteWorker(Transaction& transaction, const WorkerName& worker, const std::string& languages,
                   absl::Duration lease);

// Until when a worker that calls `now` counts as connected.
int64_t AliveUntil(absl::Time now, absl::Duration lease);

absl::Status LeaseLost();

inline constexpr Leases::Table kJobs = {
    .name = "jobs",
    .group = "assignment",
    .number = "submission",
    .order = "turn, since, submission",
    .columns =
        "assignment, submission, owner, lease, failures, revision, fault, worker, regrade, "
        "finds_board, language, run_set"};

// The row with the columns of kJobs, if the lease is still the job's.
absl::StatusOr<Row> LeasedRow(Transaction& transaction, const JobLease& lease,
                              const std::string& owner, bool lock);

}  // namespace blizzard::store

#endif  // BLIZZARD_SERVICE_STORE_JOBS_JOB_ROW_H_
