#ifndef BLIZZARD_SERVICE_STORE_SQL_SCHEMA_H_
#define BLIZZARD_SERVICE_STORE_SQL_SCHEMA_H_

#include <vector>

#include "service/store/sql/database.h"
#include "service/store/sql/migrations.h"

// The tables, as the migrations that make them.
namespace blizzard::store {

// Those that make version 1 from nothing, then version 2, and so on. Never change
// one that has been released: add another.
std::vector<Migration> Migrations(const Dialect& dialect);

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

#endif  // BLIZZARD_SERVICE_STORE_SQL_SCHEMA_H_
