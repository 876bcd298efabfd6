#include "service/store/rosters.h"

#include <cstdint>

#include "proto/support/status_macros.h"
#include "service/store/disk_use.h"
#include "service/store/sql/database.h"
#include "service/store/sql/row.h"
#include "service/store/sql/transaction.h"

namespace blizzard::store {

absl::Status Rosters::Put(const std::string& owner, const v1::File& file) {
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
    growth > 0 ? ChargeOwner(transaction, owner, growth) : Refund(transaction, owner, -growth);
    return absl::OkStatus();
  });
}

absl::StatusOr<std::optional<v1::File>> Rosters::Get(const std::string& owner) {
  return store_.Read([&](Transaction& transaction) -> absl::StatusOr<std::optional<v1::File>> {
    const Rows rows = transaction.Run("SELECT file FROM rosters WHERE owner = ?1", {owner});
    if (rows.empty()) return std::nullopt;
    if (v1::File file; file.ParseFromString(rows[0].String("file"))) return file;
    return Damaged("a roster does not parse");
  });
}

}  // namespace blizzard::store
