#include "absl/strings/str_cat.h"
#include "service/store/grading/assignment_row.h"
#include "service/store/sql/checksum.h"

namespace blizzard::store {

namespace {

// What the column `assignment` has for a link to a whole course.
constexpr AssignmentKey kWholeCourse = 0;

absl::StatusOr<AssignmentKey> KeyForLinks(Transaction& transaction, const AssignmentName& name) {
  if (name.id.empty()) return kWholeCourse;
  ASSIGN_OR_RETURN(const AssignmentRow row, AssignmentRow::Find(transaction, name));
  return row.key;
}

v1::LinkHolder HolderIn(Transaction& transaction, const Row& link) {
  return RequireRecord<v1::LinkHolder>(transaction, {link.Int64("assignment")},
                                       link.String("record"), "a student's link");
}

// The links that still open something.
constexpr const char* kLiveLinks =
    " FROM links LEFT JOIN assignments ON key = assignment "
    "WHERE (assignment = 0 OR id IS NOT NULL) AND ";

}  // namespace

absl::Status GradingStore::AddLinks(const AssignmentName& name,
                                    const std::map<std::string, v1::LinkHolder>& by_digest) {
  return store_.Write([&](Transaction& transaction) -> absl::Status {
    ASSIGN_OR_RETURN(const AssignmentKey key, KeyForLinks(transaction, name));
    for (const auto& [digest, holder] : by_digest) {
      transaction.Run(
          "INSERT INTO links (digest, owner, assignment, student, record) "
          "VALUES (?1, ?2, ?3, ?4, ?5)",
          {digest, name.owner, key, Blob{holder.student()}, Blob{MakeRecord({key}, holder)}});
    }
    return absl::OkStatus();
  });
}

absl::StatusOr<std::vector<int>> GradingStore::RemoveLinks(
    const AssignmentName& name, const std::vector<std::string>& students) {
  const auto remove = [&](Transaction& transaction) -> absl::StatusOr<std::vector<int>> {
    ASSIGN_OR_RETURN(const AssignmentKey key, KeyForLinks(transaction, name));
    // So that their waiting calls end.
    for (const Row& each :
         transaction.Run("SELECT id FROM assignments WHERE owner = ?1 AND id IS NOT NULL AND "
                         "CAST(?2 AS BIGINT) IN (key, 0)",
                         {name.owner, key})) {
      transaction.Announce(TopicOfAllSubmissions({name.owner, each.String("id")}));
    }
    const std::string sql =
        "DELETE FROM links WHERE owner = ?1 AND CAST(?2 AS BIGINT) IN (assignment, 0) ";
    if (students.empty())
      return std::vector{
          static_cast<int>(transaction.Run(sql + "RETURNING 1", {name.owner, key}).size())};
    std::vector<int> counts;
    for (const std::string& student : students) {
      const Rows removed =
          transaction.Run(sql + "AND student = ?3 RETURNING 1", {name.owner, key, Blob{student}});
      counts.push_back(static_cast<int>(removed.size()));
    }
    return counts;
  };
  return store_.WriteUsingReserve(remove);
}

absl::StatusOr<std::optional<StoredLink>> GradingStore::FindLink(const std::string& digest) {
  return store_.Read([&](Transaction& transaction) -> absl::StatusOr<std::optional<StoredLink>> {
    const Rows rows = transaction.Run(
        absl::StrCat("SELECT assignment, links.owner, id, links.record", kLiveLinks, "digest = ?1"),
        {digest});
    if (rows.empty()) return std::nullopt;
    const Row& row = rows[0];
    return StoredLink{{row.String("owner"), row.Optional<std::string>("id").value_or(""),
                       row.Int64("assignment")},
                      HolderIn(transaction, row)};
  });
}

absl::StatusOr<std::vector<v1::LinkHolder>> GradingStore::LinkHolders(AssignmentKey key) {
  return store_.Read([&](Transaction& transaction) -> absl::StatusOr<std::vector<v1::LinkHolder>> {
    std::vector<v1::LinkHolder> holders;
    for (const Row& row :
         transaction.Run("SELECT assignment, record FROM links WHERE assignment = ?1", {key}))
      holders.push_back(HolderIn(transaction, row));
    return holders;
  });
}

absl::StatusOr<bool> GradingStore::HasLinks(const std::string& owner) {
  return store_.Read([&](Transaction& transaction) -> absl::StatusOr<bool> {
    return transaction.Any(absl::StrCat("SELECT 1", kLiveLinks, "links.owner = ?1 LIMIT 1"),
                           {owner});
  });
}

}  // namespace blizzard::store
