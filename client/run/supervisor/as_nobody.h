#ifndef BLIZZARD_CLIENT_RUN_SUPERVISOR_AS_NOBODY_H_
#define BLIZZARD_CLIENT_RUN_SUPERVISOR_AS_NOBODY_H_

namespace blizzard::supervisor {

// Gives up root, and becomes `command`, which is bubblewrap with its arguments. The kernel
// does not hold root to a limit on processes, even in a sandbox.
//
// Returns only on failure, with errno set, and names the step that failed.
const char* BecomeBubblewrapAsNobody(char** command);

}  // namespace blizzard::supervisor

#endif  // BLIZZARD_CLIENT_RUN_SUPERVISOR_AS_NOBODY_H_
