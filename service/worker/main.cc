#include <absl/strings/str_cat.h>
#include <absl/strings/str_join.h>

#include <algorithm>
#include <exception>
#include <future>
#include <iostream>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "engine/text/utf8.h"
#include "proto/rpc/address.h"
#include "proto/rpc/connection.h"
#include "proto/rpc/process_setup.h"
#include "proto/support/flags.h"
#include "proto/support/status_macros.h"
#include "service/base/log.h"
#include "service/runner/cgroup.h"
#include "service/worker/grpc_calls.h"
#include "service/worker/worker.h"

namespace blizzard::service {
namespace {

struct WorkerFlags {
  ConnectionOptions connection = {.role = "worker"};
  int jobs = Cores();
  int cache_mib = 0;
  std::vector<std::string> languages;
  std::vector<std::string> sandbox_reads;
};

constexpr const char* kWorkerFooter = R"(Examples:
  blizzard-worker --server 127.0.0.1:50051
  blizzard-worker --server judge.example.edu:50051 --tls --token-file token.txt --jobs 4

Once ready it prints "working for HOST:PORT". Logs go to standard error.
Exit codes: 0 stopped by SIGTERM or SIGINT, 1 no server or a refused token,
2 wrong usage, or no working sandbox or toolchain.)";

// Returns an exit code if there is nothing more to do.
std::optional<int> ParseWorkerFlags(int argc, char** argv, WorkerFlags& given) {
  Flags flags("blizzard-worker", "Runs a blizzard-server's submissions in a sandbox.",
              kWorkerFooter);
  const std::vector<std::string> names = WorkerLanguages();
  ConnectionOptions& connection = given.connection;
  flags.Text(
      {"--server", "HOST:PORT",
       absl::StrCat("The server, or replicas with commas between; by default ", kDefaultAddress)},
      connection.server);
  flags.Integer({"--jobs", "N", "Programs to run at once; by default one for each core"}, 1, 256,
                given.jobs);
  flags.Integer({"--cache-size", "MIB", "Disk for large tests; by default up to 4096"}, 1,
                kMaxMemoryMib, given.cache_mib);
  flags.List(
      {"--languages", "LANG", "By default all that work here, of: " + absl::StrJoin(names, ", ")},
      given.languages, names);
  flags.List({"--sandbox-read", "PATH", "More files or folders to show in the sandbox"},
             given.sandbox_reads);
  flags.Switch("--tls", "Use TLS, and trust the system's certificate authorities", connection.tls);
  flags.NonEmptyText({"--tls-ca", "FILE", "Use TLS, and trust only these certificates"},
                     connection.tls_ca);
  flags.NonEmptyText({"--token-file", "FILE", "Holds its token; without it, BLIZZARD_TOKEN does"},
                     connection.token_file);
  flags.Switch("--insecure", "Send the token without TLS even beyond loopback",
               connection.insecure);
  return flags.ParseForDaemon(argc, argv, {"--tls-ca", "--token-file"});
}

// Those whose toolchains pass their trial. One that was asked for must.
absl::StatusOr<std::vector<std::string>> WorkingLanguages(Toolchains& toolchains,
                                                          const std::vector<std::string>& wanted) {
  std::vector<std::string> working;
  for (const std::string& name : WorkerLanguages()) {
    if (!wanted.empty() && std::ranges::count(wanted, name) == 0) continue;
    const absl::Status prepared = toolchains.Try(name);
    if (!wanted.empty()) RETURN_IF_ERROR(prepared);
    if (prepared.ok()) {
      working.push_back(name);
    } else {
      Log(Level::kWarning, "language left out",
          {{"language", name}, {"error", prepared.message()}});
    }
  }
  if (wanted.empty() && working == std::vector<std::string>{kOtherLanguages})
    return absl::FailedPreconditionError("no language works here; install g++, python3 or a JDK");
  return working;
}

bool IsRefusal(const absl::Status& status) {
  return absl::IsUnauthenticated(status) || absl::IsPermissionDenied(status) ||
         absl::IsUnimplemented(status);
}

void LogEnd(const v1::Job* job, const absl::Status& status) {
  if (job == nullptr) return Log(Level::kWarning, "cannot claim", {{"error", status.message()}});
  const char* const outcome = status.ok()               ? "finished"
                              : absl::IsAborted(status) ? "dropped"
                                                        : "fault";
  Log(status.ok() || absl::IsAborted(status) ? Level::kInfo : Level::kWarning, "job",
      {{"assignment", job->assignment_id()},
       {"submission", job->submission_id()},
       {"outcome", outcome},
       {"error", status.message()}});
}

// Returns only with an error: a signal ends the process.
absl::Status Work(const WorkerFlags& flags) {
  std::vector<std::string> secrets;
  if (flags.connection.token_file) secrets.push_back(*flags.connection.token_file);
  ASSIGN_OR_RETURN(Sandbox sandbox, Sandbox::Create(flags.sandbox_reads, secrets));
  const auto log_trouble = [](std::string_view trouble) {
    LogRateLimited("trouble", {{"error", std::string(trouble)}});
  };
  ASSIGN_OR_RETURN(const Connection connection, Connection::Open(flags.connection, log_trouble));

  // A call that changes nothing, so that a refused token shows before the worker says it is ready.
  v1::RenewLeaseRequest trial;
  trial.set_lease("0.0.0");
  if (absl::Status status = CallsOver(connection).Call(trial, {}).status(); IsRefusal(status))
    return status;

  Toolchains toolchains(std::move(sandbox), flags.jobs, /*trusted=*/false);
  ASSIGN_OR_RETURN(const std::vector<std::string> languages,
                   WorkingLanguages(toolchains, flags.languages));
  std::promise<absl::Status> refused;
  std::once_flag once;
  const auto on_end = [&](const v1::Job* job, const absl::Status& status) {
    LogEnd(job, status);
    if (IsRefusal(status)) std::call_once(once, [&] { refused.set_value(status); });
  };
  std::future<absl::Status> refusal = refused.get_future();
  const Worker worker(CallsOver(connection), toolchains,
                      {.languages = languages,
                       .rechecks = true,
                       .takes_turns = true,
                       .cache_bytes = int64_t{flags.cache_mib} << 20,
                       .on_end = on_end});
  worker.AwaitFirstClaim();
  Log(Level::kInfo, "started",
      {{"version", BLIZZARD_VERSION},
       {"worker", worker.name()},
       {"jobs", flags.jobs},
       {"cgroup", Cgroup::IsDelegated() ? "yes" : "no"},
       {"languages", absl::StrJoin(languages, ",")}});
  std::cout << "working for " << flags.connection.server.value_or(kDefaultAddress) << '\n'
            << std::flush;
  return refusal.get();
}

int RunWorker(int argc, char** argv) {
  SetUpProcess();
  WorkerFlags flags;
  if (const std::optional<int> exit_code = ParseWorkerFlags(argc, argv, flags)) return *exit_code;
  StartLogging();
  ExitNormallyOnInterrupt();
  const absl::Status status = Work(flags);
  std::cerr << "blizzard-worker: " << Printable(std::string(status.message())) << '\n';
  return absl::IsInvalidArgument(status) || absl::IsFailedPrecondition(status) ? kDaemonMisused
                                                                               : kDaemonFailed;
}

}  // namespace
}  // namespace blizzard::service

int main(int argc, char** argv) {
  try {
    return blizzard::service::RunWorker(argc, argv);
  } catch (const std::exception& failure) {
    std::cerr << "blizzard-worker: " << failure.what() << '\n';
    return blizzard::kDaemonFailed;
  }
}
