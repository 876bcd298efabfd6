// What a build of the client alone has in place of host.cc.

#include "client/rpc/connect.h"

namespace blizzard::client {

absl::StatusOr<const LocalWork*> Local() {
  return absl::FailedPreconditionError(
      "this is the client alone, which runs no program and needs --server; the full blizzard can "
      "do this");
}

}  // namespace blizzard::client
