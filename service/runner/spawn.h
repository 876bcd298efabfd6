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

// A run's standard input and output, as files in memory.
class RunFiles {
 public:
  static absl::StatusOr<RunFiles> For(const Bytes& input);

  // False if the supervisor has gone.
  bool SendWith(supervisor::Request request, const Supervisor& supervisor) const;

  // These two are for after the run.
  bool InputWasRead() const;
  Bytes TakeOutput();

  // Of all the outputs that are still in use. A kept sandbox's cgroup is charged for those that it
  // wrote.
  static int64_t HeldOutputBytes();

 private:
  RunFiles(Descriptor input, Descriptor output)
      : input_(std::move(input)), output_(std::move(output)) {}

  Descriptor input_;
  Descriptor output_;
};

}  // namespace blizzard::service

#endif  // BLIZZARD_SERVICE_RUNNER_SPAWN_H_
