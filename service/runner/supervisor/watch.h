#ifndef BLIZZARD_SERVICE_RUNNER_SUPERVISOR_WATCH_H_
#define BLIZZARD_SERVICE_RUNNER_SUPERVISOR_WATCH_H_

#include <optional>
#include <string>

#include "service/runner/supervisor/protocol.h"
#include "service/runner/supervisor/sandbox_meter.h"

namespace blizzard::supervisor {

struct Watched {
  Reply reply;
  std::string errors;
};

// Runs `command` until its first process ends or it exceeds a limit, and then kills every process
// that it started. Returns nothing if the runner hung up, or if the run could no longer be
// measured. `meter` is null for a build, and outside a sandbox.
std::optional<Watched> Watch(char** command, const Request& request, int output_file,
                             SandboxMeter* meter);

}  // namespace blizzard::supervisor

#endif  // BLIZZARD_SERVICE_RUNNER_SUPERVISOR_WATCH_H_
