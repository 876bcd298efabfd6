#ifndef BLIZZARD_SERVICE_SERVER_REFLECTION_H_
#define BLIZZARD_SERVICE_SERVER_REFLECTION_H_

#include <vector>

#include "service/rpc/call.h"

namespace blizzard::service {

// Adds gRPC's reflection service, in both its versions, to describe `services` and health.
// gRPC's own would answer callers without a token, and any number of them.
void AddReflection(std::vector<Service>& services, int max_calls);

}  // namespace blizzard::service

#endif  // BLIZZARD_SERVICE_SERVER_REFLECTION_H_
