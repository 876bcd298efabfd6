#ifndef BLIZZARD_SERVICE_STORE_GRADING_GRADING_STORE_H_
#define BLIZZARD_SERVICE_STORE_GRADING_GRADING_STORE_H_

#include <absl/status/status.h>
#include <absl/status/statusor.h>
#include <absl/time/time.h>

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "blizzard/v1/grading_service.pb.h"
#include "proto/hand_in.h"
#include "service/marks/standing.h"
#include "service/store/batches/store.h"

namespace blizzard::store {

// The store's own number for an assignment. Unlike an id, it is never used again.
using AssignmentKey = int64_t;

// How callers name an assignment. To any other owner, it does not exist.
struct AssignmentName {
  std::string owner;
  std::string id;
  AssignmentKey key = 0;  // If it is set, a later assignment with the same id is not meant.
  std::string person;     // Whom the history names for a change, if not the owner.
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
  std::optional<v1::Submission> row;  // These two are in a listing of one student's.
  std::string better_id;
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
  AssignmentName assignment;  // It has only the owner if the link is for a whole course.
  v1::LinkHolder holder;
};

struct RosterVersion {
  int64_t version = 0;  // 0 if there is no roster.
  marks::StoredRoster roster;
};

struct TrialView {
  marks::Trial trial;
  v1::Assignment assignment;
  bool lacks_worker;
};

// Assignments, submissions and marks. It shares the database and the guarantees of a Store:
// thread-safe, atomic and safe to repeat. Methods that take an AssignmentName give NOT_FOUND if
// there is no such assignment. What needs grading is left to the JobQueue.
class GradingStore {
 public:
  // `store` must outlive it. `worker_lease` is the JobQueue's.
  GradingStore(Store& store, absl::Duration worker_lease)
      : store_(store), worker_lease_(worker_lease) {}

  // This wakes on a change to one assignment.
  ChangeSignal::Subscription WatchAssignment(const AssignmentName& name);

  // This wakes when one submission stops waiting, or its assignment is deleted or loses a link.
  ChangeSignal::Subscription WatchSubmission(const AssignmentName& name, int number);

  // The same for a student's trial.
  ChangeSignal::Subscription WatchTrial(const AssignmentName& name, const std::string& student);

  // assignments.cc. `revision` has the tests that count, the settings, marking, checker,
  // labels, title and statement. It becomes a new revision if it differs from the current one.
  absl::StatusOr<v1::PutAssignmentResponse> Put(const AssignmentName& name,
                                                const v1::PutAssignmentRequest& revision,
                                                int tests_left_out);
  // What Put would change. Nothing if there is no such assignment yet.
  absl::StatusOr<std::vector<std::string>> Changes(const AssignmentName& name,
                                                   const v1::PutAssignmentRequest& revision);
  absl::StatusOr<v1::PutAssignmentRequest> LoadRevision(AssignmentKey key, int revision);
  absl::StatusOr<v1::Assignment> GetAssignment(const AssignmentName& name);
  absl::StatusOr<AssignmentPage> ListAssignments(const std::string& owner,
                                                 std::optional<AssignmentKey> before, int limit);

  // All of them, the oldest first.
  absl::StatusOr<std::vector<GradebookHead>> AssignmentsOf(const std::string& owner);

  // Hides it and its batches at once, and Store::Purge frees their space. Returns what it held.
  absl::StatusOr<std::optional<v1::Assignment>> Delete(const AssignmentName& name,
                                                       bool only_if_empty);

  // events.cc. As the RPCs of these names. The requests' own assignment ids are ignored.
  absl::StatusOr<v1::UpdateStudentResponse> UpdateStudent(const AssignmentName& name,
                                                          const v1::UpdateStudentRequest& request,
                                                          bool is_on_roster = false);
  absl::StatusOr<v1::Assignment> Rejudge(const AssignmentName& name,
                                         const v1::RejudgeRequest& request);
  absl::StatusOr<EventPage> ListEvents(const AssignmentName& name, int skip, int limit);

  // submissions.cc. As GradingService.CreateSubmission. The submission's own fields, such as the
  // student and the language, come from `hand_in`, and not from the request. So does create_time,
  // if that is when the request arrived.
  absl::StatusOr<v1::CreateSubmissionResponse> Create(const AssignmentName& name,
                                                      const v1::CreateSubmissionRequest& request,
                                                      const marks::HandIn& hand_in);
  absl::StatusOr<Files> LoadFiles(AssignmentKey key, int number);

  // free_space.cc. As GradingService.FreeSpace, in several transactions.
  absl::StatusOr<v1::FreeSpaceResponse> FreeSpace(const AssignmentName& name,
                                                  const v1::FreeSpaceRequest& request);

  // links.cc. A link is known only by the digest of its token. A name without an id stands for the
  // whole course. RemoveLinks returns how many each student had. With no students, it removes
  // everyone's and returns their total.
  absl::Status AddLinks(const AssignmentName& name,
                        const std::map<std::string, v1::LinkHolder>& by_digest);
  absl::StatusOr<std::vector<int>> RemoveLinks(const AssignmentName& name,
                                               const std::vector<std::string>& students);
  absl::StatusOr<std::optional<StoredLink>> FindLink(const std::string& digest);
  absl::StatusOr<std::vector<v1::LinkHolder>> LinkHolders(AssignmentKey key);
  absl::StatusOr<bool> HasLinks(const std::string& owner);

  // rosters.cc. PutRoster gives UNAVAILABLE unless it replaces the version `before`. GetRoster
  // leaves out a roster whose version is `known`.
  absl::Status PutRoster(const std::string& owner, const marks::StoredRoster& roster,
                         int64_t before);
  absl::StatusOr<RosterVersion> GetRoster(const std::string& owner, int64_t known = 0);

  // trials.cc. As the RPCs of these names.
  absl::Status CreateTrial(const AssignmentName& name, const marks::Trial& trial);
  absl::StatusOr<TrialView> GetTrial(const AssignmentName& name, const std::string& student);

  // disk_use.cc. A student's in one assignment, and an owner's.
  absl::StatusOr<v1::DiskUse> DiskUseOf(const AssignmentName& name, const std::string& student);
  absl::StatusOr<v1::DiskUse> DiskUseOf(const std::string& owner);

  // facts.cc. A name that is unknown gives a student who has done nothing.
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

 private:
  Store& store_;
  const absl::Duration worker_lease_;
};

}  // namespace blizzard::store

#endif  // BLIZZARD_SERVICE_STORE_GRADING_GRADING_STORE_H_
