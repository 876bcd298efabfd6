#include "service/store/grading/facts.h"

#include <absl/strings/str_cat.h>

#include <optional>
#include <utility>

#include "proto/support/status_macros.h"
#include "service/marks/points.h"
#include "service/store/grading/job_row.h"
#include "service/store/sql/checksum.h"

namespace blizzard::store {
namespace {

// `selected` has a `record` whose checksum covers the column `what`: "event" or "submission".
template <typename Message>
absl::StatusOr<Message> RecordOf(const AssignmentRow& row, const Row& selected, const char* what) {
  std::optional<Message> record =
      UnsealMessage<Message>({row.key, selected.Int64(what)}, selected.String("record"));
  if (!record) {
    return Damaged(absl::StrCat(what, " ", selected.Int64(what), " of ", Mention(row.name),
                                " has changed since it was stored"));
  }
  record->DiscardUnknownFields();  // Such as the points that formats before 5 stored.
  return *std::move(record);
}

Rows SelectEvents(Transaction& transaction, AssignmentKey key, const std::string& first,
                  const std::string& last) {
  return transaction.Run(
      "SELECT event, record, student FROM events WHERE assignment = ?1 "
      "AND student BETWEEN ?2 AND ?3 ORDER BY student, event",
      {key, Blob{first}, Blob{last}});
}

marks::Progress ProgressOf(const Row& job, absl::Time now) {
  const std::string& queue = job.String("queue");
  const bool leased = job.Int64("lease") != 0;
  if (queue == kServersQueue) return {};
  if (leased && job.Int64("leased_until") > absl::ToUnixMicros(now)) return {.running = true};
  if (queue == kWorkersQueue && !job.Optional<int64_t>("has_worker")) {
    return {.lacks_worker = true,
            .note = "no worker that runs " + job.String("language") +
                    " is connected; start a blizzard-worker that does"};
  }
  if (leased) return {.note = "its worker has stopped answering, so it waits for another"};
  if (job.String("fault").empty()) return {};
  return {.note = "a worker could not run it, so it will be tried again: " + job.String("fault")};
}

// Adds to each of `submissions` its gradings and its progress.
absl::Status AddGradings(Transaction& transaction, const AssignmentRow& row, const Blob& first,
                         const Blob& last, absl::Time now,
                         std::map<int64_t, marks::SubmissionFacts>& submissions) {
  for (const Row& result :
       transaction.Run("SELECT submission, record, run_set FROM results WHERE assignment = ?1 "
                       "AND student BETWEEN ?2 AND ?3 ORDER BY student, ended",
                       {row.key, first, last})) {
    ASSIGN_OR_RETURN(marks::Outcome outcome, RecordOf<marks::Outcome>(row, result, "submission"));
    submissions[result.Int64("submission")].gradings.push_back(
        {std::move(outcome), result.String("run_set")});
  }
  for (const Row& job : transaction.Run(
           absl::StrCat("SELECT submission, queue, lease, leased_until, fault, (",
                        SelectWorkers("?2"),
                        " LIMIT 1) AS has_worker, language FROM jobs WHERE assignment = ?1 "
                        "AND student BETWEEN ?3 AND ?4 ORDER BY student"),
           {row.key, absl::ToUnixMicros(now), first, last})) {
    submissions[job.Int64("submission")].progress = ProgressOf(job, now);
  }
  return transaction.status();
}

}  // namespace

absl::StatusOr<marks::AssignmentFacts> ReadAssignmentFacts(Transaction& transaction,
                                                           const AssignmentRow& row) {
  marks::AssignmentFacts facts = {.id = row.name.id};
  for (const Row& selected : SelectEvents(transaction, row.key, "", "")) {
    ASSIGN_OR_RETURN(v1::Event event, RecordOf<v1::Event>(row, selected, "event"));
    if (event.kind() == v1::Event::KIND_REVISION) {
      const double max_points = marks::MaxPoints(event.marking(), event.test_count());
      facts.revisions[event.revision()] = {std::move(*event.mutable_marking()), max_points};
    }
    facts.events.push_back(std::move(event));
  }
  const Rows published = transaction.Run(
      "SELECT revision, published FROM revisions WHERE assignment = ?1 AND published IS NOT NULL",
      {row.key});
  RETURN_IF_ERROR(transaction.status());
  if (std::ssize(facts.revisions) != row.assignment.revision() || facts.revisions.empty())
    return Damaged(Mention(row.name) + " has lost a revision");
  for (const Row& each : published)
    facts.revisions[each.Int("revision")].published = each.Int64("published");
  return facts;
}

absl::StatusOr<std::map<std::string, marks::StudentFacts>> ReadStudentFacts(
    Transaction& transaction, const AssignmentRow& row, const std::string& first,
    const std::string& last, absl::Time now) {
  std::map<int64_t, marks::SubmissionFacts> submissions;
  for (const Row& selected :
       transaction.Run("SELECT submission, record FROM submissions WHERE assignment = ?1 "
                       "AND student BETWEEN ?2 AND ?3 ORDER BY student, submission",
                       {row.key, Blob{first}, Blob{last}})) {
    ASSIGN_OR_RETURN(submissions[selected.Int64("submission")].hand_in,
                     RecordOf<marks::HandIn>(row, selected, "submission"));
  }
  RETURN_IF_ERROR(AddGradings(transaction, row, Blob{first}, Blob{last}, now, submissions));
  std::map<std::string, marks::StudentFacts> students;
  for (auto& [number, facts] : submissions) {
    if (facts.hand_in.id().empty() || (facts.gradings.empty() && !facts.progress))
      return Damaged(absl::StrCat("submission ", number, " has lost its record or its result"));
    students[facts.hand_in.student()].submissions.push_back(std::move(facts));
  }
  for (const Row& selected : SelectEvents(transaction, row.key, first, last)) {
    ASSIGN_OR_RETURN(students[selected.String("student")].events.emplace_back(),
                     RecordOf<v1::Event>(row, selected, "event"));
  }
  RETURN_IF_ERROR(transaction.status());
  for (auto& [name, facts] : students) facts.student = name;
  return students;
}

absl::StatusOr<StudentRecord> StudentRecord::Read(Transaction& transaction,
                                                  const AssignmentRow& row,
                                                  const std::string& student, absl::Time now) {
  ASSIGN_OR_RETURN(marks::AssignmentFacts assignment, ReadAssignmentFacts(transaction, row));
  ASSIGN_OR_RETURN(auto students, ReadStudentFacts(transaction, row, student, student, now));
  students[student].student = student;
  return StudentRecord{std::move(assignment), std::move(students[student])};
}

absl::StatusOr<StudentRecord> StudentRecord::ReadAuthorOf(Transaction& transaction,
                                                          const AssignmentRow& row, int number,
                                                          absl::Time now) {
  const Rows author = transaction.Run(
      "SELECT student FROM submissions WHERE assignment = ?1 AND submission BETWEEN ?2 AND ?2 "
      "ORDER BY submission",
      {row.key, number});
  if (author.empty()) return absl::NotFoundError(Mention(row.name) + " has no such submission");
  ASSIGN_OR_RETURN(StudentRecord record, Read(transaction, row, author[0].String("student"), now));
  if (record.student.Find(std::to_string(number)) != nullptr) return record;
  return Damaged(absl::StrCat("submission ", number, " has changed since it was stored"));
}

}  // namespace blizzard::store
