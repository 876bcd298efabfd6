#ifndef BLIZZARD_CLIENT_RPC_CONNECT_H_
#define BLIZZARD_CLIENT_RPC_CONNECT_H_

#include <absl/status/statusor.h>

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "client/terminal/console.h"
#include "proto/local.h"
#include "proto/rpc/connection.h"

namespace blizzard::client {

// What this build can do without a server. FAILED_PRECONDITION in one of the client alone.
absl::StatusOr<const LocalWork*> Local();

// Where the services are: at a server, or in this process on a SQLite file.
struct ServiceOptions : ConnectionOptions {
  std::optional<std::string> database;

  // Whether the user has named either.
  bool named() const { return server || database; }

  // The files among them, which no program may see.
  std::vector<std::string> secrets() const;
};

// What a command needs of the services.
enum class Need : uint8_t {
  kJudging,       // With neither option, JudgeService runs in this process.
  kGrading,       // With neither, all services do, on a database in memory.
  kNewData,       // With neither, it is the server at the default address.
  kExistingData,  // Likewise, and a SQLite file that is missing is not created.
};

// `console` hears of trouble, so other threads must use Connection::Telling.
absl::StatusOr<Connection> Connect(const ServiceOptions& options, Need need, Console& console);

}  // namespace blizzard::client

#endif  // BLIZZARD_CLIENT_RPC_CONNECT_H_
