#include <map>
#include <optional>
#include <string>
#include <vector>

#include "proto/support/status_macros.h"
#include "service/store/grading/assignment_row.h"
#include "service/store/grading/grading_store.h"
#include "service/store/sql/checksum.h"

namespace blizzard::store {

absl::Status GradingStore::AddLinks(const AssignmentName& name,
                                    const std::map<std::string, v1::LinkHolder>& by_digest) {
  return store_.Write([&](Transaction& transaction) -> absl::Status {
    ASSIGN_OR_RETURN(const AssignmentRow row, AssignmentRow::Find(transaction, name));
    for (const auto& [digest, holder] : by_digest) {
      transaction.Run(
          "INSERT INTO links (digest, assignment, student, record) VALUES (?1, ?2, ?3, ?4)",
          {digest, row.key, Blob{holder.student()},
           Blob{AppendChecksum({row.key}, holder.SerializeAsString())}});
    }
    return absl::OkStatus();
  });
}

absl::StatusOr<std::vector<int>> GradingStore::RemoveLinks(
    const AssignmentName& name, const std::vector<std::string>& students) {
  return store_.WriteUsingReserve(
      [&](Transaction& transaction) -> absl::StatusOr<std::vector<int>> {
        ASSIGN_OR_RETURN(const AssignmentRow row, AssignmentRow::Find(transaction, name));
        transaction.Announce(TopicOfAllSubmissions(name));  // So that their waiting calls end.
        if (students.empty()) {
          const Rows removed = transaction.Run(
              "DELETE FROM links WHERE assignment = ?1 RETURNING assignment", {row.key});
          return std::vector{static_cast<int>(removed.size())};
        }
        std::vector<int> counts;
        for (const std::string& student : students) {
          const Rows removed = transaction.Run(
              "DELETE FROM links WHERE assignment = ?1 AND student = ?2 RETURNING assignment",
              {row.key, Blob{student}});
          counts.push_back(static_cast<int>(removed.size()));
        }
        return counts;
      });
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

}  // namespace blizzard::store
