#ifndef BLIZZARD_SERVICE_CONNECTION_UNREACHABLE_H_
#define BLIZZARD_SERVICE_CONNECTION_UNREACHABLE_H_

#include <string>

#include "service/connection/channel.h"

namespace blizzard::service {

// Why a channel has not connected, and what to do about it. gRPC gives its reasons only as text,
// which changes between versions, so this connects to the servers itself and sees how far it gets.
std::string WhyUnreachable(const ChannelOptions& options);

}  // namespace blizzard::service

#endif  // BLIZZARD_SERVICE_CONNECTION_UNREACHABLE_H_
