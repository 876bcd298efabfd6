#ifndef BLIZZARD_PROTO_RPC_ADDRESS_H_
#define BLIZZARD_PROTO_RPC_ADDRESS_H_

#include <absl/status/status.h>
#include <absl/status/statusor.h>

#include <string>
#include <vector>

#include "proto/support/descriptor.h"

namespace blizzard {

inline constexpr const char* kDefaultAddress = "127.0.0.1:50051";

struct Address {
  std::string host;  // Without the brackets of an IPv6 address.
  int port;
};

// Splits HOST:PORT, or says with INVALID_ARGUMENT why it cannot.
absl::StatusOr<Address> ParseAddress(const std::string& text);

struct Endpoint {
  std::string ip;
  int port;

  bool is_ipv6() const { return ip.find(':') != std::string::npos; }
  std::string ToString() const;
};

// What HOST:PORT stands for now: at least one. UNAVAILABLE if the host is not known.
absl::StatusOr<std::vector<Endpoint>> Resolve(const std::string& address);

bool AllLoopback(const std::vector<Endpoint>& endpoints);

// A socket that listens, and where, with the port that was bound.
struct Listener {
  Descriptor socket;
  Address address;
};

// On the first of the host's addresses that can be bound.
absl::StatusOr<Listener> Listen(const std::string& address);

// Tries to bind `address`, which came from `flag`, and lets it go again. gRPC itself only
// logs why it cannot listen, and is content with one of a name's addresses.
absl::Status CheckCanListen(const std::string& address, const std::string& flag);

}  // namespace blizzard

#endif  // BLIZZARD_PROTO_RPC_ADDRESS_H_
