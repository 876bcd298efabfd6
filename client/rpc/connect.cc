#include "client/rpc/connect.h"

#include <absl/strings/match.h>

#include <cstdlib>
#include <filesystem>
#include <functional>
#include <system_error>

#include "proto/support/status_macros.h"

namespace blizzard::client {

std::vector<std::string> ServiceOptions::secrets() const {
  std::vector<std::string> paths;
  if (database) paths = {*database, *database + "-wal"};
  if (token_file) paths.push_back(*token_file);
  return paths;
}

absl::StatusOr<Connection> Connect(const ServiceOptions& options, Need need, Console& console) {
  // --db overrides the variable, but not the flag.
  const char* const variable = std::getenv("BLIZZARD_SERVER");
  if (options.database && options.server && (variable == nullptr || *options.server != variable))
    return absl::InvalidArgumentError("give either --db or --server");
  if (!options.database &&
      (options.server || need == Need::kNewData || need == Need::kExistingData))
    return Connection::Open(options, std::bind_front(&Console::Say, &console));

  ASSIGN_OR_RETURN(const LocalWork* const local, Local());
  if (!options.database)
    return local->host(need == Need::kGrading ? std::optional<std::string>("") : std::nullopt);
  if (absl::StrContains(*options.database, "://"))
    return absl::InvalidArgumentError(
        "--db takes a SQLite file; PostgreSQL needs a blizzard-server");
  if (std::error_code error;
      need == Need::kExistingData && !std::filesystem::exists(*options.database, error))
    return absl::InvalidArgumentError("there is no database " + *options.database);
  return local->host(options.database);
}

}  // namespace blizzard::client
