#ifndef BLIZZARD_PROTO_RPC_UNREACHABLE_H_
#define BLIZZARD_PROTO_RPC_UNREACHABLE_H_

#include <string>

#include "proto/rpc/channel.h"

namespace blizzard {

// Why a channel has not connected, and what to do about it. gRPC gives its reasons only as text,
// which changes between versions, so this connects to the servers itself and sees how far it gets.
std::string WhyUnreachable(const ChannelOptions& options);

}  // namespace blizzard

#endif  // BLIZZARD_PROTO_RPC_UNREACHABLE_H_
