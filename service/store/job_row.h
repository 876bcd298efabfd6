#ifndef BLIZZARD_SERVICE_STORE_JOB_ROW_H_
#define BLIZZARD_SERVICE_STORE_JOB_ROW_H_

#include <absl/status/status.h>
#include <absl/time/time.h>

#include <cstdint>
#include <optional>
#include <string>

#include "service/store/assignment_row.h"

// The `jobs` and `workers` tables. job_queue.cc explains how they work together.
namespace blizzard::store {

// Values of the column `queue`. The first two are also topics for ChangeSignal.
inline constexpr const char* kServersQueue = "servers";
inline constexpr const char* kWorkersQueue = "workers";
inline std::string OwnQueueOf(const std::string& worker) { return '@' + worker; }

// A subquery on a job: the workers that could take it, and have been connected since ?2.
inline constexpr const char* kSelectWorkers =
    "SELECT 1 FROM workers WHERE workers.owner IN (jobs.owner, '') AND alive_until > ?2 "
    "AND languages LIKE '%,' || jobs.language || ',%'";

// Queues a job for each student's latest submission that has none: as a regrade, or with
// `failed_only` for those whose grading has failed.
void QueueLatest(Transaction& transaction, AssignmentRow& row, bool failed_only, absl::Time now);

// Queues a job for one submission, behind the student's others. `version` is the N of its batch
// ID/STUDENT~N, or 0 for the student's next. RESOURCE_EXHAUSTED if they have too many waiting.
absl::Status QueueOne(Transaction& transaction, AssignmentRow& row, const std::string& student,
                      int number, int version, absl::Time now);

// Leaves a submission's runs to one worker. False if it has no job.
bool Reserve(Transaction& transaction, AssignmentKey key, int number, const std::string& worker,
             absl::Time now);

// Removes a submission's job if it meets `condition`, whose parameter is ?3. Returns its version.
std::optional<int> RemoveJob(Transaction& transaction, AssignmentRow& row, int number,
                             const char* condition, int64_t parameter, absl::Time now);

// Notes that a worker is connected. Call it before locking any job, as all other writers do.
void NoteWorker(Transaction& transaction, const WorkerName& worker, const std::string& languages,
                absl::Time alive_until);

absl::Status LeaseLost();

inline constexpr const char* kSelectJob =
    "SELECT assignment, submission, lease, owner, revision, failures, fault, worker, regrade, "
    "queued, language FROM jobs ";

// The row from kSelectJob, if the lease is still the job's.
absl::StatusOr<Row> LeasedRow(Transaction& transaction, const JobLease& lease,
                              const std::string& owner, bool lock);

}  // namespace blizzard::store

#endif  // BLIZZARD_SERVICE_STORE_JOB_ROW_H_
