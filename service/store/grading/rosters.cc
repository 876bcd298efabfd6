#include <algorithm>
#include <string>

#include "service/store/disk_use.h"
#include "service/store/grading/grading_store.h"
#include "service/store/sql/checksum.h"

namespace blizzard::store {

absl::Status GradingStore::PutRoster(const std::string& owner, const marks::StoredRoster& roster,
                                     int64_t before) {
  return store_.Write([&](Transaction& transaction) {
    const int64_t version = std::max(before + 1, absl::ToUnixMicros(transaction.now()));
    const std::string record = MakeRecord({version}, roster);
    const int64_t growth =
        std::ssize(record) -
        BytesIn(transaction.Run("SELECT length(record) AS bytes FROM rosters WHERE owner = ?1",
                                {owner}));
    if (growth > 0) RETURN_IF_ERROR(CheckOwnersQuota(transaction, store_.quotas(), owner, growth));
    const bool is_stored = transaction.Any(
        "INSERT INTO rosters (owner, version, record) VALUES (?1, ?2, ?3) ON CONFLICT (owner) "
        "DO UPDATE SET version = ?2, record = ?3 WHERE rosters.version = ?4 RETURNING 1",
        {owner, version, Blob{record}, before});
    if (!is_stored) return absl::UnavailableError("another roster was stored just now; try again");
    ChargeOwner(transaction, owner, growth);
    return absl::OkStatus();
  });
}

absl::StatusOr<RosterVersion> GradingStore::GetRoster(const std::string& owner, int64_t known) {
  return store_.Read([&](Transaction& transaction) -> absl::StatusOr<RosterVersion> {
    const Rows rows = transaction.Run(
        "SELECT version, CASE WHEN version <> ?2 THEN record END AS record FROM rosters "
        "WHERE owner = ?1",
        {owner, known});
    if (rows.empty()) return RosterVersion();
    const int64_t version = rows[0].Int64("version");
    if (version == known) return RosterVersion{version};
    return RosterVersion{
        version, RequireRecord<marks::StoredRoster>(transaction, {version},
                                                    rows[0].String("record"), "the roster")};
  });
}

}  // namespace blizzard::store
