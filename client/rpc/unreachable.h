#ifndef BLIZZARD_CLIENT_RPC_UNREACHABLE_H_
#define BLIZZARD_CLIENT_RPC_UNREACHABLE_H_

#include <string>

#include "client/rpc/channel.h"

namespace blizzard::client {

// Why a channel has not connected, and what to do about it. gRPC gives its reasons only as text,
// which changes between versions, so this connects to the servers itself and sees how far it gets.
std::string WhyUnreachable(const ChannelOptions& options);

}  // namespace blizzard::client

#endif  // BLIZZARD_CLIENT_RPC_UNREACHABLE_H_
