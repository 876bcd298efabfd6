#include "service/server/server.h"

#include <absl/strings/match.h>
#include <absl/strings/str_cat.h>

#include <algorithm>
#include <csignal>
#include <functional>
#include <iostream>
#include <memory>
#include <string_view>
#include <utility>
#include <vector>

#include "blizzard/solver.h"
#include "proto/support/status_macros.h"
#include "service/base/log.h"
#include "service/server/metrics.h"
#include "service/server/reflection.h"
#include "service/server/tokens.h"
#include "service/store/sql/postgres.h"
#include "service/store/sql/sqlite.h"
#include "service/web/http_port.h"

namespace blizzard::service {
namespace {

absl::Status CheckPort(const std::string& address, const std::string& flag,
                       const ServerOptions& options) {
  ASSIGN_OR_RETURN(const std::vector<Endpoint> endpoints, Resolve(address));
  if (!AllLoopback(endpoints) && !(options.tls_key && options.tokens) && !options.insecure) {
    return absl::InvalidArgumentError(absl::StrCat(
        "other machines could reach ", address,
        ", so it needs --tls-cert, --tls-key and --tokens; to do without, add --insecure"));
  }
  return CheckCanListen(address, flag);
}

absl::Status CheckAddresses(const ServerOptions& options) {
  RETURN_IF_ERROR(CheckPort(options.listen, "--listen", options));
  if (options.http_listen)
    RETURN_IF_ERROR(CheckPort(*options.http_listen, "--http-listen", options));
  if (!options.metrics_listen) return absl::OkStatus();
  return CheckCanListen(*options.metrics_listen, "--metrics-listen");
}

absl::StatusOr<std::unique_ptr<store::Store>> OpenStore(const ServerOptions& options) {
  const std::string& where = options.database;
  // Anything that looks like a connection string counts as one. If a mistyped URL were taken for a
  // path, a file would be created with the password in its name.
  const bool postgres = absl::StrContains(where, "://") || absl::StrContains(where, "password=") ||
                        where.starts_with("postgres:") || where.starts_with("postgresql:") ||
                        where.starts_with("host=") || where.starts_with("dbname=");
  ASSIGN_OR_RETURN(const std::string name, postgres ? store::DescribePostgresUrl(where) : where);
  auto database = postgres ? store::OpenPostgres(where, options.database_connections)
                           : store::OpenSqlite(where, !options.skip_database_check);
  const store::StoreOptions settings = {
      .max_waiting = options.max_owner_waiting,
      .open_while_down = postgres,
      .quotas = {options.owner_quota, options.student_quota, options.tokens.has_value()}};
  auto store =
      database.ok() ? store::Store::Open(*std::move(database), settings) : database.status();
  if (store.ok()) return store;
  return absl::Status(store.status().code(), absl::StrCat("cannot use the database ", name, ": ",
                                                          store.status().message()));
}

// Other errors concern only the caller, or are logged where they arise.
void LogIfOperatorShouldKnow(const CallRecord& call) {
  const absl::Status& status = call.status;
  if (absl::IsUnauthenticated(status) || absl::IsPermissionDenied(status) ||
      absl::IsResourceExhausted(status) || absl::IsInternal(status) || absl::IsDataLoss(status)) {
    LogRateLimited("call failed",
                   {{"method", call.method},
                    {"owner", call.caller.owner},
                    {"link", call.caller.role == Role::kStudent
                                 ? absl::StrCat(call.caller.assignment_id, "/", call.caller.student)
                                 : ""},
                    {"peer", call.peer},
                    {"code", absl::StatusCodeToString(status.code())},
                    {"error", status.message()}});
  }
}

// The services, the store and the ports, wired together. Destroying it stops them.
class Server {
 public:
  explicit Server(const ServerOptions& options) : options_(options), pool_(options.threads) {}

  // The threads report to the host and the metrics, so they must stop first.
  ~Server() {
    if (backend_) backend_->StopWork();
  }

  // `signals` must be blocked.
  absl::Status Run(const sigset_t& signals) {
    // The database comes last, so that a server that cannot start leaves no new one behind.
    HostOptions host;
    RETURN_IF_ERROR(LoadAccess(host));
    ASSIGN_OR_RETURN(std::unique_ptr<store::Store> store, OpenStore(options_));
    backend_.emplace(std::move(store), pool_, absl::Seconds(options_.worker_lease_seconds));
    RETURN_IF_ERROR(Serve(std::move(host)));
    Log(Level::kInfo, "started",
        {{"version", BLIZZARD_VERSION},
         {"address", host_->address()},
         {"threads", options_.threads},
         {"kernel", std::string(KernelName(AvailableKernels().front()))}});
    std::cout << "listening on " << host_->address() << '\n';
    if (options_.http_listen) std::cout << "pages on " << pages_url_ << '\n';
    std::cout << std::flush;

    int signal = 0;
    while (sigwait(&signals, &signal) == 0 && signal == SIGHUP) ReloadTokens();
    Log(Level::kInfo, "draining", {{"signal", signal}});
    host_->Drain(absl::Seconds(options_.drain_seconds));
    return absl::OkStatus();
  }

 private:
  absl::Status LoadAccess(HostOptions& host) {
    if (options_.tls_certificate && options_.tls_key) {
      ASSIGN_OR_RETURN(host.tls, ReadTlsIdentity(*options_.tls_certificate, *options_.tls_key));
    }
    const int share = options_.tokens ? std::max(1, options_.max_calls / 4) : options_.max_calls;
    host.max_owner_calls = options_.max_owner_calls.value_or(share);
    host.authenticate = std::bind_front(&Server::Authenticate, this);
    if (!options_.tokens) return absl::OkStatus();
    ASSIGN_OR_RETURN(const bool is_new, tokens_.emplace(*options_.tokens).CreateIfMissing());
    if (is_new) {
      Log(Level::kInfo, "tokens made",
          {{"file", *options_.tokens},
           {"use", "give blizzard and blizzard-worker --token-file " + *options_.tokens +
                       "; to sign in to the pages, copy the owner's token from it"}});
    }
    ASSIGN_OR_RETURN(const int count, tokens_->Load());
    if (count == 0) return absl::InvalidArgumentError(*options_.tokens + ": it has no tokens");
    return absl::OkStatus();
  }

  // A server without tokens makes no links, but its database may hold some.
  absl::StatusOr<Caller> Authenticate(std::string_view token) {
    if (IsLinkToken(token)) return HolderOfLink(backend_->grading_store(), token);
    return tokens_ ? tokens_->HolderOf(token) : Caller{kDefaultOwner};
  }

  absl::Status Serve(HostOptions host) {
    ResultObserver count_cases;
    if (options_.metrics_listen) {
      ASSIGN_OR_RETURN(metrics_, Metrics::Start(*options_.metrics_listen, pool_, *backend_));
      count_cases = std::bind_front(&Metrics::CountCases, metrics_.get());
      Log(Level::kInfo, "serving metrics", {{"address", metrics_->address()}});
    }
    // The client's requests are of about 1 MiB.
    host.max_buffer_bytes = static_cast<size_t>(std::max(options_.max_calls, 128)) << 20;
    host.on_call_end = [this](const CallRecord& call) {
      LogIfOperatorShouldKnow(call);
      if (metrics_) metrics_->CountCall(call);
    };
    std::optional<Listener> http_listener;
    if (options_.http_listen) {
      ASSIGN_OR_RETURN(Listener listener, Listen(*options_.http_listen));
      pages_url_ =
          PagesUrl(http_listener.emplace(std::move(listener)).address, host.tls.has_value());
    }
    std::vector<Service> services = backend_->Services(
        options_.max_calls, count_cases, {.pages_url = pages_url_, .open_to_all = !tokens_});
    std::vector<std::string> need_database;
    for (size_t i = 1; i < services.size(); ++i) need_database.push_back(services[i].name);
    const auto set_health = [this, need_database](bool healthy) {
      for (const std::string& name : need_database) host_->SetServing(name, healthy);
    };
    AddReflection(services, options_.max_calls);
    ASSIGN_OR_RETURN(host_, Host::Start(options_.listen, std::move(services), std::move(host)));
    set_health(backend_->store().health().ok());
    if (http_listener) {
      ASSIGN_OR_RETURN(const std::vector<Endpoint> endpoints, Resolve(*options_.http_listen));
      const HttpOptions http = {
          .has_tokens = tokens_.has_value(),
          .is_loopback = AllLoopback(endpoints),
          .only_links =
              !tokens_ && backend_->grading_store().HasLinks(kDefaultOwner).value_or(false),
          .is_healthy = [this] { return backend_->store().CheckTakesWork().ok(); }};
      ASSIGN_OR_RETURN(http_port_, HttpPort::Start(*std::move(http_listener), *host_, http));
    }
    backend_->StartWork({.count = 2 + options_.threads / 8,
                         .retention = options_.retention,
                         .on_recorded = count_cases,
                         .on_health = set_health},
                        {.worker_timeout = options_.worker_timeout, .on_recorded = count_cases});
    return absl::OkStatus();
  }

  // A bad file leaves the tokens as they were.
  void ReloadTokens() {
    const absl::StatusOr<int> count =
        tokens_ ? tokens_->Load() : absl::FailedPreconditionError("the server has no --tokens");
    if (count.ok()) {
      backend_->store().WakeAll();  // So that the waiting calls of withdrawn tokens end.
      Log(Level::kInfo, "tokens reloaded", {{"count", *count}});
    } else {
      Log(Level::kError, "tokens not reloaded", {{"error", count.status().message()}});
    }
  }

  const ServerOptions& options_;

  // Each uses those above it.
  ThreadPool pool_;
  std::optional<Tokens> tokens_;
  std::optional<Backend> backend_;
  std::unique_ptr<Metrics> metrics_;  // May be null.
  std::unique_ptr<Host> host_;
  std::unique_ptr<HttpPort> http_port_;  // May be null.

  std::string pages_url_;  // Empty without an HTTP port.
};

}  // namespace

absl::Status RunServer(const ServerOptions& options) {
  // Every thread that starts later inherits the mask.
  sigset_t signals;
  sigemptyset(&signals);
  for (const int signal : {SIGTERM, SIGINT, SIGHUP}) sigaddset(&signals, signal);
  pthread_sigmask(SIG_BLOCK, &signals, nullptr);
  RETURN_IF_ERROR(CheckAddresses(options));
  return Server(options).Run(signals);
}

}  // namespace blizzard::service
