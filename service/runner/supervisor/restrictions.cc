#include "service/runner/supervisor/restrictions.h"

#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sys/prctl.h>
#include <sys/ptrace.h>
#include <sys/resource.h>
#include <sys/syscall.h>

#include <algorithm>
#include <cerrno>
#include <cstddef>
#include <cstdint>
#include <vector>

namespace blizzard::supervisor {
namespace {

// Fixed, so that results do not depend on the limits of the user's shell.
constexpr rlim_t kStackBytes = 64 << 20;
constexpr rlim_t kSandboxOpenFiles = 256;

void Restrict(int resource, rlim_t most) {
  rlimit limit = {};
  getrlimit(resource, &limit);
  limit.rlim_cur = limit.rlim_max = std::min(most, limit.rlim_max);
  setrlimit(resource, &limit);
}

void SetResourceLimits(const Request& request) {
  Restrict(RLIMIT_CORE, 0);
  // Only a fallback: this limit counts whole seconds, and each process separately.
  Restrict(RLIMIT_CPU, static_cast<rlim_t>(request.limits.cpu_seconds) + 2);
  // Only the soft limit is set, because solutions raise it themselves, and Python fails if it
  // cannot.
  rlimit stack = {};
  getrlimit(RLIMIT_STACK, &stack);
  stack.rlim_cur = std::min(kStackBytes, stack.rlim_max);
  setrlimit(RLIMIT_STACK, &stack);
  if (request.limits.file_bytes > 0) Restrict(RLIMIT_FSIZE, request.limits.file_bytes);
  if (request.sandbox_file_bytes == 0) return;
  Restrict(RLIMIT_FSIZE, request.sandbox_file_bytes);
  Restrict(RLIMIT_NPROC, kMaxProcesses);
  Restrict(RLIMIT_NOFILE, kSandboxOpenFiles);
}

// A seccomp program, on top of any that the sandbox has. libseccomp would make the supervisor
// slower to start.
class CallFilter {
 public:
  void Refuse(uint32_t call) {
    Load(offsetof(seccomp_data, nr));
    ReturnIfEqual(call, SECCOMP_RET_ERRNO | ENOSYS);
  }

  // `argument` says which of the call's is the signal.
  void KillOnSending(uint32_t call, size_t argument) {
    constexpr uint8_t kChecks = 1 + 2 * kOutsideSignals.size();
    Load(offsetof(seccomp_data, nr));
    program_.push_back({BPF_JMP | BPF_JEQ | BPF_K, 0, kChecks, call});
    Load(offsetof(seccomp_data, args) + argument * sizeof(uint64_t));
    for (const int signal : kOutsideSignals) ReturnIfEqual(signal, SECCOMP_RET_KILL_PROCESS);
  }

  void Install() {
    program_.push_back({BPF_RET | BPF_K, 0, 0, SECCOMP_RET_ALLOW});
    const sock_fprog whole = {static_cast<uint16_t>(program_.size()), program_.data()};
    prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0);
    prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &whole);
  }

 private:
  void Load(size_t offset) {
    program_.push_back({BPF_LD | BPF_W | BPF_ABS, 0, 0, static_cast<uint32_t>(offset)});
  }

  void ReturnIfEqual(uint32_t value, uint32_t action) {
    program_.push_back({BPF_JMP | BPF_JEQ | BPF_K, 0, 1, value});
    program_.push_back({BPF_RET | BPF_K, 0, 0, action});
  }

  std::vector<sock_filter> program_;
};

}  // namespace

void RestrictSelf(const Request& request) {
  SetResourceLimits(request);
  if (!request.traced && !request.forbids_signals) return;
  CallFilter filter;
  if (request.traced) {
    // Where the system forbids this, the run goes on untraced.
    ptrace(PTRACE_TRACEME, 0, nullptr, nullptr);
    filter.Refuse(SYS_ptrace);  // The sandbox allows it for the supervisor's sake alone.
  }
  if (request.forbids_signals) {
    filter.KillOnSending(SYS_kill, 1);
    filter.KillOnSending(SYS_tkill, 1);
    filter.KillOnSending(SYS_tgkill, 2);
  }
  filter.Install();
}

}  // namespace blizzard::supervisor
