#ifndef BLIZZARD_SERVICE_RUNNER_SYSCALL_FILTER_H_
#define BLIZZARD_SERVICE_RUNNER_SYSCALL_FILTER_H_

#include <absl/status/statusor.h>

#include <string>

namespace blizzard::service {

// The system calls that a sandboxed program may make, as the seccomp program that bubblewrap loads.
// Any other call fails with ENOSYS, so that a library falls back as it would on an older kernel.
// With `for_tracing` it also allows ptrace, which the supervisor then forbids to the program.
const absl::StatusOr<std::string>& SyscallFilter(bool for_tracing);

}  // namespace blizzard::service

#endif  // BLIZZARD_SERVICE_RUNNER_SYSCALL_FILTER_H_
