#include <absl/status/statusor.h>

#include <memory>

#include "client/commands/command_line.h"
#include "client/commands/server_command.h"
#include "client/rpc/connect.h"
#include "client/terminal/console.h"
#include "client/terminal/exit_code.h"
#include "grpc/health/v1/health.grpc.pb.h"
#include "proto/rpc/connection.h"
#include "proto/support/flags.h"
#include "proto/support/status_macros.h"

namespace blizzard::client {
namespace {

class Health final : public ServerCommand {
 public:
  Help help() const override {
    return {"health", "Exit with 0 if the server and its database are serving, or else with 3", R"(
  blizzard health --server 127.0.0.1:50051)"};
  }

  void Declare(Flags& flags) override {
    // A probe should answer at once.
    connection_options().retry_seconds = 0;
    DeclareConnection(flags);
  }

  absl::StatusOr<ExitCode> Run(Console& console) override {
    using grpc::health::v1::HealthCheckResponse;
    ASSIGN_OR_RETURN(const Connection connection, Connect(console));
    grpc::health::v1::HealthCheckRequest request;
    request.set_service("blizzard.v1.BatchService");
    ASSIGN_OR_RETURN(const auto reply,
                     connection.Call(&grpc::health::v1::Health::Stub::Check, request));
    if (reply.status() == HealthCheckResponse::SERVING)
      return PrintAndExit(console, "serving\n", ExitCode::kPassed);
    return absl::UnavailableError(
        "the server is not serving: it is stopping, its database is not answering, or its disk is "
        "full");
  }
};

}  // namespace

std::unique_ptr<Command> HealthCommand() { return std::make_unique<Health>(); }

}  // namespace blizzard::client
