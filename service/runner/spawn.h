#ifndef BLIZZARD_SERVICE_RUNNER_SPAWN_H_
#define BLIZZARD_SERVICE_RUNNER_SPAWN_H_

#include <absl/status/statusor.h>
#include <sys/types.h>

#include <memory>
#include <string_view>

#include "proto/support/descriptor.h"
#include "service/runner/cgroup.h"
#include "service/runner/process.h"

namespace blizzard::service {

struct Supervisor {
  pid_t id;  // In a sandbox, bubblewrap's. The caller must reap it.
  Descriptor control;
  Descriptor log;                  // Holds what the supervisor and bubblewrap print.
  std::unique_ptr<Cgroup> cgroup;  // May be null.
};

// Starts a supervisor in a session of its own.
absl::StatusOr<Supervisor> StartSupervisor(const Launch& launch);

// A run's standard input.
absl::StatusOr<Descriptor> InputFile(const Bytes& input);
bool WasRead(const Descriptor& input_file);

// False if the supervisor has gone.
bool SendRequest(const Supervisor& supervisor, supervisor::Request request,
                 const Descriptor& input_file);

}  // namespace blizzard::service

#endif  // BLIZZARD_SERVICE_RUNNER_SPAWN_H_
