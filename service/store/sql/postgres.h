#ifndef BLIZZARD_SERVICE_STORE_SQL_POSTGRES_H_
#define BLIZZARD_SERVICE_STORE_SQL_POSTGRES_H_

#include <absl/status/statusor.h>

#include <memory>
#include <string>

#include "service/store/sql/database.h"

namespace blizzard::store {

// Checks a postgresql:// URL, and returns a name for its database that may be shown.
//
// A URL may hold a password, and libpq's complaints quote what it cannot read. So this
// also refuses a URL in which libpq could take part of a password for something else,
// and its own error, INVALID_ARGUMENT, quotes nothing.
absl::StatusOr<std::string> DescribePostgresUrl(const std::string& url);

// The PostgreSQL database at `url`, which DescribePostgresUrl has accepted. Any number
// of servers may share it. `connections`, at least 2, are opened as they are needed, and one more
// for Listen.
//
// A database that is down is no error here. One that is up and will not do, as when it
// refuses the password, is FAILED_PRECONDITION.
absl::StatusOr<std::unique_ptr<Database>> OpenPostgres(const std::string& url, int connections);

}  // namespace blizzard::store

#endif  // BLIZZARD_SERVICE_STORE_SQL_POSTGRES_H_
