#ifndef BLIZZARD_SERVICE_GRADING_GRADING_SERVICE_H_
#define BLIZZARD_SERVICE_GRADING_GRADING_SERVICE_H_

#include <absl/status/statusor.h>

#include <functional>

#include "service/grading/revision.h"
#include "service/judge/thread_pool.h"
#include "service/problem/problem.h"
#include "service/rpc/call.h"

namespace blizzard::service {

// What the handlers of GradingService and WorkerService work on. All of it must outlive them.
struct GradingParts {
  store::Store& batches;
  store::GradingStore& store;
  RevisionCache& revisions;
  ThreadPool& pool;
  store::JobQueue& jobs;
};

// The handler of a unary method of either.
template <typename Request, typename Reply>
Handler Handle(GradingParts parts,
               absl::StatusOr<Reply> (*method)(const GradingParts&, Call&, const Request&)) {
  return Unary<Request, Reply>(std::bind_front(method, parts));
}

template <typename Request>
store::AssignmentName AssignmentOf(const Call& call, const Request& request) {
  return {call.owner(), request.assignment_id(), call.caller().assignment_key,
          call.caller().person};
}

// For a call that finds another assignment under the id than it began with.
inline absl::Status DeletedMeanwhile() {
  return absl::NotFoundError("the assignment has been deleted");
}

// The handlers that students' links, files and reports build on. If `kit` can open large contents,
// the caller need not have uploaded them.
absl::StatusOr<v1::PutAssignmentResponse> PutAssignment(const GradingParts& parts, Call& call,
                                                        const v1::PutAssignmentRequest& request,
                                                        const TestKit& kit = {});
absl::StatusOr<v1::CreateSubmissionResponse> CreateSubmission(
    const GradingParts& parts, Call& call, const v1::CreateSubmissionRequest& request);
absl::StatusOr<v1::GetSubmissionResponse> GetSubmission(const GradingParts& parts, Call& call,
                                                        const v1::GetSubmissionRequest& request);
// Pins `name` to the assignment that it finds. To a link, another student's submission is as one
// that does not exist.
absl::StatusOr<store::StudentView> ReadAuthorOf(const GradingParts& parts, const Call& call,
                                                store::AssignmentName& name, const std::string& id);

absl::StatusOr<v1::GetFeedbackResponse> GetFeedback(const GradingParts& parts, Call& call,
                                                    const v1::GetFeedbackRequest& request);
absl::StatusOr<v1::ListSubmissionsResponse> ListSubmissions(
    const GradingParts& parts, Call& call, const v1::ListSubmissionsRequest& request);

// service/api adds the methods that take files. Nothing is graded unless a Grader runs on the same
// store.
Service GradingService(GradingParts parts, int max_calls);

// marks_service.cc. Adds those of the methods about marks that name no student.

void AddMarks(Service& grading_service, GradingParts parts);

// The handlers that the roster and reports build on. The name of a student who `is_on_roster`
// cannot be misspelt.
absl::StatusOr<v1::UpdateStudentResponse> UpdateStudent(const GradingParts& parts, Call& call,
                                                        const v1::UpdateStudentRequest& asked,
                                                        bool is_on_roster);
absl::StatusOr<v1::GetStudentResponse> GetStudent(const GradingParts& parts, Call& call,
                                                  const v1::GetStudentRequest& request,
                                                  bool is_on_roster = false);
absl::StatusOr<v1::FreeSpaceResponse> FreeSpace(const GradingParts& parts, Call& call,
                                                const v1::FreeSpaceRequest& asked);
absl::StatusOr<v1::RejudgeResponse> Rejudge(const GradingParts& parts, Call& call,
                                            const v1::RejudgeRequest& asked);
absl::StatusOr<v1::GetBatchMarksResponse> GetBatchMarks(const GradingParts& parts, Call& call,
                                                        const v1::GetBatchMarksRequest& request);
absl::StatusOr<v1::GetGradebookResponse> GetGradebook(const GradingParts& parts, Call& call,
                                                      const v1::GetGradebookRequest& request);

// The student, with the site and the id of their row, or else of their last hand-in.
v1::LinkHolder WhoIs(const std::string& student, const marks::Standing& standing);

// blizzard.v1.WorkerService: the workers' side of the queue of jobs, as Grader is the servers'.
Service WorkerService(GradingParts parts, int max_calls);

}  // namespace blizzard::service

#endif  // BLIZZARD_SERVICE_GRADING_GRADING_SERVICE_H_
