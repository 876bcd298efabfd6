#ifndef BLIZZARD_SERVICE_RUNNER_SUPERVISOR_RESTRICTIONS_H_
#define BLIZZARD_SERVICE_RUNNER_SUPERVISOR_RESTRICTIONS_H_

#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <cstddef>
#include <cstdint>
#include <vector>

#include "service/runner/supervisor/protocol.h"

namespace blizzard::supervisor {

// A seccomp program, on top of any that the sandbox has. libseccomp would make the supervisor
// slower to start.
class CallFilter {
 public:
  // That the low 32 bits of an argument have `value` in the bits of `mask`. By default it holds
  // for any call.
  struct Condition {
    size_t argument = 0;
    uint32_t mask = 0;
    uint32_t value = 0;
  };

  void Add(uint32_t call, Condition condition, uint32_t action) {
    const auto place =
        static_cast<uint32_t>(offsetof(seccomp_data, args) + condition.argument * sizeof(uint64_t));
    program_.insert(program_.end(), {{BPF_LD | BPF_W | BPF_ABS, 0, 0, offsetof(seccomp_data, nr)},
                                     {BPF_JMP | BPF_JEQ | BPF_K, 0, 4, call},
                                     {BPF_LD | BPF_W | BPF_ABS, 0, 0, place},
                                     {BPF_ALU | BPF_AND | BPF_K, 0, 0, condition.mask},
                                     {BPF_JMP | BPF_JEQ | BPF_K, 0, 1, condition.value},
                                     {BPF_RET | BPF_K, 0, 0, action}});
  }

  // Returns what seccomp(2) does with these flags. Calls that no rule names are allowed.
  int Install(unsigned flags = 0) {
    program_.push_back({BPF_RET | BPF_K, 0, 0, SECCOMP_RET_ALLOW});
    const sock_fprog whole = {static_cast<uint16_t>(program_.size()), program_.data()};
    prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0);
    return static_cast<int>(syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, flags, &whole));
  }

 private:
  std::vector<sock_filter> program_;
};

// If the machine runs out of memory, the kernel should pick this process or its children, and not
// the judge. Call it just before an exec.
void PreferForOomKiller();

// For root: gives up all of its rights. On failure, sets errno.
bool BecomeNobody();

// Puts this process under the limits and rules of `request`. Call it just before the exec.
void RestrictSelf(const Request& request);

}  // namespace blizzard::supervisor

#endif  // BLIZZARD_SERVICE_RUNNER_SUPERVISOR_RESTRICTIONS_H_
