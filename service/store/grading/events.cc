#include <absl/strings/str_cat.h>

#include "proto/differences.h"
#include "proto/times.h"
#include "service/store/grading/facts.h"
#include "service/store/jobs/job_row.h"
#include "service/store/sql/checksum.h"

namespace blizzard::store {
namespace {

absl::Status CheckFits(const v1::Decision& decision, const marks::StudentFacts& student) {
  const std::string& id = decision.submission_id();
  if (id.empty() || student.Find(id) != nullptr) return absl::OkStatus();
  std::string own;
  for (const marks::SubmissionFacts& each : student.submissions)
    absl::StrAppend(&own, own.empty() ? "; theirs are " : ", ", each.hand_in.id());
  return absl::InvalidArgumentError(absl::StrCat(student.student, " has no submission ", id, own));
}

std::vector<std::string> WarningsAbout(const v1::UpdateStudentRequest& request,
                                       const v1::Assignment& assignment, bool is_known) {
  std::vector<std::string> warnings;
  const v1::Decision& decision = request.decision();
  if (!is_known)
    warnings.push_back(request.student() + " has no submission and no link; check the spelling");
  if (decision.has_due() && decision.due() <= assignment.marking().due()) {
    warnings.push_back("the class's own due time, " + TimestampText(assignment.marking().due()) +
                       ", is no earlier, and still holds");
  }
  if (decision.points() > assignment.max_points())
    warnings.push_back(absl::StrCat("that is more than the full marks, ", assignment.max_points()));
  return warnings;
}

}  // namespace

v1::Event RevisionEvent(int number, const v1::PutAssignmentRequest& revision,
                        const std::vector<std::string>& changes) {
  v1::Event event;
  event.set_kind(v1::Event::KIND_REVISION);
  event.set_revision(number);
  *event.mutable_marking() = revision.marking();
  event.mutable_marking()->clear_students();
  event.set_test_count(revision.tests_size());
  event.mutable_changes()->Add(changes.begin(), changes.end());
  return event;
}

bool IsKnownStudent(Transaction& transaction, const AssignmentRow& row,
                    const std::string& student) {
  return transaction.Any(
      "SELECT 1 FROM students WHERE assignment = ?1 AND student = ?2 AND latest > 0 "
      "UNION ALL SELECT 1 FROM links WHERE owner = ?3 AND student = ?2 AND assignment IN (?1, 0)",
      {row.key, Blob{student}, row.name.owner});
}

absl::StatusOr<std::optional<v1::Event>> RecordDecision(Transaction& transaction,
                                                        AssignmentRow& row,
                                                        const std::string& student,
                                                        const v1::Decision& decision,
                                                        const std::string& reason) {
  ASSIGN_OR_RETURN(StudentRecord record, StudentRecord::Read(transaction, row, student));
  RETURN_IF_ERROR(CheckFits(decision, record.student));
  const v1::Decision before = marks::DecisionsAt(record.student);
  v1::Decision after = before;
  marks::Apply(decision, after);
  v1::Event event;
  for (std::string& line : DecisionDifference(before, after)) event.add_changes(std::move(line));
  if (event.changes().empty()) return std::nullopt;

  event.set_kind(v1::Event::KIND_DECISION);
  event.set_student(student);
  event.set_reason(reason);
  *event.mutable_decision() = decision;
  row.Touch(transaction.now());
  record.student.events.push_back(row.Record(transaction, std::move(event)));
  transaction.Run(
      "INSERT INTO students (assignment, student, latest) VALUES (?1, ?2, 0) "
      "ON CONFLICT DO NOTHING",
      {row.key, Blob{student}});
  if (decision.due() > row.assignment.extended_until())
    *row.assignment.mutable_extended_until() = decision.due();
  if (decision.reset()) row.assignment.mutable_marking()->mutable_students()->erase(student);
  if (after.settings().file() != before.settings().file() ||
      after.settings().language() != before.settings().language() || decision.withdraw())
    RestartJobs(transaction, row.key, student);
  QueueCandidates(transaction, row, record, {}, /*retry_failed=*/false);
  return record.student.events.back();
}

void RecordRejudging(Transaction& transaction, AssignmentRow& row, StudentRecord& record,
                     const std::string& reason, const std::string& request_id) {
  v1::Event event;
  event.set_kind(v1::Event::KIND_REJUDGE);
  event.set_student(record.student.student);
  event.set_reason(reason);
  event.set_request_id(request_id);
  row.Touch(transaction.now());
  record.student.events.push_back(row.Record(transaction, std::move(event)));
  RestartJobs(transaction, row.key, record.student.student);
}

absl::StatusOr<v1::UpdateStudentResponse> GradingStore::UpdateStudent(
    const AssignmentName& name, const v1::UpdateStudentRequest& request, bool is_on_roster) {
  v1::UpdateStudentResponse reply;
  absl::Status status = store_.Write([&](Transaction& transaction) {
    ASSIGN_OR_RETURN(AssignmentRow row, AssignmentRow::Find(transaction, name));
    const std::string& student = request.student();
    ASSIGN_OR_RETURN(
        const std::optional<v1::Event> event,
        RecordDecision(transaction, row, student, request.decision(), request.reason()));
    if (event) *reply.mutable_event() = *event;
    const bool is_known = is_on_roster || IsKnownStudent(transaction, row, student);
    for (std::string& warning : WarningsAbout(request, row.assignment, is_known))
      reply.add_warnings(std::move(warning));
    ASSIGN_OR_RETURN(const StudentRecord record, StudentRecord::Read(transaction, row, student));
    if (const auto marked = record.Mark().row) *reply.mutable_row() = ToWire(*marked);
    row.Save(transaction);
    // So a preview is made by the very steps that it foretells.
    return request.validate_only() ? absl::CancelledError("rolled back") : absl::OkStatus();
  });
  if (status.ok() || (request.validate_only() && absl::IsCancelled(status))) return reply;
  return status;
}

absl::StatusOr<v1::Assignment> GradingStore::Rejudge(const AssignmentName& name,
                                                     const v1::RejudgeRequest& request) {
  const std::string& student = request.student();
  const auto is_repeated = [&request](const v1::Event& event) {
    return !request.request_id().empty() && event.request_id() == request.request_id();
  };
  return store_.Write([&](Transaction& transaction) -> absl::StatusOr<v1::Assignment> {
    ASSIGN_OR_RETURN(AssignmentRow row, AssignmentRow::Find(transaction, name));
    // With no name, the events that this finds are those of the whole class.
    ASSIGN_OR_RETURN(StudentRecord record, StudentRecord::Read(transaction, row, student));
    if (!student.empty() && record.student.submissions.empty())
      return absl::InvalidArgumentError(student + " has no submission to rejudge");
    if (std::ranges::any_of(record.student.events, is_repeated)) return std::move(row.assignment);

    RecordRejudging(transaction, row, record, request.reason(), request.request_id());
    if (student.empty()) {
      QueueLatest(transaction, row);
    } else {
      QueueCandidates(transaction, row, record, {}, /*retry_failed=*/false);
    }
    row.Save(transaction);
    return std::move(row.assignment);
  });
}

absl::StatusOr<EventPage> GradingStore::ListEvents(const AssignmentName& name, int skip,
                                                   int limit) {
  return store_.Read([&](Transaction& transaction) -> absl::StatusOr<EventPage> {
    ASSIGN_OR_RETURN(const AssignmentRow row, AssignmentRow::Find(transaction, name));
    EventPage page = {row.key};
    size_t bytes = 0;
    for (const Row& each : transaction.Run("SELECT event, record FROM events WHERE assignment = ?1 "
                                           "AND event > ?2 ORDER BY event LIMIT ?3",
                                           {row.key, skip, limit})) {
      page.events.push_back(RequireRecord<v1::Event>(transaction, {row.key, each.Int64("event")},
                                                     each.String("record"), "an event"));
      bytes += each.String("record").size();
      if (bytes > kPageOfEntriesBytes) break;
    }
    page.more = skip + std::ssize(page.events) < row.assignment.event_count();
    return page;
  });
}

}  // namespace blizzard::store
