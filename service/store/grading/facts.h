#ifndef BLIZZARD_SERVICE_STORE_GRADING_FACTS_H_
#define BLIZZARD_SERVICE_STORE_GRADING_FACTS_H_

#include <absl/status/statusor.h>

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "service/marks/facts.h"
#include "service/marks/standing.h"
#include "service/store/grading/assignment_row.h"

// Reading the facts that marks are made from. Damage gives DATA_LOSS, but does not fail the
// transaction, so that a writer can go on without them.

namespace blizzard::store {

absl::StatusOr<marks::AssignmentFacts> ReadAssignmentFacts(Transaction& transaction,
                                                           const AssignmentRow& row);

// Of those whose names are from `first` to `last`.
absl::StatusOr<std::map<std::string, marks::StudentFacts>> ReadStudentFacts(
    Transaction& transaction, const AssignmentRow& row, const std::string& first,
    const std::string& last);

// Its `student`, `files_digest` and `record`.
std::optional<Row> SelectSubmission(Transaction& transaction, AssignmentKey key, int number);

// The submission that the student's files were when a folder was last read, or 0.
int LastImported(Transaction& transaction, AssignmentKey key, const std::string& student);

// Of the jobs whose students are from `first` to `last`, by their numbers.
std::map<int64_t, marks::Progress> ReadProgress(Transaction& transaction, AssignmentKey key,
                                                const Blob& first, const Blob& last);

// All that one student's mark is made from.
struct StudentRecord {
  marks::AssignmentFacts assignment;
  marks::StudentFacts student;

  // It has no submission and no event if the name is unknown.
  static absl::StatusOr<StudentRecord> Read(Transaction& transaction, const AssignmentRow& row,
                                            const std::string& student);

  // That of whoever made a submission. NOT_FOUND if there is no such submission.
  static absl::StatusOr<StudentRecord> ReadAuthorOf(Transaction& transaction,
                                                    const AssignmentRow& row, int number);

  marks::Standing Mark(const marks::Viewpoint& viewpoint = {}) const {
    return marks::MarkStudent(assignment, student, viewpoint);
  }
};

// events.cc. Making the events of an assignment's history.

// The reason of a decision that came as an entry of Marking.students.
inline constexpr const char* kFromSettings = "from the settings";

// It has no time or author yet.
v1::Event RevisionEvent(int number, const v1::PutAssignmentRequest& revision,
                        const std::vector<std::string>& changes);

// Records a decision, and queues what it calls for. Returns its event, or nothing if it would
// change nothing. The caller saves `row`.
absl::StatusOr<std::optional<v1::Event>> RecordDecision(Transaction& transaction,
                                                        AssignmentRow& row,
                                                        const std::string& student,
                                                        const v1::Decision& decision,
                                                        const std::string& reason);

// Records a rejudging of the record's student, or with an empty name of the class, adds it to
// `record`, and restarts their jobs. The caller queues the rest, and saves `row`.
void RecordRejudging(Transaction& transaction, AssignmentRow& row, StudentRecord& record,
                     const std::string& reason, const std::string& request_id);

// Whether anyone of this name has a submission or a link.
bool IsKnownStudent(Transaction& transaction, const AssignmentRow& row, const std::string& student);

}  // namespace blizzard::store

#endif  // BLIZZARD_SERVICE_STORE_GRADING_FACTS_H_
