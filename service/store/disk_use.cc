#include "service/store/disk_use.h"

#include <absl/strings/str_cat.h>

#include "proto/sizes.h"

namespace blizzard::store {
namespace {

constexpr int64_t kUsualOwnersQuota = int64_t{20} << 30;
constexpr int64_t kUsualStudentsQuota = 64 << 20;
constexpr int64_t kNoQuota = std::numeric_limits<int64_t>::max();

// However many tests there are, the usual quota has room for this many hand-ins.
constexpr int kMinHandIns = 20;

int64_t BytesOf(Transaction& transaction, const std::string& owner) {
  return BytesIn(transaction.Run("SELECT bytes FROM disk_use WHERE owner = ?1", {owner}));
}

// Three quarters of the space that the other owners have left, if that is known.
int64_t ShareOfDisk(Transaction& transaction, int64_t used) {
  const std::optional<int64_t> room = transaction.Room();
  return room ? std::max<int64_t>(used + *room, 0) / 4 * 3 : kNoQuota;
}

v1::DiskUse OwnersUse(Transaction& transaction, const Quotas& quotas, const std::string& owner) {
  v1::DiskUse use;
  use.set_bytes(BytesOf(transaction, owner));
  if (quotas.owner_bytes) {
    use.set_quota(*quotas.owner_bytes);
  } else if (quotas.has_many_owners) {
    use.set_quota(std::min(kUsualOwnersQuota, ShareOfDisk(transaction, use.bytes())));
  }
  return use;
}

int64_t StudentsQuota(Transaction& transaction, const Quotas& quotas, const AssignmentRow& row) {
  if (quotas.student_bytes) return *quotas.student_bytes;
  const int64_t for_class = quotas.owner_bytes
                                ? *quotas.owner_bytes
                                : ShareOfDisk(transaction, BytesOf(transaction, row.name.owner));
  return std::max(std::min(kUsualStudentsQuota, for_class / 8),
                  kMinHandIns * kRoomForTest * row.assignment.test_count());
}

bool IsOver(const v1::DiskUse& use, int64_t more) {
  return use.has_quota() && use.bytes() + more > use.quota();
}

}  // namespace

int64_t BytesIn(const Rows& rows) {
  int64_t bytes = 0;
  for (const Row& row : rows) bytes += row.Int64("bytes");
  return bytes;
}

void ChargeOwner(Transaction& transaction, const std::string& owner, int64_t bytes) {
  if (bytes == 0) return;
  transaction.Run(
      "INSERT INTO disk_use (owner, bytes) VALUES (?1, ?2) "
      "ON CONFLICT (owner) DO UPDATE SET bytes = disk_use.bytes + ?2",
      {owner, bytes});
}

void ChargeBatch(Transaction& transaction, BatchKey key, const std::string& owner, int64_t bytes) {
  transaction.Run("UPDATE batches SET bytes = bytes + ?2 WHERE key = ?1", {key, bytes});
  ChargeOwner(transaction, owner, bytes);
}

void ChargeAssignment(Transaction& transaction, const AssignmentRow& row, int64_t bytes) {
  transaction.Run("UPDATE assignments SET bytes = bytes + ?2 WHERE key = ?1", {row.key, bytes});
  ChargeOwner(transaction, row.name.owner, bytes);
}

void ChargeSubmission(Transaction& transaction, AssignmentKey key, int number,
                      const std::string& owner, int64_t bytes) {
  transaction.Run(
      "UPDATE submissions SET bytes = bytes + ?3 WHERE assignment = ?1 AND submission = ?2",
      {key, number, bytes});
  ChargeOwner(transaction, owner, bytes);
}

int64_t BytesOfAssignment(Transaction& transaction, AssignmentKey key) {
  return BytesIn(
      transaction.Run("SELECT bytes + (SELECT CAST(COALESCE(SUM(bytes), 0) AS BIGINT) FROM "
                      "submissions WHERE assignment = ?1) AS bytes FROM assignments WHERE key = ?1",
                      {key}));
}

v1::DiskUse StudentsUse(Transaction& transaction, const Quotas& quotas, const AssignmentRow& row,
                        const std::string& student) {
  v1::DiskUse use;
  // BETWEEN pins the index, as transaction.h explains.
  use.set_bytes(BytesIn(transaction.Run(
      "SELECT CAST(COALESCE(SUM(bytes), 0) AS BIGINT) AS bytes FROM (SELECT bytes FROM submissions "
      "WHERE assignment = ?1 AND student BETWEEN ?2 AND ?2 ORDER BY student, submission) AS own",
      {row.key, Blob{student}})));
  use.set_quota(StudentsQuota(transaction, quotas, row));
  return use;
}

absl::Status CheckOwnersQuota(Transaction& transaction, const Quotas& quotas,
                              const std::string& owner, int64_t more) {
  const v1::DiskUse use = OwnersUse(transaction, quotas, owner);
  if (!IsOver(use, more)) return absl::OkStatus();
  return absl::FailedPreconditionError(absl::StrCat(
      "this would take ", owner, " past their quota of ", SizeText(use.quota()),
      "; the staff can delete batches or assignments, or the operator can raise --owner-quota"));
}

absl::Status CheckStudentsQuota(Transaction& transaction, const Quotas& quotas,
                                const AssignmentRow& row, const std::string& student,
                                int64_t more) {
  const v1::DiskUse use = StudentsUse(transaction, quotas, row, student);
  if (!IsOver(use, more)) return absl::OkStatus();
  return absl::FailedPreconditionError(
      absl::StrCat("the student's hand-ins take ", SizeText(use.bytes()),
                   ", and this one would pass their quota of ", SizeText(use.quota()),
                   "; the staff can make room with student --free-space"));
}

absl::StatusOr<v1::DiskUse> GradingStore::DiskUseOf(const AssignmentName& name,
                                                    const std::string& student) {
  return store_.Read([&](Transaction& transaction) -> absl::StatusOr<v1::DiskUse> {
    ASSIGN_OR_RETURN(const AssignmentRow row, AssignmentRow::Find(transaction, name));
    return StudentsUse(transaction, store_.quotas(), row, student);
  });
}

absl::StatusOr<v1::DiskUse> GradingStore::DiskUseOf(const std::string& owner) {
  return store_.Read([&](Transaction& transaction) -> absl::StatusOr<v1::DiskUse> {
    return OwnersUse(transaction, store_.quotas(), owner);
  });
}

}  // namespace blizzard::store
