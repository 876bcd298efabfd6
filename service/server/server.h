#ifndef BLIZZARD_SERVICE_SERVER_SERVER_H_
#define BLIZZARD_SERVICE_SERVER_SERVER_H_

#include <absl/status/statusor.h>
#include <absl/time/time.h>

#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "proto/rpc/address.h"
#include "service/judge/cores.h"
#include "service/judge/thread_pool.h"
#include "service/rpc/host.h"
#include "service/server/backend.h"
#include "service/server/metrics.h"
#include "service/server/tokens.h"
#include "service/web/http_port.h"

namespace blizzard::service {

// docs/operations.md explains each.
struct ServerOptions {
  std::string listen = kDefaultAddress;
  std::optional<std::string> http_listen;
  std::optional<std::string> metrics_listen;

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

// All that blizzard-server runs, wired together. Destroying it stops it.
class Server {
 public:
  // INVALID_ARGUMENT if the options are at fault.
  static absl::StatusOr<std::unique_ptr<Server>> Start(const ServerOptions& options);

  ~Server();

  const std::string& address() const { return host_->address(); }

  // Empty without an HTTP port.
  const std::string& pages_url() const { return pages_url_; }

  // Logs how it went. A bad file leaves the tokens as they were.
  void ReloadTokens();

  // Takes no more calls, and gives the running ones `grace` to finish.
  void Drain(absl::Duration grace) { host_->Drain(grace); }

 private:
  explicit Server(int threads) : pool_(threads) {}

  absl::Status LoadAccess(const ServerOptions& options, HostOptions& host);
  absl::StatusOr<Caller> Authenticate(std::string_view token);
  absl::Status Serve(const ServerOptions& options, HostOptions host);

  // Each uses those above it.
  ThreadPool pool_;
  std::optional<Tokens> tokens_;
  std::optional<Backend> backend_;
  std::unique_ptr<Metrics> metrics_;  // May be null.
  std::unique_ptr<Host> host_;
  std::unique_ptr<HttpPort> http_port_;  // May be null.

  std::string pages_url_;
};

}  // namespace blizzard::service

#endif  // BLIZZARD_SERVICE_SERVER_SERVER_H_
