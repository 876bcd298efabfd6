#ifndef BLIZZARD_SERVICE_STORE_GRADING_EVENTS_H_
#define BLIZZARD_SERVICE_STORE_GRADING_EVENTS_H_

#include <absl/status/statusor.h>

#include <optional>
#include <string>
#include <vector>

#include "service/store/grading/assignment_row.h"
#include "service/store/grading/facts.h"

// Making the events of an assignment's history.
namespace blizzard::store {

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
                                                        const std::string& reason, absl::Time now);

// Records a rejudging of the record's student, or with an empty name of the class, adds it to
// `record`, and restarts their jobs. The caller queues the rest, and saves `row`.
void RecordRejudging(Transaction& transaction, AssignmentRow& row, StudentRecord& record,
                     const std::string& reason, const std::string& request_id, absl::Time now);

// Whether anyone of this name has a submission or a link.
bool IsKnownStudent(Transaction& transaction, AssignmentKey key, const std::string& student);

}  // namespace blizzard::store

#endif  // BLIZZARD_SERVICE_STORE_GRADING_EVENTS_H_
