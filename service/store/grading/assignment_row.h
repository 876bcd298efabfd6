#ifndef BLIZZARD_SERVICE_STORE_GRADING_ASSIGNMENT_ROW_H_
#define BLIZZARD_SERVICE_STORE_GRADING_ASSIGNMENT_ROW_H_

#include <absl/status/status.h>
#include <absl/status/statusor.h>
#include <absl/time/time.h>

#include <cstdint>
#include <optional>
#include <string>

#include "service/store/grading/grading_store.h"
#include "service/store/sql/transaction.h"

namespace blizzard::store {

// A row of the `assignments` table. A write transaction finds it, and so locks it, before it adds a
// revision, an event, a submission or a result, and saves it last.
struct AssignmentRow {
  // What From needs.
  static constexpr const char* kSelect = "SELECT key, owner, id, record FROM assignments";

  AssignmentKey key;
  AssignmentName name;
  v1::Assignment assignment;

  // A damaged row fails the transaction.
  static AssignmentRow From(Transaction& transaction, const Row& selected);

  // NOT_FOUND if there is none, or it has been deleted.
  static absl::StatusOr<AssignmentRow> Find(Transaction& transaction, const AssignmentName& name);
  static absl::StatusOr<AssignmentRow> Find(Transaction& transaction, AssignmentKey key);

  // The same, but it gives nothing for a damaged one either.
  static std::optional<AssignmentRow> FindIfIntact(Transaction& transaction, AssignmentKey key);

  // Sets update_time for a change, and returns it in microseconds. Each is later than the one
  // before, whatever the replicas' clocks say, so these times also put an assignment's changes in
  // order.
  int64_t Touch(absl::Time now);

  // Adds an event to the history, by whoever found the row, and at update_time. Returns it so.
  v1::Event Record(Transaction& transaction, v1::Event event);

  // The same for an event that has its time and author.
  void Append(Transaction& transaction, const v1::Event& event);

  // Also ends a regrade that has no submission left, and wakes those who wait for the assignment.
  void Save(Transaction& transaction);
};

// A missing or damaged record fails the transaction. The tests are as in stored_cases.h.
v1::PutAssignmentRequest ReadRevision(Transaction& transaction, const AssignmentRow& row,
                                      int revision);
v1::CreateSubmissionRequest ReadSource(Transaction& transaction, AssignmentKey key, int number);

// For ChangeSignal.
std::string TopicOf(const AssignmentName& name);
std::string TopicOf(const AssignmentName& name, int submission);
std::string TopicOfAllSubmissions(const AssignmentName& name);

// `assignment "x"`, for messages.
std::string Mention(const AssignmentName& name);

// Marks the assignment of a row from kSelect as deleted, even if it is damaged, and logs what it
// held.
v1::Assignment MarkAssignmentDeleted(Transaction& transaction, const Row& selected,
                                     const char* cause);

// Hides one assignment that has been idle, and past all its due and closing times, since before
// `limit`. False if there is none.
bool ExpireAssignment(Transaction& transaction, absl::Time limit);

// Removes about `rows` small rows of a deleted assignment. False if there is none.
bool PurgeAssignment(Transaction& transaction, int rows);

// RESOURCE_EXHAUSTED if the disk is known to lack room for that many more bytes.
absl::Status RequireRoom(Transaction& transaction, int64_t bytes);

}  // namespace blizzard::store

#endif  // BLIZZARD_SERVICE_STORE_GRADING_ASSIGNMENT_ROW_H_
