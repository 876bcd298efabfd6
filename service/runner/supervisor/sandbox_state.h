#ifndef BLIZZARD_SERVICE_RUNNER_SUPERVISOR_SANDBOX_STATE_H_
#define BLIZZARD_SERVICE_RUNNER_SUPERVISOR_SANDBOX_STATE_H_

#include <cstdint>
#include <string>
#include <vector>

namespace blizzard::supervisor {

// All that a program can change in its sandbox and that outlasts its processes. Nothing is ever
// cleaned up: a sandbox in which any of it has changed is thrown away.
//
// The list follows from the system calls in service/runner/syscall_filter.cc. Whoever allows
// another must ask what that one can leave behind.
class SandboxState {
 public:
  // Notes the state as it is now. This process must be the sandbox's only one.
  SandboxState();

  bool IsUnchanged() const { return Read() == at_first_; }

 private:
  std::vector<int64_t> Read() const;

  std::vector<std::string> writable_;  // Every file and folder of the writable file systems.
  std::vector<int64_t> at_first_;
};

}  // namespace blizzard::supervisor

#endif  // BLIZZARD_SERVICE_RUNNER_SUPERVISOR_SANDBOX_STATE_H_
