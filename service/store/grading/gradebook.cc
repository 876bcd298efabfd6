// Every way of reading marks. Each reads a student's facts, and passes them to marks::MarkStudent.

#include <functional>
#include <map>
#include <optional>
#include <ranges>
#include <string>
#include <utility>

#include "proto/support/status_macros.h"
#include "proto/times.h"
#include "service/store/grading/facts.h"
#include "service/store/grading/grading_store.h"

namespace blizzard::store {
namespace {

// How many students or results one statement reads.
constexpr int kRowsTogether = 100;

StudentView ViewOf(AssignmentRow row, StudentRecord record) {
  marks::Standing standing = record.Mark();
  return {row.key, std::move(row.assignment), std::move(record.student), std::move(standing)};
}

// Adds a submission to the page. False, with `more` set instead, if the page is full.
bool AddToPage(const marks::MarkedSubmission& submission, int limit, size_t& bytes,
               SubmissionPage& page) {
  page.more = std::ssize(page.submissions) == limit || bytes > kPageOfEntriesBytes;
  if (page.more) return false;
  bytes += page.submissions.emplace_back(ToWire(submission)).ByteSizeLong();
  return true;
}

// A submission as it stood with the last of its outcomes that `is_wanted`.
absl::StatusOr<marks::MarkedSubmission> FindGraded(
    const marks::AssignmentFacts& assignment, const marks::StudentFacts& student,
    const std::string& id, const std::function<bool(const marks::Outcome&)>& is_wanted) {
  const marks::SubmissionFacts* const facts = student.Find(id);
  if (facts == nullptr) return absl::NotFoundError("the submission has been deleted");
  for (const auto& [outcome, run_set] : std::views::reverse(facts->gradings)) {
    if (is_wanted(outcome)) return marks::AsGraded(assignment, student, facts->hand_in, outcome);
  }
  return absl::NotFoundError("the submission has no such result");
}

}  // namespace

absl::StatusOr<StudentView> GradingStore::GetStudent(const AssignmentName& name,
                                                     const std::string& student) {
  return store_.Read([&](Transaction& transaction) -> absl::StatusOr<StudentView> {
    ASSIGN_OR_RETURN(AssignmentRow row, AssignmentRow::Find(transaction, name));
    ASSIGN_OR_RETURN(StudentRecord record,
                     StudentRecord::Read(transaction, row, student, store_.now()));
    return ViewOf(std::move(row), std::move(record));
  });
}

absl::StatusOr<StudentView> GradingStore::GetAuthorOf(const AssignmentName& name, int number) {
  return store_.Read([&](Transaction& transaction) -> absl::StatusOr<StudentView> {
    ASSIGN_OR_RETURN(AssignmentRow row, AssignmentRow::Find(transaction, name));
    ASSIGN_OR_RETURN(StudentRecord record,
                     StudentRecord::ReadAuthorOf(transaction, row, number, store_.now()));
    return ViewOf(std::move(row), std::move(record));
  });
}

absl::StatusOr<SubmissionPage> GradingStore::ListSubmissions(const AssignmentName& name,
                                                             const std::string& student, int before,
                                                             int limit) {
  return store_.Read([&](Transaction& transaction) -> absl::StatusOr<SubmissionPage> {
    ASSIGN_OR_RETURN(const AssignmentRow row, AssignmentRow::Find(transaction, name));
    ASSIGN_OR_RETURN(const auto assignment, ReadAssignmentFacts(transaction, row));
    const std::string select =
        "SELECT submission, student FROM submissions WHERE assignment = ?1 AND submission < ?2 ";
    const Rows listed = student.empty()
                            ? transaction.Run(select + "ORDER BY submission DESC LIMIT ?3",
                                              {row.key, before, limit + 1})
                            : transaction.Run(select +
                                                  "AND student BETWEEN ?4 AND ?4 "
                                                  "ORDER BY student DESC, submission DESC LIMIT ?3",
                                              {row.key, before, limit + 1, Blob{student}});
    std::map<std::string, marks::Standing> standings;
    const auto standing_of = [&](const std::string& whose) -> absl::StatusOr<marks::Standing*> {
      if (standings.contains(whose)) return &standings[whose];
      ASSIGN_OR_RETURN(auto found, ReadStudentFacts(transaction, row, whose, whose, store_.now()));
      return &(standings[whose] = marks::MarkStudent(assignment, found[whose]));
    };
    SubmissionPage page = {row.key, row.assignment};
    size_t bytes = 0;
    for (const Row& each : listed) {
      ASSIGN_OR_RETURN(const marks::Standing* const standing, standing_of(each.String("student")));
      const marks::MarkedSubmission* const submission =
          standing->Find(std::to_string(each.Int64("submission")));
      if (submission == nullptr) return Damaged("a submission has changed since it was stored");
      if (!AddToPage(*submission, limit, bytes, page)) break;
    }
    if (student.empty()) return page;
    ASSIGN_OR_RETURN(const marks::Standing* const own, standing_of(student));
    if (own->row) page.row = ToWire(*own->row);
    return page;
  });
}

absl::StatusOr<GradebookHead> GradingStore::FindGradebook(const AssignmentName& name,
                                                          std::optional<absl::Time> at) {
  return store_.Read([&](Transaction& transaction) -> absl::StatusOr<GradebookHead> {
    ASSIGN_OR_RETURN(const AssignmentRow row, AssignmentRow::Find(transaction, name));
    if (!at) return GradebookHead{row.key, row.assignment, row.assignment.marks_revision()};
    ASSIGN_OR_RETURN(const auto facts, ReadAssignmentFacts(transaction, row));
    return GradebookHead{row.key, row.assignment, facts.RevisionShownAt(absl::ToUnixMicros(*at))};
  });
}

absl::Status GradingStore::ScanGradebook(
    const GradebookQuery& query,
    const std::function<bool(const std::string& student, const marks::Standing&)>& visit) {
  return store_.Read([&](Transaction& transaction) {
    ASSIGN_OR_RETURN(const AssignmentRow row, AssignmentRow::Find(transaction, query.key));
    ASSIGN_OR_RETURN(const auto assignment, ReadAssignmentFacts(transaction, row));
    for (std::string last = query.after_student;;) {
      const Rows names = transaction.Run(
          "SELECT student FROM students WHERE assignment = ?1 AND student > ?2 "
          "ORDER BY student LIMIT ?3",
          {row.key, Blob{last}, kRowsTogether});
      if (names.empty()) return absl::OkStatus();
      last = names.back().String("student");
      ASSIGN_OR_RETURN(
          const auto students,
          ReadStudentFacts(transaction, row, names[0].String("student"), last, store_.now()));
      for (const auto& [student, facts] : students) {
        if (!visit(student, marks::MarkStudent(assignment, facts, query.viewpoint)))
          return absl::OkStatus();
      }
    }
  });
}

absl::StatusOr<SubmissionPage> GradingStore::ResultsAfter(const AssignmentName& name,
                                                          int64_t position) {
  return store_.Read([&](Transaction& transaction) -> absl::StatusOr<SubmissionPage> {
    ASSIGN_OR_RETURN(const AssignmentRow row, AssignmentRow::Find(transaction, name));
    ASSIGN_OR_RETURN(const auto assignment, ReadAssignmentFacts(transaction, row));
    SubmissionPage page = {row.key, row.assignment};
    size_t bytes = 0;
    for (const Row& each : transaction.Run("SELECT submission, student, ended FROM results WHERE "
                                           "assignment = ?1 AND ended > ?2 ORDER BY ended LIMIT ?3",
                                           {page.key, position, kRowsTogether + 1})) {
      const std::string& student = each.String("student");
      ASSIGN_OR_RETURN(auto found,
                       ReadStudentFacts(transaction, row, student, student, store_.now()));
      const auto is_this = [&each](const marks::Outcome& outcome) {
        return MicrosOf(outcome.end_time()) == each.Int64("ended");
      };
      const std::string id = std::to_string(each.Int64("submission"));
      ASSIGN_OR_RETURN(const auto result, FindGraded(assignment, found[student], id, is_this));
      if (!AddToPage(result, kRowsTogether, bytes, page)) break;
    }
    return page;
  });
}

absl::StatusOr<marks::Mark> GradingStore::MarksOfBatch(const std::string& owner,
                                                       const v1::Batch& batch) {
  return store_.Read([&](Transaction& transaction) -> absl::StatusOr<marks::Mark> {
    ASSIGN_OR_RETURN(const AssignmentRow row,
                     AssignmentRow::Find(transaction, {owner, batch.assignment_id()}));
    ASSIGN_OR_RETURN(const StudentRecord record,
                     StudentRecord::Read(transaction, row, batch.student(), store_.now()));
    const auto has_it = [&batch](const marks::Outcome& each) {
      return each.batch_id() == batch.id();
    };
    const marks::Standing standing = record.Mark();
    const marks::MarkedSubmission* const current = standing.Find(batch.submission_id());
    if (current != nullptr && has_it(current->outcome)) return current->mark;
    ASSIGN_OR_RETURN(const auto then,
                     FindGraded(record.assignment, record.student, batch.submission_id(), has_it));
    return then.mark;
  });
}

absl::StatusOr<std::optional<std::string>> Store::SupersededBy(const std::string& owner,
                                                               const v1::Batch& batch) {
  if (batch.student().empty()) return std::nullopt;
  // One from before assignments is superseded by the assignment that its id starts with.
  const AssignmentName name = {owner, batch.assignment_id().empty()
                                          ? batch.id().substr(0, batch.id().rfind('/'))
                                          : batch.assignment_id()};
  return Read([&](Transaction& transaction) -> absl::StatusOr<std::optional<std::string>> {
    const absl::StatusOr<AssignmentRow> row = AssignmentRow::Find(transaction, name);
    if (!row.ok()) return std::nullopt;
    ASSIGN_OR_RETURN(const StudentRecord record,
                     StudentRecord::Read(transaction, *row, batch.student(), now()));
    const std::optional<marks::GradebookRow> now = record.Mark().row;
    if (!now || now->counted.outcome.batch_id() == batch.id()) return std::nullopt;
    return now->counted.outcome.batch_id();
  });
}

}  // namespace blizzard::store
