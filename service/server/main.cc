#include <exception>
#include <iostream>
#include <optional>
#include <string>
#include <string_view>

#include "proto/rpc/process_setup.h"
#include "proto/support/flags.h"
#include "service/base/log.h"
#include "service/server/server.h"

namespace blizzard::service {
namespace {

constexpr const char* kServerFooter = R"(Examples:
  blizzard-server
  blizzard-server --http-listen 127.0.0.1:8080 --tokens tokens.txt
  blizzard-server --listen 127.0.0.1:0 --threads 4
  blizzard-server --db /var/lib/blizzard/blizzard.db --retention 90d
  blizzard-server --listen '[::]:50051' --db postgresql://blizzard@db.example.edu/blizzard \
    --tls-cert cert.pem --tls-key key.pem --tokens tokens.txt

Once ready it prints "listening on HOST:PORT", and with --http-listen then "pages on URL".
Logs go to standard error.
Exit codes: 0 stopped by SIGTERM or SIGINT, 1 could not start, 2 wrong usage.)";

void DeclareStorage(Flags& flags, ServerOptions& options) {
  flags.Heading("Storage");
  flags.Text({"--db", "FILE|URL", "A SQLite file, made if missing, or postgresql://..."},
             options.database);
  flags.Integer({"--db-connections", "INT", "Connections to PostgreSQL"}, 2, 256,
                options.database_connections);
  flags.Switch("--skip-db-check", "Start without reading the whole SQLite file for damage",
               options.skip_database_check);
  flags.Age({"--retention", "AGE",
             "Delete batches and assignments once idle this long, such as 30d; by default never"},
            [&options](absl::Duration age) { options.retention = age; });
  flags.Size({"--owner-quota", "SIZE",
              "What an owner may store; with --tokens by default 20GiB, or less on a small disk"},
             options.owner_quota);
  flags.Size(
      {"--student-quota", "SIZE",
       "What a student may store in an assignment; by default 64MiB, or less on a small disk"},
      options.student_quota);
}

void DeclareAccess(Flags& flags, ServerOptions& options) {
  flags.Heading("Access");
  flags.NonEmptyText({"--tls-cert", "FILE", "Use TLS, with this certificate chain in PEM form"},
                     options.tls_certificate);
  flags.NonEmptyText({"--tls-key", "FILE", "The certificate's private key"}, options.tls_key);
  flags.BothOrNeither("--tls-cert", "--tls-key");
  flags.NonEmptyText(
      {"--tokens", "FILE",
       "Calls need a token from this file, which is made if missing; SIGHUP reads it again"},
      options.tokens);
  flags.Switch("--insecure", "Listen beyond loopback without TLS or tokens", options.insecure);
}

void DeclareLimits(Flags& flags, ServerOptions& options) {
  flags.Heading("Limits");
  flags.Integer({"--threads", "INT", "Threads that judge; by default one a core"}, 1, 1024,
                options.threads);
  flags.Integer(
      {"--max-calls", "INT", "Calls at work for each service; more get RESOURCE_EXHAUSTED"}, 1,
      10000, options.max_calls);
  flags.Integer({"--max-owner-calls", "INT",
                 "The same for one owner; by default, with --tokens, a quarter of that"},
                1, 10000, options.max_owner_calls);
  flags.Integer(
      {"--max-owner-waiting", "INT", "Stored cases of one owner that may wait to be judged"}, 1,
      1'000'000'000, options.max_owner_waiting);
  flags.Seconds({"--worker-lease", "SECONDS", "How long a silent worker keeps a submission"}, 1,
                3600, options.worker_lease_seconds);
  flags.Age({"--worker-timeout", "AGE",
             "Fail a submission whose language has had no worker this long; by default 1h"},
            [&options](absl::Duration age) { options.worker_timeout = age; });
}

// Returns an exit code if there is nothing more to do.
std::optional<int> ParseFlags(int argc, char** argv, ServerOptions& options) {
  Flags flags("blizzard-server",
              "The gRPC judge for Baekjoon 21611, \"Wizard Shark and Blizzard\".", kServerFooter);
  flags.ShowDefaults();
  flags.Text({"--listen", "HOST:PORT", "Where to listen; port 0 picks a free one"}, options.listen);
  flags.NonEmptyText({"--http-listen", "HOST:PORT",
                      "Where to serve the pages, and the RPCs as JSON; by default nowhere"},
                     options.http_listen);
  flags.NonEmptyText({"--metrics-listen", "HOST:PORT",
                      "Where to serve /metrics to Prometheus; by default nowhere"},
                     options.metrics_listen);
  flags.Seconds({"--drain-for", "SECONDS", "How long running calls get after SIGTERM"}, 0, 86400,
                options.drain_seconds);
  DeclareStorage(flags, options);
  DeclareAccess(flags, options);
  DeclareLimits(flags, options);
  return flags.ParseForDaemon(argc, argv, {"--db", "--tls-cert", "--tls-key", "--tokens"});
}

void LogForGrpc(const char* message) {
  // A client that lists replicas greets each by the name of the first.
  if (std::string_view(message).starts_with("No match found for server name")) return;
  LogRateLimited("grpc", {{"message", message}});
}

int Run(int argc, char** argv) {
  SetUpProcess();
  ServerOptions options;
  if (const std::optional<int> exit_code = ParseFlags(argc, argv, options)) return *exit_code;
  StartLogging();
  DivertLibraryLogs(LogForGrpc);
  const absl::Status status = RunServer(options);
  if (status.ok()) {
    Log(Level::kInfo, "stopped");
    return 0;
  }
  std::cerr << "blizzard-server: " << status.message() << '\n';
  return absl::IsInvalidArgument(status) ? kDaemonMisused : kDaemonFailed;
}

}  // namespace
}  // namespace blizzard::service

int main(int argc, char** argv) {
  try {
    return blizzard::service::Run(argc, argv);
  } catch (const std::exception& failure) {
    std::cerr << "blizzard-server: " << failure.what() << '\n';
    return blizzard::kDaemonFailed;
  }
}
