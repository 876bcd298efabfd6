#include <csignal>
#include <exception>
#include <iostream>
#include <optional>
#include <string>
#include <string_view>

#include "blizzard/solver.h"
#include "proto/rpc/library_logs.h"
#include "proto/rpc/process_setup.h"
#include "proto/support/flags.h"
#include "service/base/log.h"
#include "service/server/flags.h"
#include "service/server/server.h"

namespace blizzard::service {
namespace {

// Must run before any thread starts, so that all of them inherit the mask.
sigset_t BlockSignals() {
  sigset_t signals;
  sigemptyset(&signals);
  for (const int signal : {SIGTERM, SIGINT, SIGHUP}) sigaddset(&signals, signal);
  pthread_sigmask(SIG_BLOCK, &signals, nullptr);
  return signals;
}

void LogForGrpc(const char* message) {
  // A client that lists replicas greets each by the name of the first.
  if (std::string_view(message).starts_with("No match found for server name")) return;
  LogRateLimited("grpc", {{"message", message}});
}

int Run(int argc, char** argv) {
  SetUpProcess();
  ServerFlags flags;
  if (const std::optional<int> exit_code = ParseFlags(argc, argv, flags)) return *exit_code;
  const sigset_t signals = BlockSignals();
  StartLogging();
  DivertLibraryLogs(LogForGrpc);

  absl::StatusOr<std::unique_ptr<Server>> started = Server::Start(flags.server);
  if (!started.ok()) {
    std::cerr << "blizzard-server: " << started.status().message() << '\n';
    return absl::IsInvalidArgument(started.status()) ? kDaemonMisused : kDaemonFailed;
  }
  std::unique_ptr<Server> server = *std::move(started);
  Log(Level::kInfo, "started",
      {{"version", BLIZZARD_VERSION},
       {"address", server->address()},
       {"threads", flags.server.threads},
       {"kernel", std::string(KernelName(AvailableKernels().front()))}});
  std::cout << "listening on " << server->address() << '\n';
  if (flags.server.http_listen) std::cout << "pages on " << server->pages_url() << '\n';
  std::cout << std::flush;

  int signal = 0;
  while (sigwait(&signals, &signal) == 0 && signal == SIGHUP) server->ReloadTokens();
  Log(Level::kInfo, "draining", {{"signal", signal}});
  server->Drain(absl::Seconds(flags.drain_seconds));
  server.reset();
  Log(Level::kInfo, "stopped");
  return 0;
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
