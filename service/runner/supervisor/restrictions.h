#ifndef BLIZZARD_SERVICE_RUNNER_SUPERVISOR_RESTRICTIONS_H_
#define BLIZZARD_SERVICE_RUNNER_SUPERVISOR_RESTRICTIONS_H_

#include "service/runner/supervisor/protocol.h"

namespace blizzard::supervisor {

// Puts this process under the limits and rules of `request`. Call it just before the exec.
void RestrictSelf(const Request& request);

}  // namespace blizzard::supervisor

#endif  // BLIZZARD_SERVICE_RUNNER_SUPERVISOR_RESTRICTIONS_H_
