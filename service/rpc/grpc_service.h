#ifndef BLIZZARD_SERVICE_RPC_GRPC_SERVICE_H_
#define BLIZZARD_SERVICE_RPC_GRPC_SERVICE_H_

#include <atomic>
#include <vector>

#include "service/rpc/call_threads.h"
#include "service/rpc/host.h"

namespace blizzard::service {

// Passes each call to its handler in `services`. The call is authenticated, counted against the
// limits and reported, as `options` say. Both references must outlive the result.
CallThreads::Serve Dispatcher(std::vector<Service> services, const HostOptions& options,
                              const std::atomic<bool>& draining);

}  // namespace blizzard::service

#endif  // BLIZZARD_SERVICE_RPC_GRPC_SERVICE_H_
