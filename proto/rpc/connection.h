#ifndef BLIZZARD_PROTO_RPC_CONNECTION_H_
#define BLIZZARD_PROTO_RPC_CONNECTION_H_

#include <absl/status/status.h>
#include <absl/status/statusor.h>
#include <google/protobuf/message.h>

#include <functional>
#include <memory>
#include <optional>
#include <stop_token>
#include <string>

#include "proto/rpc/retry.h"
#include "proto/support/status_macros.h"

namespace grpc {
class Channel;
class ClientContext;
class Status;
}  // namespace grpc

namespace blizzard {

struct ConnectionOptions {
  // One HOST:PORT, or several with commas between. By default, kDefaultAddress.
  std::optional<std::string> server;
  double retry_seconds = 30;

  bool tls = false;
  std::optional<std::string> tls_ca;      // A path. It implies `tls`.
  std::optional<std::string> token_file;  // Without it, BLIZZARD_TOKEN holds the token, if any.
  std::string role = "owner";  // Whose token to take, if that file is a server's --tokens.
  bool insecure = false;       // The token may go in the clear beyond loopback.
};

// A channel to a server that has been reached at least once.
class Connection {
 public:
  using Message = google::protobuf::Message;

  // UNAVAILABLE within seconds if the server is not there. Only a server that was
  // there gets --retry-for, since otherwise the address is probably wrong.
  static absl::StatusOr<Connection> Open(const ConnectionOptions& options, Retry::Say say = {});

  // A channel to services in this process, which `keep_alive` holds.
  static Connection InProcess(std::shared_ptr<grpc::Channel> channel,
                              std::shared_ptr<void> keep_alive);

  // The same connection, but it tells `say` of its trouble.
  Connection Telling(Retry::Say say) const;

  // Calls the method that takes this type of request, and repeats the call through restarts and
  // overloads, so it must be safe to repeat. CANCELLED once `stop` is requested. Thread-safe.
  template <typename Reply>
  absl::StatusOr<Reply> Call(const Message& request, const std::stop_token& stop = {}) const {
    Reply reply;
    RETURN_IF_ERROR(Send(request, reply, stop));
    return reply;
  }
  absl::Status Send(const Message& request, Message& reply, const std::stop_token& stop) const;

  // The same for a method that streams. `take` is called each time that `reply` is filled, and
  // must change `request` so that a broken stream would resume there. Its error ends the call.
  absl::Status Stream(const Message& request, Message& reply,
                      const std::function<absl::Status()>& take) const;

  const std::shared_ptr<grpc::Channel>& channel() const { return channel_; }

  // For one call. It carries the token.
  std::unique_ptr<grpc::ClientContext> NewContext() const;

  // For one operation, however many calls it takes.
  Retry NewRetry() const { return retry_; }

 private:
  explicit Connection(Retry retry) : retry_(std::move(retry)) {}

  Retry retry_;
  std::string token_;
  std::shared_ptr<void> keep_alive_;
  std::shared_ptr<grpc::Channel> channel_;
};

absl::Status FromGrpc(const grpc::Status& status);

}  // namespace blizzard

#endif  // BLIZZARD_PROTO_RPC_CONNECTION_H_
