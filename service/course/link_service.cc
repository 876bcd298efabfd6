// All that a student's link may do.

#include <algorithm>
#include <string>
#include <utility>

#include "proto/limits.h"
#include "proto/times.h"
#include "service/base/digest.h"
#include "service/batch/request_checks.h"
#include "service/course/course_parts.h"
#include "service/course/hand_in.h"
#include "service/files/composed_name.h"
#include "service/grading/feedback.h"
#include "service/program/language_guess.h"
#include "service/program/sources.h"

namespace blizzard::service {
namespace {

// A link's call, as that of a link to one assignment that has opened.
class LinkCall final : public Call {
 public:
  LinkCall(Call& call, Caller link) : call_(call), link_(std::move(link)) {}

  const Caller& caller() const override { return link_; }

  absl::StatusOr<bool> Read(google::protobuf::Message& request) override {
    return call_.Read(request);
  }
  absl::Status Write(const google::protobuf::Message& reply) override { return call_.Write(reply); }
  void WriteLast(const google::protobuf::Message& reply) override { call_.WriteLast(reply); }
  absl::Status StartWaiting() override { return call_.StartWaiting(); }
  absl::Status CheckStillAllowed() const override { return call_.CheckStillAllowed(); }
  absl::Time arrived() const override { return call_.arrived(); }
  bool cancelled() const override { return call_.cancelled(); }
  bool draining() const override { return call_.draining(); }

 private:
  Call& call_;
  const Caller link_;
};

// The caller, with the assignment that it asks for and its row there. An assignment that has not
// opened is as one that does not exist.
absl::StatusOr<Caller> Narrowed(const CourseParts& parts, const Call& call,
                                const std::string& assignment_id, const std::string& student) {
  Caller link = call.caller();
  if (link.role != Role::kStudent)
    return absl::FailedPreconditionError("the token is not a student's link");
  if (link.assignment_id.empty()) {
    RETURN_IF_ERROR(CheckAssignmentId(assignment_id));
    ASSIGN_OR_RETURN(const auto roster, parts.rosters.Get(link.owner));
    link.student = StudentOfLink(link, roster->people, assignment_id);
    link.assignment_id = assignment_id;
  }
  const std::string named = ComposedName(student);
  if ((!assignment_id.empty() && assignment_id != link.assignment_id) ||
      (!named.empty() && named != link.student && named != call.caller().student))
    return absl::PermissionDeniedError("a link is only for its own student and assignment");

  const absl::StatusOr<store::GradebookHead> head = parts.store.FindGradebook(
      {link.owner, link.assignment_id, link.assignment_key}, std::nullopt);
  if (head.ok() ? !HasOpened(head->assignment, call) : absl::IsNotFound(head.status()))
    return absl::NotFoundError("there is no such assignment, or it has not opened yet");
  RETURN_IF_ERROR(head.status());
  link.assignment_key = head->key;
  return link;
}

// Calls `method` with the link's own assignment and student in the request.
template <typename Request, typename Reply, typename Parts>
absl::StatusOr<Reply> WithinLink(absl::StatusOr<Reply> (*method)(const Parts&, Call&,
                                                                 const Request&),
                                 const CourseParts& parts, Call& call, Request request) {
  std::string student;
  if constexpr (requires { request.student(); }) student = request.student();
  ASSIGN_OR_RETURN(const Caller link, Narrowed(parts, call, request.assignment_id(), student));
  request.set_assignment_id(link.assignment_id);
  if constexpr (requires { request.student(); }) request.set_student(link.student);
  LinkCall narrowed(call, link);
  return method(parts, narrowed, request);
}

template <typename Request, typename Reply, typename Parts>
Handler ForLink(const CourseParts& parts,
                absl::StatusOr<Reply> (*method)(const Parts&, Call&, const Request&)) {
  return Unary<Request, Reply>(std::bind_front(WithinLink<Request, Reply, Parts>, method, parts));
}

absl::StatusOr<v1::GetLinkResponse> GetLinkToAssignment(const CourseParts& parts, Call& call,
                                                        const v1::GetLinkRequest& request) {
  const Caller& link = call.caller();
  ASSIGN_OR_RETURN(const store::StudentView view,
                   parts.store.GetStudent(AssignmentOf(call, request), link.student));
  const v1::Assignment& assignment = view.assignment;
  const v1::Marking marking = marks::WithExtension(assignment.marking(), view.standing.decisions);
  v1::GetLinkResponse reply;
  reply.set_assignment_id(link.assignment_id);
  reply.set_student(link.student);
  reply.set_revision(assignment.revision());
  reply.set_max_points(assignment.max_points());
  if (marking.has_due()) *reply.mutable_due() = marking.due();
  if (marking.has_close()) *reply.mutable_close() = marking.close();
  reply.set_late_penalty(marking.late_penalty());
  reply.set_counts(marking.counts());
  if (const auto left = marks::AttemptsLeft(marking, view.standing)) reply.set_attempts_left(*left);
  marks::HandIn now;
  *now.mutable_create_time() = ToTimestamp(call.arrived());
  reply.set_may_hand_in(
      marks::CheckMayHandIn(assignment.marking(), view.standing, MicrosOf(now.create_time()))
          .ok() &&
      CheckStillInCourse(parts, link).ok());
  reply.set_would_be_late(marks::IsLate(now, assignment.marking(), view.standing.decisions));
  reply.set_max_bytes(kMaxSubmittedBytes);
  Digest course;
  course.Add(link.owner);
  reply.set_course_key(course.Hex().substr(0, 16));
  const Languages languages(assignment.settings());
  for (const Language& language : languages.all()) {
    v1::GetLinkResponse::Choice& choice = *reply.add_languages();
    choice.set_title(language.title);
    choice.mutable_suffixes()->Add(language.suffixes.begin(), language.suffixes.end());
  }
  return reply;
}

absl::StatusOr<v1::GetLinkResponse> GetLink(const CourseParts& parts, Call& call,
                                            const v1::GetLinkRequest& request) {
  const Caller& link = call.caller();
  const bool for_course = link.role == Role::kStudent && link.assignment_id.empty();
  v1::GetLinkResponse reply;
  reply.set_student(link.student);
  if (!for_course || !request.assignment_id().empty()) {
    ASSIGN_OR_RETURN(reply, WithinLink(GetLinkToAssignment, parts, call, request));
  }
  reply.set_for_course(for_course);
  return reply;
}

absl::StatusOr<v1::GuessLanguageResponse> GuessLanguage(const CourseParts& parts, Call& call,
                                                        const v1::GuessLanguageRequest& request) {
  ASSIGN_OR_RETURN(const store::GradebookHead head,
                   parts.store.FindGradebook(AssignmentOf(call, request), std::nullopt));
  const Languages languages(head.assignment.settings());
  v1::GuessLanguageResponse reply;
  for (const std::string& name : GuessLanguages(request.text())) {
    if (const Language* const known = languages.Named(name)) reply.add_suffixes(known->suffixes[0]);
  }
  if (reply.suffixes().empty()) return reply;
  for (const Language& language : languages.all()) {
    if (!IsBuiltInLanguage(language.name)) reply.add_suffixes(language.suffixes[0]);
  }
  return reply;
}

absl::StatusOr<v1::CreateSubmissionResponse> CreateOwnSubmission(
    const CourseParts& parts, Call& call, const v1::CreateSubmissionRequest& asked) {
  const Caller& link = call.caller();
  if (asked.has_review() || !asked.worker().empty() || !asked.site().empty() ||
      !asked.site_id().empty() ||
      asked.handed_in_case() != v1::CreateSubmissionRequest::HANDED_IN_NOT_SET) {
    return absl::PermissionDeniedError(
        "a student's link may not set review, worker, site, site_id or handed_in");
  }
  RETURN_IF_ERROR(CheckStillInCourse(parts, link));
  v1::CreateSubmissionRequest request = asked;
  // Or request ids could be stored without end, past the limit on submissions.
  if (!request.request_id().empty()) request.clear_unless_unchanged();
  request.set_site(link.site);
  request.set_site_id(link.site_id);
  request.set_require_program(true);
  ASSIGN_OR_RETURN(v1::CreateSubmissionResponse reply, HandIn(parts, {}, call, std::move(request)));
  *reply.mutable_submission() = ForStudent(reply.submission());
  return reply;
}

absl::StatusOr<v1::GetSubmissionResponse> GetOwnSubmission(
    const CourseParts& parts, Call& call, const v1::GetSubmissionRequest& request) {
  ASSIGN_OR_RETURN(v1::GetSubmissionResponse reply, GetSubmission(parts, call, request));
  *reply.mutable_submission() = ForStudent(reply.submission());
  return reply;
}

absl::StatusOr<v1::ListSubmissionsResponse> ListOwnSubmissions(
    const CourseParts& parts, Call& call, const v1::ListSubmissionsRequest& request) {
  ASSIGN_OR_RETURN(v1::ListSubmissionsResponse reply, ListSubmissions(parts, call, request));
  for (v1::Submission& submission : *reply.mutable_submissions())
    submission = ForStudent(submission);
  if (reply.has_row()) *reply.mutable_row() = ForStudent(reply.row());
  return reply;
}

}  // namespace

// One who has left the roster has no decision in an assignment that was made since.
absl::Status CheckStillInCourse(const CourseParts& parts, const Caller& link) {
  ASSIGN_OR_RETURN(const auto roster, parts.rosters.Get(link.owner));
  const People::Places found = roster->people.Called(link.student);
  if (found.size() != 1 || !roster->people.all()[found[0]].withdrawn()) return absl::OkStatus();
  return absl::FailedPreconditionError("the student is withdrawn from this course");
}

std::string StudentOfLink(const Caller& link, const People& people,
                          const std::string& assignment_id) {
  if (!link.assignment_id.empty()) return link.student;
  const People::Places found = people.Called(link.student);
  return found.size() == 1 ? NameIn(people.all()[found[0]], assignment_id) : link.student;
}

void AddLinkMethods(Service& grading_service, const CourseParts& parts) {
  grading_service.for_students = {{"GetLink", Handle(parts, GetLink)},
                                  {"GetCourse", Handle(parts, GetCourse)},
                                  {"GetTask", ForLink(parts, GetTask)},
                                  {"CreateTrial", ForLink(parts, CreateTrial)},
                                  {"GetTrial", ForLink(parts, GetTrial)},
                                  {"GuessLanguage", ForLink(parts, GuessLanguage)},
                                  {"CreateSubmission", ForLink(parts, CreateOwnSubmission)},
                                  {"GetSubmission", ForLink(parts, GetOwnSubmission)},
                                  {"GetFeedback", ForLink(parts, GetFeedback)},
                                  {"ListSubmissions", ForLink(parts, ListOwnSubmissions)}};
  for (const char* method : {"GetLink", "GetCourse", "CreateTrial", "GetTrial", "GuessLanguage"})
    grading_service.methods[method] = grading_service.for_students[method];
  grading_service.methods["GetTask"] = Handle(parts, GetTask);
  grading_service.for_readers.insert({"GetLink", "GetCourse", "GetTask", "GetTrial"});
}

}  // namespace blizzard::service
