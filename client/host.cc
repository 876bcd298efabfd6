// The only file of the client that knows the service. A build of the client alone has no_host.cc.

#include "client/rpc/connect.h"
#include "service/local/local.h"

namespace blizzard::client {

absl::StatusOr<const LocalWork*> Local() { return &service::ThisMachine(); }

}  // namespace blizzard::client
