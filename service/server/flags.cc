#include "service/server/flags.h"

#include <absl/strings/numbers.h>

#include <CLI/CLI.hpp>
#include <algorithm>
#include <string>

#include "service/server/daemon_flags.h"

namespace blizzard::service {
namespace {

// Abseil's durations stop at hours.
absl::Duration ParseAge(const char* flag, std::string text) {
  const bool days = text.ends_with('d');
  if (days) text.back() = 'h';
  absl::Duration age;
  if (!absl::ParseDuration(text, &age) || age < absl::Seconds(1) ||
      (days && text.find_first_not_of("0123456789.") != text.size() - 1)) {
    throw CLI::ValidationError(flag, "write one second or more, as in 30d, 12h or 90m");
  }
  return days ? age * 24 : age;
}

// For a message that may quote an argument: a database's URL is easily put in the wrong place.
std::string WithoutPasswords(const std::string& message) {
  const size_t start = std::min(message.find("://"), message.find("password="));
  if (start == std::string::npos) return message;
  return message.substr(0, start) + "... (the rest may hold a password; give a database with --db)";
}

void AddQuota(CLI::App& app, const char* flag, std::optional<int64_t>& bytes, const char* help) {
  app.add_option_function<int64_t>(
         flag, [&bytes](int64_t given) { bytes = given; }, help)
      ->transform(CLI::AsSizeValue(/*kb_is_1000=*/true).description(""))
      ->check(CLI::Validator(
          [](const std::string& number) {
            int64_t given = 0;
            return absl::SimpleAtoi(number, &given) && given >= 1000
                       ? ""
                       : "write a size with its unit, as in 64MiB or 20GiB";
          },
          ""))
      ->type_name("SIZE");
}

void DeclareStorage(CLI::App& app, ServerOptions& options) {
  app.option_defaults()->group("Storage");
  app.add_option("--db", options.database, "A SQLite file, made if missing, or postgresql://...")
      ->type_name("FILE|URL");
  app.add_option("--db-connections", options.database_connections, "Connections to PostgreSQL")
      ->check(Between(2, 256));
  app.add_flag("--skip-db-check", options.skip_database_check,
               "Start without reading the whole SQLite file for damage");
  app.add_option_function<std::string>(
         "--retention",
         [&options](const std::string& text) { options.retention = ParseAge("--retention", text); },
         "Delete batches and assignments once idle this long, such as 30d; by default never")
      ->type_name("AGE");
  AddQuota(app, "--owner-quota", options.owner_quota,
           "What an owner may store; with --tokens by default 20GiB, or less on a small disk");
  AddQuota(app, "--student-quota", options.student_quota,
           "What a student may store in an assignment; by default 64MiB, or less on a small disk");
}

void DeclareAccess(CLI::App& app, ServerOptions& options) {
  app.option_defaults()->group("Access");
  CLI::Option* const certificate = AddOptional(app, "--tls-cert", options.tls_certificate,
                                               "Use TLS, with this certificate chain in PEM form");
  AddOptional(app, "--tls-key", options.tls_key, "The certificate's private key")
      ->needs(certificate);
  certificate->needs("--tls-key");
  AddOptional(app, "--tokens", options.tokens,
              "Calls need a token from this file, which is made if missing; SIGHUP reads it again");
  app.add_flag("--insecure", options.insecure, "Listen beyond loopback without TLS or tokens");
}

void DeclareLimits(CLI::App& app, ServerOptions& options) {
  app.option_defaults()->group("Limits");
  app.add_option("--threads", options.threads, "Threads that judge; by default one a core")
      ->check(Between(1, 1024));
  app.add_option("--max-calls", options.max_calls,
                 "Calls at work for each service; more get RESOURCE_EXHAUSTED")
      ->check(Between(1, 10000));
  app.add_option("--max-owner-calls", options.max_owner_calls,
                 "The same for one owner; by default, with --tokens, a quarter of that")
      ->check(Between(1, 10000));
  app.add_option("--max-owner-waiting", options.max_owner_waiting,
                 "Stored cases of one owner that may wait to be judged")
      ->check(Between(1, 1'000'000'000));
  app.add_option("--worker-lease", options.worker_lease_seconds,
                 "How long a silent worker keeps a submission")
      ->type_name("SECONDS")
      ->check(Between(1.0, 3600.0));
  app.add_option_function<std::string>(
         "--worker-timeout",
         [&options](const std::string& text) {
           options.worker_timeout = ParseAge("--worker-timeout", text);
         },
         "Fail a submission whose language has had no worker this long; by default 1h")
      ->type_name("AGE");
}

}  // namespace

std::optional<int> ParseFlags(int argc, char** argv, ServerFlags& flags) {
  CLI::App app("The gRPC judge for Baekjoon 21611, \"Wizard Shark and Blizzard\".",
               "blizzard-server");
  app.set_version_flag("--version", "blizzard-server " BLIZZARD_VERSION);
  app.option_defaults()->always_capture_default();
  app.add_option("--listen", flags.server.listen, "Where to listen; port 0 picks a free one")
      ->type_name("HOST:PORT");
  AddOptional(app, "--http-listen", flags.server.http_listen,
              "Where to serve the pages, and the RPCs as JSON; by default nowhere")
      ->type_name("HOST:PORT");
  AddOptional(app, "--metrics-listen", flags.server.metrics_listen,
              "Where to serve /metrics to Prometheus; by default nowhere")
      ->type_name("HOST:PORT");
  app.add_option("--drain-for", flags.drain_seconds, "How long running calls get after SIGTERM")
      ->type_name("SECONDS")
      ->check(Between(0.0, 86400.0));
  DeclareStorage(app, flags.server);
  DeclareAccess(app, flags.server);
  DeclareLimits(app, flags.server);
  app.footer(R"(Examples:
  blizzard-server
  blizzard-server --http-listen 127.0.0.1:8080 --tokens tokens.txt
  blizzard-server --listen 127.0.0.1:0 --threads 4
  blizzard-server --db /var/lib/blizzard/blizzard.db --retention 90d
  blizzard-server --listen '[::]:50051' --db postgresql://blizzard@db.example.edu/blizzard \
    --tls-cert cert.pem --tls-key key.pem --tokens tokens.txt

Once ready it prints "listening on HOST:PORT", and with --http-listen then "pages on URL".
Logs go to standard error.
Exit codes: 0 stopped by SIGTERM or SIGINT, 1 could not start, 2 wrong usage.)");
  app.failure_message([](const CLI::App* /*app*/, const CLI::Error& error) {
    return "blizzard-server: " + WithoutPasswords(error.what()) + "\nSee blizzard-server --help.\n";
  });
  return ParseDaemonFlags(app, argc, argv, {"--db", "--tls-cert", "--tls-key", "--tokens"});
}

}  // namespace blizzard::service
