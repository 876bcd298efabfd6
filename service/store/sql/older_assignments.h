#ifndef BLIZZARD_SERVICE_STORE_SQL_OLDER_ASSIGNMENTS_H_
#define BLIZZARD_SERVICE_STORE_SQL_OLDER_ASSIGNMENTS_H_

#include "service/store/sql/transaction.h"

namespace blizzard::store {

// The step of migration 5 that SQL cannot do. It gives each assignment the events that its
// revisions imply, and queues the earlier submissions that may now count. What is damaged is left
// as it is, so that the rest of the database opens.
void AddHistoryToOlderAssignments(Transaction& transaction);

}  // namespace blizzard::store

#endif  // BLIZZARD_SERVICE_STORE_SQL_OLDER_ASSIGNMENTS_H_
