#ifndef BLIZZARD_SERVICE_STORE_SQL_SQLITE_H_
#define BLIZZARD_SERVICE_STORE_SQL_SQLITE_H_

#include <absl/status/statusor.h>

#include <memory>
#include <string>

#include "service/store/sql/database.h"

namespace blizzard::store {

// Opens or creates a SQLite file, for this server alone. With `check`, it first
// reads the whole file for damage.
//
// An existing file is not changed before the first write connection, so one that
// is refused here, or by the store for its version, is left as it was.
absl::StatusOr<std::unique_ptr<Database>> OpenSqlite(const std::string& path, bool check = true);

// A database that lasts only as long as this object, for a command that stores nothing.
absl::StatusOr<std::unique_ptr<Database>> OpenSqliteInMemory();

}  // namespace blizzard::store

#endif  // BLIZZARD_SERVICE_STORE_SQL_SQLITE_H_
