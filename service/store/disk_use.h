#ifndef BLIZZARD_SERVICE_STORE_DISK_USE_H_
#define BLIZZARD_SERVICE_STORE_DISK_USE_H_

#include <absl/status/status.h>

#include <cstdint>
#include <string>

#include "service/store/grading/assignment_row.h"

// Who has stored how much. A batch, an assignment, a submission and an upload each have a column
// `bytes`, and the table `disk_use` has each owner's total. The figures are those of the data, with
// a little for each row, and so are only about what the database takes.
//
// Every change locks the owner's total, so a transaction makes it after all its other locks.
namespace blizzard::store {

// What a case's row and its entries in the indices take, besides its name and its result.
inline constexpr int64_t kBytesOfRow = 100;

// What a test's run, input and result usually take on disk, with room to spare.
inline constexpr int64_t kRoomForTest = 2000;

// The sum of their column `bytes`.
int64_t BytesIn(const Rows& rows);

// The last three also charge the owner.
void ChargeOwner(Transaction& transaction, const std::string& owner, int64_t bytes);
void ChargeBatch(Transaction& transaction, BatchKey key, const std::string& owner, int64_t bytes);
void ChargeAssignment(Transaction& transaction, const AssignmentRow& row, int64_t bytes);
void ChargeSubmission(Transaction& transaction, AssignmentKey key, int number,
                      const std::string& owner, int64_t bytes);

// For what has been deleted.
inline void Refund(Transaction& transaction, const std::string& owner, int64_t bytes) {
  ChargeOwner(transaction, owner, -bytes);
}

// With its submissions, but not the batches of its regrades.
int64_t BytesOfAssignment(Transaction& transaction, AssignmentKey key);

v1::DiskUse StudentsUse(Transaction& transaction, const Quotas& quotas, const AssignmentRow& row,
                        const std::string& student);

// FAILED_PRECONDITION if the owner or the student has stored more than their quota, or would with
// `more`.
absl::Status CheckOwnersQuota(Transaction& transaction, const Quotas& quotas,
                              const std::string& owner, int64_t more = 0);
absl::Status CheckStudentsQuota(Transaction& transaction, const Quotas& quotas,
                                const AssignmentRow& row, const std::string& student, int64_t more);

}  // namespace blizzard::store

#endif  // BLIZZARD_SERVICE_STORE_DISK_USE_H_
