#include "service/runner/supervisor/restrictions.h"

#include <fcntl.h>
#include <grp.h>
#include <sys/ptrace.h>
#include <sys/resource.h>

#include <algorithm>
#include <cerrno>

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

}  // namespace

void PreferForOomKiller() {
  const int file = open("/proc/self/oom_score_adj", O_WRONLY | O_CLOEXEC);
  if (file >= 0) {
    [[maybe_unused]] const ssize_t written = write(file, "1000", 4);
  }
}

bool BecomeNobody() {
  return setgroups(0, nullptr) == 0 && setgid(kNobody) == 0 && setuid(kNobody) == 0;
}

void RestrictSelf(const Request& request) {
  SetResourceLimits(request);
  if (!request.traced && !request.forbids_signals) return;
  CallFilter filter;
  if (request.traced) {
    // Where the system forbids this, the run goes on untraced.
    ptrace(PTRACE_TRACEME, 0, nullptr, nullptr);
    // The sandbox allows it for the supervisor's sake alone.
    filter.Add(SYS_ptrace, {}, SECCOMP_RET_ERRNO | ENOSYS);
  }
  if (request.forbids_signals) {
    for (const uint32_t signal : kOutsideSignals) {
      filter.Add(SYS_kill, {1, ~0U, signal}, SECCOMP_RET_KILL_PROCESS);
      filter.Add(SYS_tkill, {1, ~0U, signal}, SECCOMP_RET_KILL_PROCESS);
      filter.Add(SYS_tgkill, {2, ~0U, signal}, SECCOMP_RET_KILL_PROCESS);
    }
  }
  filter.Install();
}

}  // namespace blizzard::supervisor
