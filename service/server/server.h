#ifndef BLIZZARD_SERVICE_SERVER_SERVER_H_
#define BLIZZARD_SERVICE_SERVER_SERVER_H_

#include <absl/status/status.h>
#include <absl/time/time.h>

#include <optional>
#include <string>

#include "proto/rpc/address.h"
#include "service/judge/cores.h"
#include "service/server/backend.h"

namespace blizzard::service {

// --help explains each.
struct ServerOptions {
  std::string listen = kDefaultAddress;
  std::optional<std::string> http_listen;
  std::optional<std::string> metrics_listen;
  double drain_seconds = 5;

  std::string database = "blizzard.db";
  int database_connections = 8;
  bool skip_database_check = false;
  std::optional<absl::Duration> retention;
  double worker_lease_seconds = absl::ToDoubleSeconds(kUsualWorkerLease);
  absl::Duration worker_timeout = GraderOptions().worker_timeout;

  std::optional<std::string> tls_certificate;  // These three are paths.
  std::optional<std::string> tls_key;
  std::optional<std::string> tokens;
  bool insecure = false;

  int threads = Cores();
  int max_calls = 128;  // For each service.
  std::optional<int> max_owner_calls;
  int64_t max_owner_waiting = store::StoreOptions().max_waiting;
  std::optional<int64_t> owner_quota;  // These two are in bytes.
  std::optional<int64_t> student_quota;
};

// Runs all that blizzard-server does, until SIGTERM or SIGINT. SIGHUP reloads the tokens. Call it
// before any thread starts. An error means that it could not start, and is INVALID_ARGUMENT if the
// options are at fault.
absl::Status RunServer(const ServerOptions& options);

}  // namespace blizzard::service

#endif  // BLIZZARD_SERVICE_SERVER_SERVER_H_
