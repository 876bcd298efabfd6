#ifndef BLIZZARD_SERVICE_RUNNER_SPAWN_H_
#define BLIZZARD_SERVICE_RUNNER_SPAWN_H_

#include <absl/status/statusor.h>
#include <sys/types.h>

#include <string_view>

#include "service/base/descriptor.h"
#include "service/runner/process.h"

namespace blizzard::service {

struct Supervisor {
  pid_t id;  // In a sandbox, bubblewrap's. The caller must reap it.
  Descriptor control;
  Descriptor log;  // Holds what the supervisor and bubblewrap print.
  Descriptor input;

  bool InputWasRead() const;
};

// Starts a supervisor in a session of its own, and sends it its request.
absl::StatusOr<Supervisor> StartSupervisor(const Launch& launch, const supervisor::Limits& limits,
                                           std::string_view input);

}  // namespace blizzard::service

#endif  // BLIZZARD_SERVICE_RUNNER_SPAWN_H_
