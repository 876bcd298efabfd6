#ifndef BLIZZARD_PROTO_RPC_CHANNEL_H_
#define BLIZZARD_PROTO_RPC_CHANNEL_H_

#include <absl/status/statusor.h>

#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace grpc {
class Channel;
}  // namespace grpc

namespace blizzard {

struct ChannelOptions {
  std::vector<std::string> addresses;  // Each is HOST:PORT.
  bool tls = false;
  std::optional<std::string> authorities;  // In PEM form; by default the system's.
  bool loopback_only = false;              // PERMISSION_DENIED for any other address.
};

// A channel that spreads its calls over whichever of the addresses answer. It has not
// connected yet.
absl::StatusOr<std::shared_ptr<grpc::Channel>> NewChannel(const ChannelOptions& options);

// Why a channel has not connected, and what to do about it. gRPC gives its reasons only as text,
// which changes between versions, so this connects to the servers itself and sees how far it gets.
std::string WhyUnreachable(const ChannelOptions& options);

}  // namespace blizzard

#endif  // BLIZZARD_PROTO_RPC_CHANNEL_H_
