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

// Those that make version 1 from nothing, then version 2, and so on. Never change
// one that has been released: add another.
std::vector<Migration> Migrations(const Dialect& dialect);

// Runs the migrations that the database lacks, all in one write transaction.
// FAILED_PRECONDITION, with nothing written, if the database is newer than they are.
absl::Status Migrate(Database& database, std::span<const Migration> migrations);

// FAILED_PRECONDITION unless the database is still as Migrate left it.
absl::Status CheckVersion(Database& database, std::span<const Migration> migrations);

// The steps that SQL cannot do, in older_data.cc. They leave what is damaged as it is, so that the
// rest of the database opens.

// Version 3: lists each batch in `batch_terms`.
void IndexOlderBatches(Transaction& transaction);

// Version 5: gives each assignment the events that its revisions imply, and queues the earlier
// submissions that may now count.
void AddHistoryToOlderAssignments(Transaction& transaction);

// Version 6: sets Batch.student where release 1.0.0's `grade` had named the student in a label.
void NameStudentsOfOlderBatches(Transaction& transaction);

}  // namespace blizzard::store

#endif  // BLIZZARD_SERVICE_STORE_SQL_MIGRATIONS_H_
