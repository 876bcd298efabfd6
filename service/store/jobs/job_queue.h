// How the queue of jobs works. A job is one row that says: grade this submission under the
// assignment's newest revision. It moves between queues until a result removes it.
//
// It starts in the servers' queue. A server leases it, and looks for the runs that it needs. If all
// are stored, the server judges them and records the result. Otherwise it passes the job to the
// workers' queue, or to the queue of the one worker that it was left to. A worker leases it, stores
// the missing runs, and passes it back. Runs are stored under what identifies them and not under
// the job, so none is wasted when a worker is lost or the assignment changes meanwhile.
//
// A new revision queues only each student's latest submission. When a job ends, the student's marks
// say whether an earlier one could count, and that is then queued in the same transaction.
//
// A job that fails leaves a row in `failed_jobs`. A worker that may do better queues it again.
//
// leases.h explains leases, and how owners take turns. A write takes effect only if the job still
// has the lease's token, so whoever has lost a lease changes nothing.
//
// Within an owner, the lowest `turn` is next, and among equals the one that has had it longest. A
// job's turn is the number of its student's jobs ahead of it, so nobody gains by handing in many. A
// regrade has turn 1, so that students who are waiting go first.
//
// Each slow run adds one to the turns of all its student's jobs. The job then gives up its lease if
// another owner's waits, or one with less than half its turn. So a quick program waits for one run
// of a slow one, and slow ones change places ever more rarely.

#ifndef BLIZZARD_SERVICE_STORE_JOBS_JOB_QUEUE_H_
#define BLIZZARD_SERVICE_STORE_JOBS_JOB_QUEUE_H_

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "service/store/grading/grading_store.h"
#include "service/store/jobs/hunts.h"
#include "service/store/jobs/trials.h"
#include "service/store/leases.h"

namespace blizzard::store {

// Who asks for work, or holds a lease.
struct WorkerName {
  std::string owner;  // Empty for one that serves every owner.
  std::string name;
};

// Which jobs a worker takes.
struct JobFilter {
  std::vector<std::string> languages;
  bool reserved_only = false;
  std::string assignment_id;  // Empty for any.
};

// The right to work on a submission for a while.
struct JobLease {
  AssignmentKey assignment = 0;
  int submission = 0;  // Or the number of a trial or a hunt.
  int64_t token = 0;

  int submission_number() const { return IsHunt(submission) ? kHuntJobs - submission : submission; }
};

// A submission that waits to be graded, as whoever holds its lease sees it.
struct Job {
  JobLease lease;
  std::string owner;
  marks::HandIn hand_in;
  std::string required_language;  // What a worker must have among its languages to take it.
  int revision;                   // The assignment's, when the lease began.

  bool regrade;
  bool wants_hunt;      // As CreateSubmissionRequest.find_failing_board.
  std::string run_set;  // Where its present or last worker has stored runs, if it has.
  int failures;         // Leases that were lost, or that ended in a fault.
  std::string fault;    // What the last of those reported, if anything.

  bool is_trial() const { return IsTrial(lease.submission); }
  bool is_hunt() const { return IsHunt(lease.submission); }
  bool is_out_of_tries() const { return failures >= kMaxFailedLeases; }
};

// What else is needed to grade a job.
struct JobContext {
  v1::CreateSubmissionRequest source;  // The files, or the review that came in their place.
  v1::StudentSettings choice;
  bool may_count;   // If not, a regrade would be for nothing.
  bool up_to_date;  // It has verdicts that still stand, so the job only asks for a hunt.

  // When the student was last rejudged, or 0, and the submission's last verdicts since then.
  int64_t rejudged;
  std::optional<marks::Grading> graded;

  std::optional<std::string> own_input;  // As CreateTrialRequest.input.
};

// One program's attempts, by the input's id.
using Runs = std::map<std::string, v1::Attempt>;

// All that is stored when a submission has been judged.
struct Judged {
  marks::Grading grading;  // The store adds the program, the revision and the time.
  Labels labels;           // These three are for its batch.
  Cases cases;
  Results results;
  std::string hunt_language;  // If it is set, a hunt follows.
};

enum class HuntState : uint8_t { kNone, kUnderWay, kLacksWorker, kFailed };

// Which workers get a failed job again. The staff can always queue it again themselves.
enum class RetryWith : uint8_t { kAnyWorker, kNewWorker, kNothing };

struct JobCounts {
  int64_t waiting = 0;  // Those that are running too.
  int64_t running = 0;
  absl::Duration age;  // Of the oldest.
  int64_t workers = 0;
};

// It has the guarantees of its Store: thread-safe, atomic and safe to repeat. A method that changes
// a job gives ABORTED, and changes nothing, unless the lease is still the job's. An `owner` is the
// one that the worker serves, or empty for all.
class JobQueue {
 public:
  // What is to become of a job when its lease ends.
  enum class Next : uint8_t { kJudge, kRun, kRunAfterFault };

  // `store` must outlive it. A worker's lease lasts for `lease`.
  JobQueue(Store& store, absl::Duration lease);

  absl::Duration lease() const { return lease_; }

  // These wake on a new job for servers or for workers.
  ChangeSignal::Subscription WatchServersJobs();
  ChangeSignal::Subscription WatchWorkersJobs();

  // job_queue.cc. Both lease the job whose turn it is, if any is free.
  absl::StatusOr<std::optional<Job>> ClaimToJudge();
  absl::StatusOr<std::optional<Job>> ClaimToRun(const WorkerName& worker, const JobFilter& filter);

  // Leases a job that no worker has been able to take for `timeout`, if there is one.
  absl::StatusOr<std::optional<Job>> ClaimUnserved(absl::Duration timeout);

  absl::StatusOr<Job> LeasedJob(const JobLease& lease, const std::string& owner);
  absl::StatusOr<std::vector<JobLease>> LeasesOf(const WorkerName& worker);
  absl::StatusOr<JobContext> LoadContext(const JobLease& lease);
  absl::Status Renew(const JobLease& lease, const std::string& owner);
  absl::Status Release(const Job& job, Next next, const std::string& fault = "");

  // As ReportAttemptsRequest.ends_turn. Returns whether the job has given way.
  absl::StatusOr<bool> EndTurn(const Job& job, const std::string& owner);

  // Opens to all workers the jobs that were left to one that is gone.
  absl::Status ForgetLostWorkers(absl::Duration timeout);

  absl::StatusOr<JobCounts> CountJobs();

  // job_results.cc. A run is identified by its `program`, which stands for the source, the commands
  // and the limits, by its run set, and by its input. Adding runs makes theirs the job's run set.
  absl::Status AddRuns(const JobLease& lease, const std::string& program,
                       const std::string& run_set, const Runs& runs);
  absl::StatusOr<Runs> LoadRuns(AssignmentKey key, const std::string& program,
                                const std::string& run_set);
  absl::StatusOr<std::vector<std::string>> ListRunSets(AssignmentKey key,
                                                       const std::string& program);

  // What a toolchain has built from the job's program. A build only saves time, so one that is
  // missing or damaged has no files, and one that the disk or a quota has no room for is not kept.
  absl::Status AddBuild(const Job& job, const std::string& toolchain, const Files& files);
  absl::StatusOr<Files> LoadBuild(const Job& job, const std::string& toolchain);

  // These end the job, and queue any other submission of the student that could now count. If the
  // assignment has changed since the lease began, the first two queue the job again instead.
  absl::Status Complete(const Job& job, Judged judged);
  absl::Status Dismiss(const Job& job, const std::string& hunt_language = "");  // With no result.
  absl::Status Fail(const Job& job, const std::string& why, RetryWith retry);
  absl::Status GiveUp(const Job& job);  // Fails one that is out of tries.

  // trials.cc. In place of Complete.
  absl::Status EndTrial(const Job& job, const v1::GetTrialResponse& result);

  // hunts.cc. The second does nothing if the submission has one. The third takes the size of what
  // the hunt has stored, or nothing if it has failed.
  absl::StatusOr<HuntState> StateOfHunt(AssignmentKey key, int submission);
  absl::Status AskForHunt(AssignmentKey key, const std::string& student, int submission,
                          const std::string& language);
  absl::Status EndHunt(const Job& job, std::optional<int64_t> stored_bytes);

 private:
  Store& store_;
  const absl::Duration lease_;
  Leases servers_turns_;
  Leases workers_turns_;
};

}  // namespace blizzard::store

#endif  // BLIZZARD_SERVICE_STORE_JOBS_JOB_QUEUE_H_
