#include "service/grading/grading_service.h"

#include <absl/strings/str_cat.h>
#include <google/protobuf/util/time_util.h>

#include "engine/text/counted.h"
#include "proto/batch_id.h"
#include "proto/differences.h"
#include "proto/times.h"
#include "service/batch/batch_service.h"
#include "service/batch/request_checks.h"
#include "service/batch/waiting.h"
#include "service/files/composed_name.h"
#include "service/files/statement.h"
#include "service/grading/grading_checks.h"
#include "service/grading/test_files.h"
#include "service/grading/test_set.h"

namespace blizzard::service {
namespace {

using absl::StatusOr;

constexpr int kAssignmentsPerPage = 50;  // With the largest settings, these still fit a message.
constexpr int kUsualSubmissionsPerPage = 100;

StatusOr<Cases> ReadTests(store::Store& batches, const store::BatchName& name) {
  ASSIGN_OR_RETURN(const v1::Batch batch, batches.GetBatch(name));
  if (batch.state() == v1::Batch::STATE_OPEN || batch.state() == v1::Batch::STATE_CANCELLED) {
    return absl::FailedPreconditionError("the batch of tests is still open, or was cancelled");
  }
  Cases tests;
  for (size_t bytes = 0; tests.size() < batch.case_count();) {
    RETURN_IF_ERROR(CheckTestsFit(batch.case_count(), bytes));
    ASSIGN_OR_RETURN(Cases chunk, batches.ReadCases(name, tests.size()));
    for (v1::Case& test : chunk) {
      bytes += test.ByteSizeLong();
      *tests.Add() = std::move(test);
    }
  }
  return tests;
}

v1::Marking AsStored(v1::Marking marking) {
  marking.DiscardUnknownFields();
  for (v1::Group& group : *marking.mutable_groups()) group.clear_origins();
  for (const auto& [name, settings] : std::exchange(*marking.mutable_students(), {}))
    (*marking.mutable_students())[ComposedName(name)] = settings;
  return marking;
}

StatusOr<v1::GetAssignmentResponse> GetAssignment(const GradingParts& parts, Call& call,
                                                  const v1::GetAssignmentRequest& request) {
  RETURN_IF_ERROR(CheckAssignmentId(request.assignment_id()));
  v1::GetAssignmentResponse reply;
  ASSIGN_OR_RETURN(*reply.mutable_assignment(),
                   parts.store.GetAssignment(AssignmentOf(call, request)));
  return reply;
}

StatusOr<v1::ListAssignmentsResponse> ListAssignments(const GradingParts& parts, Call& call,
                                                      const v1::ListAssignmentsRequest& request) {
  RETURN_IF_ERROR(NotNegative("page_size", request.page_size()));
  const std::string listing = "assignments";
  ASSIGN_OR_RETURN(
      const PagePosition position,
      StartOfPage(listing, request.page_token(), {.key = std::numeric_limits<int64_t>::max()}));
  ASSIGN_OR_RETURN(const store::AssignmentPage page,
                   parts.store.ListAssignments(
                       call.owner(), position.key,
                       PageSize(request.page_size(), kAssignmentsPerPage, kAssignmentsPerPage)));
  v1::ListAssignmentsResponse reply;
  reply.mutable_assignments()->Add(page.assignments.begin(), page.assignments.end());
  if (page.next) reply.set_next_page_token(MakePageToken(listing, {*page.next}));
  ASSIGN_OR_RETURN(*reply.mutable_disk_use(), parts.store.DiskUseOf(call.owner()));
  return reply;
}

StatusOr<v1::DeleteAssignmentResponse> DeleteAssignment(
    const GradingParts& parts, Call& call, const v1::DeleteAssignmentRequest& request) {
  RETURN_IF_ERROR(CheckAssignmentId(request.assignment_id()));
  ASSIGN_OR_RETURN(const std::optional<v1::Assignment> held,
                   parts.store.Delete(AssignmentOf(call, request), request.only_if_empty()));
  PurgeForAMoment(parts.batches);
  v1::DeleteAssignmentResponse reply;
  reply.set_deleted(held.has_value());
  if (held) *reply.mutable_assignment() = *held;
  return reply;
}

absl::Status WatchAssignment(const GradingParts& parts, Call& call,
                             const v1::WatchAssignmentRequest& request) {
  RETURN_IF_ERROR(FirstError(
      {CheckAssignmentId(request.assignment_id()), NotNegative("position", request.position())}));
  RETURN_IF_ERROR(call.StartWaiting());
  const store::AssignmentName name = AssignmentOf(call, request);
  store::ChangeSignal::Subscription changes = parts.store.WatchAssignment(name);
  std::optional<store::AssignmentKey> key;
  v1::WatchAssignmentResponse reply;
  reply.set_position(request.position());
  while (true) {
    ASSIGN_OR_RETURN(store::SubmissionPage page, parts.store.ResultsAfter(name, reply.position()));
    if (key.value_or(page.key) != page.key) return DeletedMeanwhile();
    if (key && page.submissions.empty() &&
        page.assignment.update_time() == reply.assignment().update_time()) {
      RETURN_IF_ERROR(AwaitChange(changes, call));
      continue;
    }
    key = page.key;
    if (!page.submissions.empty()) reply.set_position(MicrosOf(page.submissions.back().end_time()));
    reply.mutable_submissions()->Assign(page.submissions.begin(), page.submissions.end());
    *reply.mutable_assignment() = std::move(page.assignment);
    RETURN_IF_ERROR(call.Write(reply));
    if (!request.follow() && !page.more && reply.assignment().waiting_count() == 0)
      return absl::OkStatus();
  }
}

}  // namespace

StatusOr<v1::PutAssignmentResponse> PutAssignment(const GradingParts& parts, Call& call,
                                                  const v1::PutAssignmentRequest& request,
                                                  const TestKit& kit) {
  RETURN_IF_ERROR(Check(request));
  ASSIGN_OR_RETURN(Cases cases,
                   request.tests().empty()
                       ? ReadTests(parts.batches, {call.owner(), request.tests_batch_id()})
                       : request.tests());
  RETURN_IF_ERROR(TakeChecker(request, cases));
  TestSet set = ValidateTests(parts.pool, std::move(cases));
  if (set.invalid > 0 && !request.validate_only() && !request.count_invalid()) {
    return absl::InvalidArgumentError(
        set.first_invalid +
        (set.invalid > 1 ? "; so are " + Counted(set.invalid - 1, "other") : ""));
  }
  if (set.invalid == 0) {
    ASSIGN_OR_RETURN(const auto warnings, PrepareForMarking(request.marking(), set));
    set.notes.insert(set.notes.begin(), warnings.begin(), warnings.end());
    if (request.marking().find_failing_board())
      RETURN_IF_ERROR(EngineFor("find_failing_board", set.tests[0].rules()).status());
  }

  v1::PutAssignmentRequest revision;
  *revision.mutable_tests() = std::move(set.tests);
  *revision.mutable_settings() = request.settings();
  revision.mutable_settings()->DiscardUnknownFields();
  *revision.mutable_marking() = AsStored(request.marking());
  *revision.mutable_labels() = request.labels();
  (*revision.mutable_labels())[kTestsLabel] = set.digest;
  if (request.has_checker()) *revision.mutable_checker() = request.checker();
  revision.set_title(request.title());
  if (!request.statement().empty()) {
    ASSIGN_OR_RETURN(*revision.add_statement(), RenderStatement(request.statement()));
  }
  RETURN_IF_ERROR(FitToContents(revision));
  v1::PutAssignmentResponse reply;
  reply.mutable_assignment()->set_test_count(revision.tests_size());
  reply.mutable_assignment()->set_tests_left_out(set.left_out);
  if (!request.validate_only() && set.invalid == 0) {
    if (kit.open) RETURN_IF_ERROR(UploadContents(parts, call, revision.tests(), kit));
    ASSIGN_OR_RETURN(reply, parts.store.Put(AssignmentOf(call, request), revision, set.left_out));
  } else if (set.invalid == 0) {
    ASSIGN_OR_RETURN(const auto changes,
                     parts.store.Changes(AssignmentOf(call, request), revision));
    reply.mutable_changes()->Add(changes.begin(), changes.end());
  }
  set.notes.resize(std::min<size_t>(set.notes.size(), kMaxCasesPerMessage));
  reply.mutable_notes()->Add(set.notes.begin(), set.notes.end());
  reply.set_invalid_count(set.invalid);
  reply.set_visible_count(static_cast<int>(std::ranges::count_if(
      revision.tests(), [](const v1::Case& test) { return test.source().sample(); })));
  for (std::string& name : ListedNames(revision.tests())) reply.add_test_names(std::move(name));
  return reply;
}

StatusOr<v1::CreateSubmissionResponse> CreateSubmission(
    const GradingParts& parts, Call& call, const v1::CreateSubmissionRequest& request) {
  RETURN_IF_ERROR(Check(request));
  const store::AssignmentName name = AssignmentOf(call, request);
  marks::HandIn hand_in;
  hand_in.set_student(ComposedName(request.student()));
  ASSIGN_OR_RETURN(const store::StudentView view, parts.store.GetStudent(name, hand_in.student()));
  hand_in.set_by_link(call.caller().role == Role::kStudent);
  *hand_in.mutable_create_time() = ToTimestamp(call.arrived());
  hand_in.set_site(request.site());
  hand_in.set_site_id(request.site_id());
  if (request.has_hand_in_time()) *hand_in.mutable_hand_in_time() = request.hand_in_time();
  if (request.has_handed_in_late()) hand_in.set_handed_in_late(request.handed_in_late());
  if (request.time_unknown()) hand_in.set_time_unknown(true);
  IdentifyProgram(request, view.assignment.settings(), view.standing.decisions.settings(), hand_in);
  return parts.store.Create(name, request, hand_in);
}

StatusOr<store::StudentView> ReadAuthorOf(const GradingParts& parts, const Call& call,
                                          store::AssignmentName& name, const std::string& id) {
  StatusOr<store::StudentView> view = parts.store.GetAuthorOf(name, SubmissionNumber(id));
  if (view.ok()) name.key = view->key;
  const bool is_missing =
      view.ok() ? view->facts.student != call.caller().student : absl::IsNotFound(view.status());
  if (call.caller().role == Role::kStudent && is_missing)
    return absl::NotFoundError("you have no such submission");
  return view;
}

StatusOr<v1::GetSubmissionResponse> GetSubmission(const GradingParts& parts, Call& call,
                                                  const v1::GetSubmissionRequest& request) {
  RETURN_IF_ERROR(FirstError({CheckAssignmentId(request.assignment_id()),
                              Require(!request.submission_id().empty(), "submission_id is empty"),
                              CheckWait(request.wait())}));
  store::AssignmentName name = AssignmentOf(call, request);
  const std::string& id = request.submission_id();
  ASSIGN_OR_RETURN(
      const store::StudentView view,
      ReadUntil(
          parts.store.WatchSubmission(name, SubmissionNumber(id)), call, ToDuration(request.wait()),
          [&] { return ReadAuthorOf(parts, call, name, id); },
          [&id](const store::StudentView& now) { return !now.standing.Find(id)->is_waiting(); }));
  v1::GetSubmissionResponse reply;
  *reply.mutable_submission() = ToWire(*view.standing.Find(id));
  if (request.include_files()) {
    ASSIGN_OR_RETURN(*reply.mutable_files(), parts.store.LoadFiles(view.key, SubmissionNumber(id)));
  }
  return reply;
}

StatusOr<v1::ListSubmissionsResponse> ListSubmissions(const GradingParts& parts, Call& call,
                                                      const v1::ListSubmissionsRequest& request) {
  RETURN_IF_ERROR(
      FirstError({CheckAssignmentId(request.assignment_id()),
                  request.student().empty() ? absl::OkStatus() : CheckStudent(request.student()),
                  NotNegative("page_size", request.page_size())}));
  const std::string student = ComposedName(request.student());
  const std::string listing = absl::StrCat("submissions ", request.assignment_id(), "\n", student);
  ASSIGN_OR_RETURN(
      const PagePosition position,
      StartOfPage(listing, request.page_token(), {.offset = std::numeric_limits<int>::max()}));
  ASSIGN_OR_RETURN(
      const store::SubmissionPage page,
      parts.store.ListSubmissions(
          AssignmentOf(call, request), student, position.index(),
          PageSize(request.page_size(), kUsualSubmissionsPerPage, kMaxCasesPerMessage)));
  if (position.key != 0 && position.key != page.key) return DeletedMeanwhile();
  v1::ListSubmissionsResponse reply;
  reply.mutable_submissions()->Add(page.submissions.begin(), page.submissions.end());
  if (page.row) *reply.mutable_row() = *page.row;
  reply.set_better_id(page.better_id);
  if (page.more)
    reply.set_next_page_token(
        MakePageToken(listing, {page.key, SubmissionNumber(page.submissions.back().id())}));
  return reply;
}

Service GradingService(GradingParts parts, int max_calls) {
  return {.name = "blizzard.v1.GradingService",
          .methods = {{"GetTestFile", Handle(parts, GetTestFile)},
                      {"GetAssignment", Handle(parts, GetAssignment)},
                      {"ListAssignments", Handle(parts, ListAssignments)},
                      {"DeleteAssignment", Handle(parts, DeleteAssignment)},
                      {"GetSubmission", Handle(parts, GetSubmission)},
                      {"GetFeedback", Handle(parts, GetFeedback)},
                      {"WatchAssignment", OneRequest<v1::WatchAssignmentRequest>(
                                              std::bind_front(WatchAssignment, parts))}},
          .max_calls = max_calls,
          .for_readers = {"GetAssignment", "GetTestFile", "ListAssignments", "GetSubmission",
                          "GetFeedback", "WatchAssignment"},
          .not_for_assistants = {"DeleteAssignment", "FreeSpace"}};
}

}  // namespace blizzard::service
