#ifndef BLIZZARD_SERVICE_STORE_GRADING_FACTS_H_
#define BLIZZARD_SERVICE_STORE_GRADING_FACTS_H_

#include <absl/status/statusor.h>

#include <map>
#include <optional>
#include <string>

#include "service/marks/facts.h"
#include "service/marks/standing.h"
#include "service/store/grading/assignment_row.h"

// Reading the facts that marks are made from. Damage gives DATA_LOSS, but does not fail the
// transaction, so that a writer can go on without them.
namespace blizzard::store {

absl::StatusOr<marks::AssignmentFacts> ReadAssignmentFacts(Transaction& transaction,
                                                           const AssignmentRow& row);

// Of those whose names are from `first` to `last`. Their jobs' progress is as of `now`.
absl::StatusOr<std::map<std::string, marks::StudentFacts>> ReadStudentFacts(
    Transaction& transaction, const AssignmentRow& row, const std::string& first,
    const std::string& last, absl::Time now);

// Its `student`, `files_digest` and `record`.
std::optional<Row> SelectSubmission(Transaction& transaction, AssignmentKey key, int number);

// All that one student's mark is made from.
struct StudentRecord {
  marks::AssignmentFacts assignment;
  marks::StudentFacts student;

  // It has no submission and no event if the name is unknown.
  static absl::StatusOr<StudentRecord> Read(Transaction& transaction, const AssignmentRow& row,
                                            const std::string& student, absl::Time now);

  // That of whoever made a submission. NOT_FOUND if there is no such submission.
  static absl::StatusOr<StudentRecord> ReadAuthorOf(Transaction& transaction,
                                                    const AssignmentRow& row, int number,
                                                    absl::Time now);

  marks::Standing Mark(const marks::Viewpoint& viewpoint = {}) const {
    return marks::MarkStudent(assignment, student, viewpoint);
  }
};

}  // namespace blizzard::store

#endif  // BLIZZARD_SERVICE_STORE_GRADING_FACTS_H_
