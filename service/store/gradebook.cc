#include <functional>
#include <optional>
#include <string>
#include <utility>

#include "proto/times.h"
#include "service/base/status_macros.h"
#include "service/store/grading_store.h"
#include "service/store/submission_row.h"

namespace blizzard::store {
namespace {

// How many rows one statement reads.
constexpr int kRowsTogether = 100;

// For each student after ?2: the submission that counted at the time ?3, the result that it had
// then under the revision ?4, and whether it has a job now.
constexpr const char* kSelectStudents = R"(
    SELECT student, counted,
           (SELECT record FROM results
            WHERE assignment = ?1 AND submission BETWEEN counted AND counted
              AND ended <= ?3 AND revision <= ?4
            ORDER BY submission DESC, ended DESC LIMIT 1),
           (SELECT 1 FROM jobs WHERE assignment = ?1 AND submission = counted)
    FROM (SELECT student,
                 (SELECT submission FROM submissions
                  WHERE assignment = ?1 AND student BETWEEN students.student AND students.student
                    AND created <= ?3
                  ORDER BY student DESC, submission DESC LIMIT 1) AS counted
          FROM students WHERE assignment = ?1 AND student > ?2 ORDER BY student LIMIT ?5) AS page)";

int RevisionShownAt(Transaction& transaction, const AssignmentRow& row,
                    std::optional<absl::Time> at) {
  if (!at) return row.assignment.marks_revision();
  const Rows shown = transaction.Run(
      "SELECT MAX(revision) FROM revisions WHERE assignment = ?1 AND published <= ?2",
      {row.key, absl::ToUnixMicros(*at)});
  return shown.empty() ? 0 : static_cast<int>(shown[0][0].number);
}

// A regrade that has failed must not take away the marks that the submission had before it.
v1::Submission WithEarlierMarks(Transaction& transaction, AssignmentKey key, int64_t number,
                                v1::Submission result) {
  if (result.state() != v1::Submission::STATE_FAILED) return result;
  for (const Row& row : transaction.Run("SELECT record FROM results WHERE assignment = ?1 AND "
                                        "submission BETWEEN ?2 AND ?2 AND ended < ?3 "
                                        "ORDER BY submission DESC, ended DESC",
                                        {key, number, MicrosOf(result.end_time())})) {
    v1::Submission earlier = UnsealSubmission(transaction, key, number, row[0].bytes);
    if (!earlier.has_points()) continue;
    earlier.set_regrade_failed(true);
    earlier.set_note(result.note());
    return earlier;
  }
  return result;
}

// `selected` is from kSelectStudents.
v1::Submission RowOf(Transaction& transaction, AssignmentKey key, const Row& selected, bool is_past,
                     absl::Time now) {
  const int64_t number = selected[1].number;
  if (!selected[2].bytes.empty()) {
    v1::Submission result = WithEarlierMarks(
        transaction, key, number, UnsealSubmission(transaction, key, number, selected[2].bytes));
    if (is_past || selected[3].number == 0) return result;
    if (result.state() == v1::Submission::STATE_GRADED) {
      result.set_regrading(true);
      result.set_regrade_failed(false);
      result.set_note(CurrentSubmission(transaction, key, number, now).note());
      return result;
    }
  } else if (is_past) {
    const Rows first = transaction.Run(
        "SELECT record FROM results WHERE assignment = ?1 AND submission BETWEEN ?2 AND ?2 ORDER "
        "BY submission, ended LIMIT 1",
        {key, number});
    if (!first.empty()) return UnsealSubmission(transaction, key, number, first[0][0].bytes);
  }
  return CurrentSubmission(transaction, key, number, now);
}

}  // namespace

absl::StatusOr<GradebookHead> GradingStore::FindGradebook(const AssignmentName& name,
                                                          std::optional<absl::Time> at) {
  return store_.Read([&](Transaction& transaction) -> absl::StatusOr<GradebookHead> {
    ASSIGN_OR_RETURN(const AssignmentRow row, AssignmentRow::Find(transaction, name));
    return GradebookHead{row.key, row.assignment, RevisionShownAt(transaction, row, at)};
  });
}

absl::Status GradingStore::ScanGradebook(const GradebookQuery& query,
                                         const std::function<bool(v1::Submission)>& visit) {
  return store_.Read([&](Transaction& transaction) {
    ASSIGN_OR_RETURN(const AssignmentRow row, AssignmentRow::Find(transaction, query.key));
    if (query.after_submission > row.assignment.submission_count()) return absl::OkStatus();
    std::string last =
        query.after_submission == 0
            ? ""
            : QueuedSubmission(transaction, row.key, query.after_submission).student();
    const int64_t at = absl::ToUnixMicros(query.at.value_or(absl::InfiniteFuture()));
    while (true) {
      const Rows students = transaction.Run(
          kSelectStudents, {row.key, Blob{last}, at, query.revision, kRowsTogether});
      for (const Row& each : students) {
        const bool had_handed_in = each[1].number != 0;
        if (had_handed_in &&
            !visit(RowOf(transaction, row.key, each, query.at.has_value(), store_.clock_())))
          return absl::OkStatus();
      }
      if (std::ssize(students) < kRowsTogether) return absl::OkStatus();
      last = students.back()[0].bytes;
    }
  });
}

absl::StatusOr<SubmissionPage> GradingStore::ResultsAfter(const AssignmentName& name,
                                                          int64_t position) {
  return store_.Read([&](Transaction& transaction) -> absl::StatusOr<SubmissionPage> {
    ASSIGN_OR_RETURN(AssignmentRow row, AssignmentRow::Find(transaction, name));
    SubmissionPage page = {row.key, std::move(row.assignment)};
    size_t bytes = 0;
    for (const Row& each : transaction.Run("SELECT submission, record FROM results WHERE "
                                           "assignment = ?1 AND ended > ?2 ORDER BY ended LIMIT ?3",
                                           {page.key, position, kRowsTogether + 1})) {
      if (!AddToPage(UnsealSubmission(transaction, page.key, each[0].number, each[1].bytes),
                     kRowsTogether, bytes, page))
        break;
    }
    return page;
  });
}

}  // namespace blizzard::store
