#ifndef BLIZZARD_SERVICE_RPC_HOST_H_
#define BLIZZARD_SERVICE_RPC_HOST_H_

#include <absl/status/statusor.h>
#include <absl/time/time.h>

#include <atomic>
#include <chrono>
#include <functional>
#include <limits>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "proto/limits.h"
#include "proto/rpc/credentials.h"
#include "service/rpc/call.h"

namespace grpc {
class Channel;
class Server;
}  // namespace grpc

namespace blizzard::service {

class CallThreads;

struct CallRecord {
  std::string method;  // Without its service.
  Caller caller;       // Its owner is empty if the token was refused.
  std::string peer;    // Only if the call failed.
  absl::Status status;
  std::chrono::duration<double> time;
};

// Apart from TLS and the buffers, these do not apply to the health service.
struct HostOptions {
  std::optional<TlsIdentity> tls;

  // Gives the holder of a bearer token, which is empty if the call has none. It is asked
  // again for each message.
  std::function<absl::StatusOr<Caller>(std::string_view token)> authenticate =
      [](std::string_view /*token*/) { return Caller{kDefaultOwner}; };

  // One owner's share of a service's `max_calls`.
  int max_owner_calls = std::numeric_limits<int>::max();

  // What gRPC may hold of requests that have not been read, over all calls. Past it, calls are
  // ended with RESOURCE_EXHAUSTED.
  std::optional<size_t> max_buffer_bytes;

  std::function<void(const CallRecord&)> on_call_end;
};

// A running gRPC server. Whatever the services' handlers refer to must outlive it.
class Host {
 public:
  // Listens on `address`, HOST:PORT with 0 for any free port. An empty address
  // opens no port and serves InProcessChannel alone. For the reason why an
  // address will not do, ask CheckCanListen first.
  static absl::StatusOr<std::unique_ptr<Host>> Start(const std::string& address,
                                                     std::vector<Service> services,
                                                     HostOptions options = {});

  // Cancels the calls that are still running, and waits for their handlers.
  ~Host();

  // HOST:PORT, with the port that was bound.
  const std::string& address() const { return address_; }

  std::shared_ptr<grpc::Channel> InProcessChannel(size_t max_reply_bytes = kMaxMessageBytes);

  const HostOptions& options() const { return options_; }
  bool draining() const { return draining_; }

  // What the health service says of `service`; at first, that it is serving.
  void SetServing(const std::string& service, bool serving);

  // Takes no more calls, and gives the running ones `grace` before it cancels them. gRPC 1.51
  // can leave a call that arrives in that very instant unserved; it is cancelled with them.
  void Drain(absl::Duration grace);

 private:
  explicit Host(HostOptions options);

  const HostOptions options_;
  std::string address_;
  std::atomic<bool> draining_ = false;
  std::unique_ptr<CallThreads> threads_;
  std::unique_ptr<grpc::Server> server_;
};

}  // namespace blizzard::service

#endif  // BLIZZARD_SERVICE_RPC_HOST_H_
