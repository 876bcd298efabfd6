#ifndef BLIZZARD_CLIENT_RPC_CONNECTION_H_
#define BLIZZARD_CLIENT_RPC_CONNECTION_H_

#include <absl/status/statusor.h>

#include <memory>
#include <optional>
#include <string>

#include "client/rpc/retry.h"
#include "client/terminal/console.h"

namespace grpc {
class Channel;
class ClientContext;
class Status;
}  // namespace grpc

namespace blizzard::client {

struct ConnectionOptions {
  // One HOST:PORT, or several with commas between. By default, service::kDefaultAddress.
  std::optional<std::string> server;
  double retry_seconds = 30;

  bool tls = false;
  std::optional<std::string> tls_ca;      // A path. It implies `tls`.
  std::optional<std::string> token_file;  // Without it, BLIZZARD_TOKEN holds the token, if any.
  bool insecure = false;                  // The token may go in the clear beyond loopback.
};

// A channel to a server that has been reached at least once.
class Connection {
 public:
  // UNAVAILABLE within seconds if the server is not there. Only a server that was
  // there gets --retry-for, since otherwise the address is probably wrong.
  static absl::StatusOr<Connection> Open(const ConnectionOptions& options, Console& console);

  // Runs JudgeService in this process, with no port.
  static absl::StatusOr<Connection> InProcess(Console& console);

  const std::shared_ptr<grpc::Channel>& channel() const { return channel_; }

  // For one call. It carries the token.
  std::unique_ptr<grpc::ClientContext> NewContext() const;

  // For one operation, however many calls it takes.
  Retry NewRetry() const { return retry_; }

 private:
  struct Local;

  explicit Connection(Retry retry) : retry_(std::move(retry)) {}

  Retry retry_;
  std::string token_;
  std::shared_ptr<Local> local_;
  std::shared_ptr<grpc::Channel> channel_;
};

absl::Status FromGrpc(const grpc::Status& status);

}  // namespace blizzard::client

#endif  // BLIZZARD_CLIENT_RPC_CONNECTION_H_
