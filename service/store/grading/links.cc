#include "service/store/disk_use.h"
#include "service/store/grading/assignment_row.h"
#include "service/store/sql/checksum.h"

namespace blizzard::store {

// Who is in a class: the students' links, and each owner's roster.

absl::Status GradingStore::AddLinks(const AssignmentName& name,
                                    const std::map<std::string, v1::LinkHolder>& by_digest) {
  return store_.Write([&](Transaction& transaction) -> absl::Status {
    ASSIGN_OR_RETURN(const AssignmentRow row, AssignmentRow::Find(transaction, name));
    for (const auto& [digest, holder] : by_digest) {
      transaction.Run(
          "INSERT INTO links (digest, assignment, student, record) VALUES (?1, ?2, ?3, ?4)",
          {digest, row.key, Blob{holder.student()}, Blob{MakeRecord({row.key}, holder)}});
    }
    return absl::OkStatus();
  });
}

absl::StatusOr<std::vector<int>> GradingStore::RemoveLinks(
    const AssignmentName& name, const std::vector<std::string>& students) {
  const auto remove = [&](Transaction& transaction) -> absl::StatusOr<std::vector<int>> {
    ASSIGN_OR_RETURN(const AssignmentRow row, AssignmentRow::Find(transaction, name));
    transaction.Announce(TopicOfAllSubmissions(name));  // So that their waiting calls end.
    const std::string sql = "DELETE FROM links WHERE assignment = ?1 ";
    if (students.empty())
      return std::vector{static_cast<int>(transaction.Run(sql + "RETURNING 1", {row.key}).size())};
    std::vector<int> counts;
    for (const std::string& student : students) {
      const Rows removed =
          transaction.Run(sql + "AND student = ?2 RETURNING 1", {row.key, Blob{student}});
      counts.push_back(static_cast<int>(removed.size()));
    }
    return counts;
  };
  return store_.WriteUsingReserve(remove);
}

absl::StatusOr<std::optional<StoredLink>> GradingStore::FindLink(const std::string& digest) {
  return store_.Read([&](Transaction& transaction) -> absl::StatusOr<std::optional<StoredLink>> {
    const Rows rows = transaction.Run(
        "SELECT key, owner, id, links.record FROM links JOIN assignments ON key = assignment "
        "WHERE digest = ?1 AND id IS NOT NULL",
        {digest});
    if (rows.empty()) return std::nullopt;
    const Row& row = rows[0];
    return StoredLink{{row.String("owner"), row.String("id"), row.Int64("key")},
                      RequireRecord<v1::LinkHolder>(transaction, {row.Int64("key")},
                                                    row.String("record"), "a student's link")};
  });
}

absl::StatusOr<bool> GradingStore::HasLinks(const std::string& owner) {
  return store_.Read([&](Transaction& transaction) -> absl::StatusOr<bool> {
    return transaction.Any(
        "SELECT 1 FROM assignments JOIN links ON key = assignment "
        "WHERE owner = ?1 AND id IS NOT NULL LIMIT 1",
        {owner});
  });
}

absl::Status GradingStore::PutRoster(const std::string& owner, const v1::File& file) {
  const std::string bytes = file.SerializeAsString();
  return store_.Write([&](Transaction& transaction) {
    const Rows before =
        transaction.SelectForUpdate("SELECT file FROM rosters WHERE owner = ?1", {owner});
    const int64_t growth =
        std::ssize(bytes) - (before.empty() ? 0 : std::ssize(before[0].String("file")));
    if (growth > 0) RETURN_IF_ERROR(CheckOwnersQuota(transaction, store_.quotas(), owner, growth));
    transaction.Run(
        "INSERT INTO rosters (owner, file) VALUES (?1, ?2) ON CONFLICT (owner) DO UPDATE SET file "
        "= ?2",
        {owner, Blob{bytes}});
    ChargeOwner(transaction, owner, growth);
    return absl::OkStatus();
  });
}

absl::StatusOr<std::optional<v1::File>> GradingStore::GetRoster(const std::string& owner) {
  return store_.Read([&](Transaction& transaction) -> absl::StatusOr<std::optional<v1::File>> {
    const Rows rows = transaction.Run("SELECT file FROM rosters WHERE owner = ?1", {owner});
    if (rows.empty()) return std::nullopt;
    if (v1::File file; file.ParseFromString(rows[0].String("file"))) return file;
    return Damaged("a roster does not parse");
  });
}

}  // namespace blizzard::store
