#ifndef BLIZZARD_CLIENT_RUN_SUPERVISOR_CHILD_H_
#define BLIZZARD_CLIENT_RUN_SUPERVISOR_CHILD_H_

#include <sys/types.h>

#include <chrono>
#include <optional>

#include "client/run/supervisor/protocol.h"

namespace blizzard::supervisor {

struct Child {
  pid_t id;  // Also that of its session and its group.
  std::chrono::steady_clock::time_point began;
  int output;  // The reading ends of two pipes.
  int errors;
  int exec_error;
};

// Starts `command`, whose first word is a path. Gives nothing, and sets errno, if the
// machine has no room for a process.
std::optional<Child> StartChild(char** command, const Request& request);

}  // namespace blizzard::supervisor

#endif  // BLIZZARD_CLIENT_RUN_SUPERVISOR_CHILD_H_
