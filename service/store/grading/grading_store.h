#ifndef BLIZZARD_SERVICE_STORE_GRADING_GRADING_STORE_H_
#define BLIZZARD_SERVICE_STORE_GRADING_GRADING_STORE_H_

#include <absl/base/thread_annotations.h>
#include <absl/status/status.h>
#include <absl/status/statusor.h>
#include <absl/time/time.h>

#include <array>
#include <cstdint>
#include <functional>
#include <map>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "blizzard/v1/grading_service.pb.h"
#include "proto/hand_in.h"
#include "service/marks/standing.h"
#include "service/store/batches/store.h"
#include "service/store/leases.h"

namespace blizzard::store {

// The store's own number for an assignment. Unlike an id, it is never used again.
using AssignmentKey = int64_t;

// How callers name an assignment. To any other owner, it does not exist.
struct AssignmentName {
  std::string owner;
  std::string id;
  AssignmentKey key = 0;  // If it is set, a later assignment with the same id is not meant.
};

struct AssignmentPage {
  std::vector<v1::Assignment> assignments;
  std::optional<AssignmentKey>
      next;  // What to pass as `before` for the next page, if there is one.
};

struct SubmissionPage {
  AssignmentKey key;
  v1::Assignment assignment;
  std::vector<v1::Submission> submissions;
  bool more = false;
  std::optional<v1::Submission> row;  // In a listing of one student's.
};

struct GradebookQuery {
  AssignmentKey key = 0;
  marks::Viewpoint viewpoint;
  std::string after_student;  // Empty to start with the first.
};

struct GradebookHead {
  AssignmentKey key;
  v1::Assignment assignment;
  int revision;  // The one that the gradebook shows. 0 at a time before the first.
};

// One student, as they stand now under the newest revision.
struct StudentView {
  AssignmentKey key;
  v1::Assignment assignment;
  marks::StudentFacts facts;
  marks::Standing standing;
};

struct EventPage {
  AssignmentKey key;
  std::vector<v1::Event> events;
  bool more = false;
};

struct StoredLink {
  AssignmentName assignment;
  v1::LinkHolder holder;
};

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
  int submission = 0;
  int64_t token = 0;
};

// A submission that waits to be graded, as whoever holds its lease sees it.
struct Job {
  JobLease lease;
  std::string owner;
  marks::HandIn hand_in;
  std::string required_language;  // What a worker must have among its languages to take it.
  int revision;                   // The assignment's, when the lease began.

  bool regrade;
  bool finds_board;     // As CreateSubmissionRequest.find_failing_board.
  std::string run_set;  // Where its present or last worker has stored runs, if it has.
  int failures;         // Leases that were lost, or that ended in a fault.
  std::string fault;    // What the last of those reported, if anything.
};

// What else is needed to grade a job.
struct JobContext {
  v1::CreateSubmissionRequest source;  // The files, or the review that came in their place.
  v1::StudentSettings choice;
  bool may_count;   // If not, a regrade would be for nothing.
  bool up_to_date;  // It has verdicts that still stand, so the job only seeks a failing board.

  // When the student was last rejudged, or 0, and the submission's last verdicts since then.
  int64_t rejudged;
  std::optional<marks::Grading> graded;
};

// One program's attempts, by the input's id.
using Runs = std::map<std::string, v1::Attempt>;

// All that is stored when a submission has been judged.
struct Judged {
  marks::Grading grading;  // The store adds the program, the revision and the time.
  Labels labels;           // These three are for its batch.
  Cases cases;
  Results results;
};

// What may mend a failure, besides the staff's asking again.
enum class RetryWith : uint8_t { kAnyWorker, kNewWorker, kNothing };

struct JobCounts {
  int64_t waiting = 0;  // Those that are running too.
  int64_t running = 0;
  absl::Duration age;  // Of the oldest.
  int64_t workers = 0;
};

// Assignments, submissions and their results, and the queue of jobs for workers. It shares the
// database and the guarantees of a Store: thread-safe, atomic and safe to repeat. Methods that take
// an AssignmentName give NOT_FOUND if there is no such assignment.
class GradingStore {
 public:
  // `store` must outlive it. A worker's lease lasts for `lease`.
  GradingStore(Store& store, absl::Duration lease);

  absl::Duration lease() const { return lease_; }

  // These wake on a change to one assignment, and on a new job for workers or for servers.
  ChangeSignal::Subscription WatchAssignment(const AssignmentName& name);
  ChangeSignal::Subscription WatchWorkersJobs();
  ChangeSignal::Subscription WatchServersJobs();

  // This wakes when one submission stops waiting, or its assignment is deleted or loses a link.
  ChangeSignal::Subscription WatchSubmission(const AssignmentName& name, int number);

  // assignments.cc. `revision` has the tests that count, each as text, and the settings, marking
  // and labels. It becomes a new revision if it differs from the current one.
  absl::StatusOr<v1::PutAssignmentResponse> Put(const AssignmentName& name,
                                                const v1::PutAssignmentRequest& revision,
                                                int tests_left_out);
  absl::StatusOr<v1::PutAssignmentRequest> LoadRevision(AssignmentKey key, int revision);
  absl::StatusOr<v1::Assignment> GetAssignment(const AssignmentName& name);
  absl::StatusOr<AssignmentPage> ListAssignments(const std::string& owner,
                                                 std::optional<AssignmentKey> before, int limit);

  // Hides it and its batches at once, and Store::Purge frees their space. Returns what it held.
  absl::StatusOr<std::optional<v1::Assignment>> Delete(const AssignmentName& name,
                                                       bool only_if_empty);

  // events.cc. As the RPCs of these names. The requests' own assignment ids are ignored.
  absl::StatusOr<v1::UpdateStudentResponse> UpdateStudent(const AssignmentName& name,
                                                          const v1::UpdateStudentRequest& request);
  absl::StatusOr<v1::Assignment> Rejudge(const AssignmentName& name,
                                         const v1::RejudgeRequest& request);
  absl::StatusOr<EventPage> ListEvents(const AssignmentName& name, int skip, int limit);

  // submissions.cc. As GradingService.CreateSubmission. The submission's own fields, such as the
  // student and the language, come from `known`, and not from the request. So does create_time, if
  // that is when the request arrived.
  absl::StatusOr<v1::CreateSubmissionResponse> Create(const AssignmentName& name,
                                                      const v1::CreateSubmissionRequest& request,
                                                      const marks::HandIn& known);
  absl::StatusOr<Files> LoadFiles(AssignmentKey key, int number);
  absl::StatusOr<JobContext> LoadContext(const JobLease& lease);

  // free_space.cc. As GradingService.FreeSpace, in several transactions.
  absl::StatusOr<v1::FreeSpaceResponse> FreeSpace(const AssignmentName& name,
                                                  const v1::FreeSpaceRequest& request);

  // links.cc. A link is known only by the digest of its token. RemoveLinks returns how many each
  // student had. With no students, it removes everyone's and returns their total.
  absl::Status AddLinks(const AssignmentName& name,
                        const std::map<std::string, v1::LinkHolder>& by_digest);
  absl::StatusOr<std::vector<int>> RemoveLinks(const AssignmentName& name,
                                               const std::vector<std::string>& students);
  absl::StatusOr<std::optional<StoredLink>> FindLink(const std::string& digest);

  // Whether any of the owner's assignments has a link.
  absl::StatusOr<bool> HasLinks(const std::string& owner);

  // disk_use.cc. A student's in one assignment, and an owner's.
  absl::StatusOr<v1::DiskUse> DiskUseOf(const AssignmentName& name, const std::string& student);
  absl::StatusOr<v1::DiskUse> DiskUseOf(const std::string& owner);

  // gradebook.cc. A name that is unknown gives a student who has done nothing.
  absl::StatusOr<StudentView> GetStudent(const AssignmentName& name, const std::string& student);

  // The student who made a submission. NOT_FOUND if there is no such submission.
  absl::StatusOr<StudentView> GetAuthorOf(const AssignmentName& name, int number);

  // Those with numbers below `before`, from the highest down. An empty `student` means any.
  absl::StatusOr<SubmissionPage> ListSubmissions(const AssignmentName& name,
                                                 const std::string& student, int before, int limit);

  // Without `at`, it is as it stands now.
  absl::StatusOr<GradebookHead> FindGradebook(const AssignmentName& name,
                                              std::optional<absl::Time> at);

  // Gives `visit` each student in the order of their names, for as long as it returns true.
  absl::Status ScanGradebook(
      const GradebookQuery& query,
      const std::function<bool(const std::string& student, const marks::Standing&)>& visit);

  // What a submission's results earn. If it has newer ones, it is as it stood with these.
  absl::StatusOr<marks::Mark> MarksOfBatch(const std::string& owner, const v1::Batch& batch);

  // The results whose end_time is later than `position`, in microseconds, from the earliest on.
  absl::StatusOr<SubmissionPage> ResultsAfter(const AssignmentName& name, int64_t position);

  // job_queue.cc. Both lease the job whose turn it is, if any is free.
  absl::StatusOr<std::optional<Job>> ClaimToJudge();
  absl::StatusOr<std::optional<Job>> ClaimToRun(const WorkerName& worker, const JobFilter& filter);

  // These are for a worker that serves `owner`, or everyone if that is empty. They give ABORTED,
  // and change nothing, unless the lease is still the job's.
  absl::StatusOr<Job> LeasedJob(const JobLease& lease, const std::string& owner);
  absl::Status Renew(const JobLease& lease, const std::string& owner);

  // As ReportAttemptsRequest.ends_turn. Returns whether the job has given way.
  absl::StatusOr<bool> EndTurn(const Job& job, const std::string& owner);

  // What is to become of a job when its lease ends.
  enum class Next : uint8_t { kJudge, kRun, kRunAfterFault };

  absl::Status Release(const Job& job, Next next, const std::string& fault = "");

  // runs.cc. This likewise gives ABORTED. A run is identified by its `program`, which stands for
  // the source, the commands and the limits, by its run set, and by its input. Adding runs also
  // makes theirs the job's run set.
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

  // job_queue.cc. Opens to all workers the jobs that were left to one that is gone.
  absl::Status ForgetLostWorkers(absl::Duration timeout);

  // Leases a job that no worker has been able to take for `timeout`, if there is one.
  absl::StatusOr<std::optional<Job>> ClaimUnserved(absl::Duration timeout);

  absl::StatusOr<JobCounts> CountJobs();

  // job_results.cc. All three end the job, and queue any other submission of the student that
  // could now count. They give ABORTED as above. If the assignment has changed since the lease
  // began, the first two queue the job again instead.
  absl::Status Complete(const Job& job, Judged judged);
  absl::Status Dismiss(const Job& job);  // With no new result.
  absl::Status Fail(const Job& job, const std::string& why, RetryWith retry);

 private:
  // How long a worker that has just called counts as connected.
  absl::Time AliveUntil() const;

  Store& store_;
  const absl::Duration lease_;
  Leases servers_turns_;
  Leases workers_turns_;
};

}  // namespace blizzard::store

#endif  // BLIZZARD_SERVICE_STORE_GRADING_GRADING_STORE_H_
