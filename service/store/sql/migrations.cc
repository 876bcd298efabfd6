#include "service/store/sql/migrations.h"

#include <absl/strings/str_cat.h>

#include <iterator>
#include <set>

#include "proto/support/status_macros.h"
#include "service/store/sql/transaction.h"

namespace blizzard::store {
namespace {

absl::StatusOr<int64_t> ReadVersion(Transaction& transaction, int64_t newest) {
  const Rows rows = transaction.Run("SELECT version FROM schema_version");
  if (rows.size() != 1 || rows[0].Int64("version") < 1) {
    return Damaged("it has no schema version");
  }
  const int64_t version = rows[0].Int64("version");
  if (version <= newest) return version;
  return absl::FailedPreconditionError(absl::StrCat("it has schema version ", version,
                                                    ", but this server knows only up to ", newest,
                                                    "; use a newer blizzard-server"));
}

// 0 for a blank database.
absl::StatusOr<int64_t> FindVersion(Transaction& transaction, const Dialect& dialect,
                                    int64_t newest) {
  std::set<std::string> tables;
  for (const Row& row : transaction.Run(dialect.list_tables)) tables.insert(row.String("name"));
  if (tables.empty()) return 0;
  if (tables.contains("schema_version") && tables.contains("chunks")) {
    return ReadVersion(transaction, newest);
  }
  return absl::FailedPreconditionError("it holds another program's tables; name an empty one");
}

}  // namespace

absl::Status Migrate(Database& database, std::span<const Migration> migrations) {
  const int64_t newest = std::ssize(migrations);
  const auto read_version = [&](Transaction& transaction) {
    return FindVersion(transaction, database.dialect(), newest);
  };
  const absl::StatusOr<int64_t> found = Transact(database, Access::kRead, read_version);
  if (!found.ok() || *found == newest) return found.status();

  absl::Status migrated =
      Transact(database, Access::kWriteUsingReserve, [&](Transaction& transaction) {
        // Read again under the lock, in case another server has been quicker.
        if (!database.dialect().lock_schema.empty())
          transaction.Run(database.dialect().lock_schema);
        ASSIGN_OR_RETURN(const int64_t version, read_version(transaction));
        for (const Migration& migration : migrations.subspan(version)) {
          for (const std::string& sql : migration.statements) transaction.Run(sql);
        }
        for (const Migration& migration : migrations.subspan(version)) {
          if (migration.then != nullptr) migration.then(transaction);
        }
        transaction.Run("UPDATE schema_version SET version = ?1", {newest});
        return absl::OkStatus();
      });
  if (!absl::IsResourceExhausted(migrated)) return migrated;
  return absl::ResourceExhaustedError("its disk is too full to set up the tables; free a few MiB");
}

absl::Status CheckVersion(Database& database, std::span<const Migration> migrations) {
  return Transact(database, Access::kRead, [&](Transaction& transaction) {
    const absl::StatusOr<int64_t> version = ReadVersion(transaction, std::ssize(migrations));
    if (!version.ok() || *version == std::ssize(migrations)) return version.status();
    return absl::FailedPreconditionError("its schema has become older; restart this server");
  });
}

}  // namespace blizzard::store
