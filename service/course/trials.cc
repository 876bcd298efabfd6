// Trying a program without handing it in.

#include <algorithm>
#include <utility>

#include "proto/limits.h"
#include "proto/times.h"
#include "service/analysis/trace.h"
#include "service/batch/request_checks.h"
#include "service/batch/waiting.h"
#include "service/course/course_parts.h"
#include "service/course/hand_in.h"
#include "service/grading/feedback.h"
#include "service/judge/judge_case.h"
#include "service/judge/wording.h"

namespace blizzard::service {
namespace {

absl::Status CheckHasInput(const v1::CreateTrialRequest& request, const Revision& revision) {
  if (!request.has_input()) {
    return Require(
        std::ranges::any_of(revision.tests, [](auto& test) { return test.source().sample(); }),
        "no test is visible, so give an input of your own");
  }
  RETURN_IF_ERROR(Require(request.input().size() <= kMaxTrialInputBytes, "the input is over ",
                          kMaxTrialInputBytes >> 10, " KiB"));
  const v1::CaseResult result = JudgeCase(OwnTest(request.input(), revision.rules), 0);
  return Require(HasValidInput(result), "the input is not valid: ", WhyFailed(result));
}

}  // namespace

absl::StatusOr<v1::CreateTrialResponse> CreateTrial(const CourseParts& parts, Call& call,
                                                    const v1::CreateTrialRequest& request) {
  const store::AssignmentName name = AssignmentOf(call, request);
  RETURN_IF_ERROR(CheckStillInCourse(parts, call.caller()));
  ASSIGN_OR_RETURN(const store::StudentView view,
                   parts.store.GetStudent(name, call.caller().student));
  if (view.standing.decisions.withdraw())
    return absl::FailedPreconditionError("the student is withdrawn from this assignment");
  ASSIGN_OR_RETURN(const auto revision, parts.revisions.Get(view.key, view.assignment.revision()));
  RETURN_IF_ERROR(CheckHasInput(request, *revision));

  marks::Trial trial;
  trial.set_assignment_id(name.id);
  trial.set_student(call.caller().student);
  if (request.has_input()) trial.mutable_request()->set_input(request.input());
  ASSIGN_OR_RETURN(*trial.mutable_request()->mutable_files(),
                   ProgramFiles(request.files(), revision->languages));
  RETURN_IF_ERROR(parts.store.CreateTrial(name, trial));
  return v1::CreateTrialResponse();
}

absl::StatusOr<v1::GetTrialResponse> GetTrial(const CourseParts& parts, Call& call,
                                              const v1::GetTrialRequest& request) {
  RETURN_IF_ERROR(CheckWait(request.wait()));
  const store::AssignmentName name = AssignmentOf(call, request);
  ASSIGN_OR_RETURN(
      const store::TrialView view,
      ReadUntil(
          parts.store.WatchTrial(name, call.caller().student), call, ToDuration(request.wait()),
          [&] { return parts.store.GetTrial(name, call.caller().student); },
          [](const store::TrialView& now) { return now.trial.has_result(); }));
  v1::GetTrialResponse reply;
  // A test that it shows may have been hidden since.
  if (!view.trial.has_result() || view.trial.revision() != view.assignment.revision()) {
    reply.set_state(view.trial.has_result() ? v1::GetTrialResponse::STATE_FAILED
                                            : v1::GetTrialResponse::STATE_WAITING);
    reply.set_lacks_worker(view.lacks_worker);
    return reply;
  }
  reply = view.trial.result();
  if (!view.trial.request().has_input() || reply.runs().empty() ||
      !reply.runs(0).result().has_score())
    return reply;
  v1::Case own = OwnTest(reply.runs(0).input(), view.assignment.rules());
  own.mutable_attempt();
  ASSIGN_OR_RETURN(*reply.mutable_replay(),
                   Trace(TraceRequest(std::move(own), {}), reply.runs(0).result()));
  return reply;
}

}  // namespace blizzard::service
