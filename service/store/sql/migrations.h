#ifndef BLIZZARD_SERVICE_STORE_SQL_MIGRATIONS_H_
#define BLIZZARD_SERVICE_STORE_SQL_MIGRATIONS_H_

#include <span>
#include <string>
#include <vector>

#include "service/store/sql/database.h"

namespace blizzard::store {

class Transaction;

// What takes a database from one version to the next.
struct Migration {
  std::vector<std::string> statements;

  // For what SQL cannot do. It runs after the last migration's statements, so it sees the newest
  // tables and may use the rest of the store.
  void (*then)(Transaction&) = nullptr;
};

// Runs the migrations that the database lacks, all in one write transaction.
// FAILED_PRECONDITION, with nothing written, if the database is newer than they are.
absl::Status Migrate(Database& database, std::span<const Migration> migrations);

// FAILED_PRECONDITION unless the database is still as Migrate left it.
absl::Status CheckVersion(Database& database, std::span<const Migration> migrations);

}  // namespace blizzard::store

#endif  // BLIZZARD_SERVICE_STORE_SQL_MIGRATIONS_H_
