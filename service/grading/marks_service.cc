#include <absl/strings/escaping.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_split.h>

#include "engine/text/utf8.h"
#include "proto/batch_id.h"
#include "proto/times.h"
#include "service/base/log.h"
#include "service/batch/batch_service.h"
#include "service/batch/request_checks.h"
#include "service/batch/waiting.h"
#include "service/files/composed_name.h"
#include "service/grading/gradebook.h"
#include "service/grading/grading_checks.h"
#include "service/grading/grading_service.h"

namespace blizzard::service {
namespace {

constexpr int kEventsPerPage = 100;

// A gradebook's page token is the last row's student in Base64, a dot, and an ordinary token whose
// offset is the revision.
std::string GradebookToken(const std::string& listing, const store::GradebookQuery& query,
                           const std::string& last_student) {
  return absl::WebSafeBase64Escape(last_student) + '.' +
         MakePageToken(listing, {query.key, query.viewpoint.revision});
}

absl::Status ResumeGradebook(const std::string& listing, const std::string& token,
                             store::GradebookQuery& query) {
  const std::pair<std::string, std::string> parts = absl::StrSplit(token, '.');
  const bool has_student = absl::WebSafeBase64Unescape(parts.first, &query.after_student);
  ASSIGN_OR_RETURN(const PagePosition position,
                   ReadPageToken(listing, has_student ? parts.second : ""));
  query.viewpoint.revision = position.index();
  return position.key == query.key ? absl::OkStatus() : DeletedMeanwhile();
}

void LogAboutStudent(const char* event, const Call& call, const auto& request) {
  Log(Level::kInfo, event,
      {{"assignment", request.assignment_id()},
       {"owner", call.owner()},
       {"student", request.student()}});
}

absl::StatusOr<v1::ListEventsResponse> ListEvents(const GradingParts& parts, Call& call,
                                                  const v1::ListEventsRequest& request) {
  RETURN_IF_ERROR(FirstError(
      {CheckAssignmentId(request.assignment_id()), NotNegative("page_size", request.page_size())}));
  const std::string listing = "events " + request.assignment_id();
  ASSIGN_OR_RETURN(const PagePosition position, StartOfPage(listing, request.page_token()));
  ASSIGN_OR_RETURN(
      const store::EventPage page,
      parts.store.ListEvents(AssignmentOf(call, request), position.index(),
                             PageSize(request.page_size(), kEventsPerPage, kEventsPerPage)));
  if (position.key != 0 && position.key != page.key) return DeletedMeanwhile();
  v1::ListEventsResponse reply;
  reply.mutable_events()->Add(page.events.begin(), page.events.end());
  if (page.more) {
    reply.set_next_page_token(
        MakePageToken(listing, {page.key, position.index() + reply.events_size()}));
  }
  return reply;
}

absl::StatusOr<marks::Mark> TallyBatch(store::Store& batches, const Call& call,
                                       const v1::Batch& batch) {
  v1::Marking marking;
  *marking.mutable_groups() = batch.groups();
  marks::VerdictTally tally(marking);
  for (store::ResultQuery query = {.limit = kMaxCasesPerMessage};;) {
    if (call.cancelled()) return absl::CancelledError("the call was cancelled");
    ASSIGN_OR_RETURN(const store::ResultPage page,
                     batches.ListResults({call.owner(), batch.id()}, query));
    if (MicrosOf(page.batch.create_time()) != MicrosOf(batch.create_time()))
      return absl::NotFoundError("the batch has been deleted");
    for (const v1::CaseResult& result : page.results) tally.Add(result);
    if (page.last) return marks::MarkOf(tally.outcome(), marking, /*late=*/false);
    query.first_index = page.next_index;
  }
}

}  // namespace

v1::LinkHolder WhoIs(const std::string& student, const marks::Standing& standing) {
  v1::LinkHolder person;
  person.set_student(student);
  if (standing.submissions.empty()) return person;
  const marks::HandIn& hand_in =
      (standing.row ? standing.row->counted : standing.submissions.back()).hand_in;
  person.set_site(hand_in.site());
  person.set_site_id(hand_in.site_id());
  return person;
}

absl::StatusOr<v1::FreeSpaceResponse> FreeSpace(const GradingParts& parts, Call& call,
                                                const v1::FreeSpaceRequest& asked) {
  RETURN_IF_ERROR(FirstError({CheckAssignmentId(asked.assignment_id()),
                              CheckStudent(asked.student()), CheckReason(asked.reason())}));
  v1::FreeSpaceRequest request = asked;
  request.set_student(ComposedName(asked.student()));
  ASSIGN_OR_RETURN(v1::FreeSpaceResponse reply,
                   parts.store.FreeSpace(AssignmentOf(call, request), request));
  PurgeForAMoment(parts.batches);
  Log(Level::kInfo, "submissions deleted",
      {{"assignment", request.assignment_id()},
       {"owner", call.owner()},
       {"student", request.student()},
       {"submissions", reply.deleted_ids_size()}});
  return reply;
}

absl::StatusOr<v1::UpdateStudentResponse> UpdateStudent(const GradingParts& parts, Call& call,
                                                        const v1::UpdateStudentRequest& asked,
                                                        bool is_on_roster) {
  RETURN_IF_ERROR(Check(asked));
  v1::UpdateStudentRequest request = asked;
  request.DiscardUnknownFields();
  request.set_student(ComposedName(asked.student()));
  ASSIGN_OR_RETURN(v1::UpdateStudentResponse reply,
                   parts.store.UpdateStudent(AssignmentOf(call, request), request, is_on_roster));
  if (reply.has_event() && !request.validate_only()) LogAboutStudent("decision", call, request);
  return reply;
}

absl::StatusOr<v1::RejudgeResponse> Rejudge(const GradingParts& parts, Call& call,
                                            const v1::RejudgeRequest& asked) {
  RETURN_IF_ERROR(
      FirstError({CheckAssignmentId(asked.assignment_id()),
                  asked.student().empty() ? absl::OkStatus() : CheckStudent(asked.student()),
                  CheckReason(asked.reason()), CheckRequestId(asked.request_id())}));
  v1::RejudgeRequest request = asked;
  request.set_student(ComposedName(asked.student()));
  v1::RejudgeResponse reply;
  ASSIGN_OR_RETURN(*reply.mutable_assignment(),
                   parts.store.Rejudge(AssignmentOf(call, request), request));
  LogAboutStudent("rejudge", call, request);
  return reply;
}

absl::StatusOr<v1::GetStudentResponse> GetStudent(const GradingParts& parts, Call& call,
                                                  const v1::GetStudentRequest& request,
                                                  bool is_on_roster) {
  RETURN_IF_ERROR(FirstError({CheckAssignmentId(request.assignment_id()),
                              CheckStudent(request.student()), CheckWait(request.wait())}));
  store::AssignmentName name = AssignmentOf(call, request);
  const std::string student = ComposedName(request.student());
  const auto read = [&] {
    absl::StatusOr<store::StudentView> now = parts.store.GetStudent(name, student);
    if (now.ok()) name.key = now->key;
    return now;
  };
  ASSIGN_OR_RETURN(const store::StudentView view,
                   ReadUntil(parts.store.WatchAssignment(name), call, ToDuration(request.wait()),
                             read, [](const store::StudentView& now) {
                               return !now.standing.row || !now.standing.row->counted.is_waiting();
                             }));
  if (!is_on_roster && view.facts.submissions.empty() && view.facts.events.empty())
    return absl::NotFoundError(Quoted(student) + " has no submission and no decision");
  v1::GetStudentResponse reply;
  reply.set_student(student);
  if (view.standing.row) *reply.mutable_row() = ToWire(*view.standing.row);
  *reply.mutable_decisions() = view.standing.decisions;
  ASSIGN_OR_RETURN(*reply.mutable_disk_use(), parts.store.DiskUseOf(name, student));
  return reply;
}

absl::StatusOr<v1::GetBatchMarksResponse> GetBatchMarks(const GradingParts& parts, Call& call,
                                                        const v1::GetBatchMarksRequest& request) {
  RETURN_IF_ERROR(CheckBatchId(request.batch_id()));
  ASSIGN_OR_RETURN(const v1::Batch batch,
                   parts.batches.GetBatch({call.owner(), request.batch_id()}));
  if (batch.state() != v1::Batch::STATE_COMPLETED)
    return absl::FailedPreconditionError("the batch is not completed, so it has no points");
  ASSIGN_OR_RETURN(const marks::Mark mark, batch.submission_id().empty()
                                               ? TallyBatch(parts.batches, call, batch)
                                               : parts.store.MarksOfBatch(call.owner(), batch));
  v1::GetBatchMarksResponse reply;
  *reply.mutable_marks() = ToWire(marks::MarkedSubmission{.mark = mark});
  return reply;
}

absl::StatusOr<v1::GetGradebookResponse> GetGradebook(const GradingParts& parts, Call& call,
                                                      const v1::GetGradebookRequest& request) {
  RETURN_IF_ERROR(FirstError(
      {CheckAssignmentId(request.assignment_id()), NotNegative("page_size", request.page_size())}));
  const std::string listing =
      absl::StrCat("gradebook ", MicrosOf(request.at()), " ", request.assignment_id());
  const auto at = request.has_at() ? std::optional(ToTime(request.at())) : std::nullopt;
  ASSIGN_OR_RETURN(store::GradebookHead head,
                   parts.store.FindGradebook(AssignmentOf(call, request), at));
  const std::set<std::string> only(request.only().names().begin(), request.only().names().end());
  if (request.has_only() && !at) head.revision = head.assignment.revision();
  store::GradebookQuery query = {head.key, {head.revision}};
  if (at) query.viewpoint.time = absl::ToUnixMicros(*at);

  std::optional<ClassTally> tally;  // Only for the first page.
  if (!request.page_token().empty()) {
    RETURN_IF_ERROR(ResumeGradebook(listing, request.page_token(), query));
  } else {
    ASSIGN_OR_RETURN(const auto shown, parts.revisions.Get(head.key, std::max(head.revision, 1)));
    tally.emplace(head.revision, shown->tests.size(),
                  marks::MaxPoints(shown->marking, shown->tests.size()), ListedNames(shown->tests));
  }

  v1::GetGradebookResponse reply;
  const int limit = PageSize(request.page_size(), kMaxCasesPerMessage, kMaxCasesPerMessage);
  size_t bytes = 0;
  const auto add = [&](const std::string& student, const marks::Standing& standing) {
    if (request.has_only() && !only.contains(student)) return true;
    if (tally && standing.decisions.withdraw()) *reply.add_withdrawn() = WhoIs(student, standing);
    if (!standing.row) return true;
    v1::Submission row = ToWire(*standing.row);
    if (tally) tally->Add(row);
    if (reply.rows_size() < limit && bytes <= kPageOfEntriesBytes) {
      bytes += row.ByteSizeLong();
      *reply.add_rows() = std::move(row);
      return true;
    }
    reply.set_next_page_token(GradebookToken(listing, query, reply.rows().rbegin()->student()));
    return tally.has_value();
  };
  RETURN_IF_ERROR(parts.store.ScanGradebook(query, add));
  *reply.mutable_assignment() = head.assignment;
  if (tally) {
    *reply.mutable_summary() = tally->Summary();
    reply.mutable_summary()->set_tests_left_out(head.assignment.tests_left_out());
  }
  return reply;
}

void AddMarks(Service& grading_service, GradingParts parts) {
  grading_service.methods.insert(
      {{"ListEvents", Handle(parts, ListEvents)}, {"GetBatchMarks", Handle(parts, GetBatchMarks)}});
  grading_service.for_readers.insert({"ListEvents", "GetBatchMarks"});
}

}  // namespace blizzard::service
