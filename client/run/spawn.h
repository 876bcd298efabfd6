#ifndef BLIZZARD_CLIENT_RUN_SPAWN_H_
#define BLIZZARD_CLIENT_RUN_SPAWN_H_

#include <absl/status/statusor.h>
#include <sys/types.h>

#include <string_view>

#include "client/files/descriptor.h"
#include "client/run/process.h"

namespace blizzard::client {

struct Supervisor {
  pid_t id;  // In a sandbox, bubblewrap's. The caller must reap it.
  Descriptor control;
  Descriptor log;  // What it and bubblewrap print.
};

// Starts a supervisor in a session of its own, and sends it its request.
absl::StatusOr<Supervisor> StartSupervisor(const Launch& launch, const supervisor::Limits& limits,
                                           std::string_view input);

}  // namespace blizzard::client

#endif  // BLIZZARD_CLIENT_RUN_SPAWN_H_
