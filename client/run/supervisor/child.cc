#include "client/run/supervisor/child.h"

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <csignal>

namespace blizzard::supervisor {
namespace {

// The same for everyone, whatever the caller's shell allows.
constexpr rlim_t kStackBytes = 64 << 20;
constexpr rlim_t kSandboxOpenFiles = 256;

void Restrict(int resource, rlim_t most) {
  rlimit limit = {};
  getrlimit(resource, &limit);
  limit.rlim_cur = limit.rlim_max = std::min(most, limit.rlim_max);
  setrlimit(resource, &limit);
}

void RestrictAll(const Request& request) {
  Restrict(RLIMIT_CORE, 0);
  // Only a backstop, for it counts whole seconds, and each process apart.
  Restrict(RLIMIT_CPU, static_cast<rlim_t>(request.limits.cpu_seconds) + 2);
  // Programs raise this one themselves, and Python fails if it cannot.
  rlimit stack = {};
  getrlimit(RLIMIT_STACK, &stack);
  stack.rlim_cur = std::min(kStackBytes, stack.rlim_max);
  setrlimit(RLIMIT_STACK, &stack);
  if (request.sandbox_file_bytes == 0) return;
  Restrict(RLIMIT_FSIZE, request.sandbox_file_bytes);
  Restrict(RLIMIT_NPROC, kMaxProcesses);
  Restrict(RLIMIT_NOFILE, kSandboxOpenFiles);
}

// If the machine runs out of memory, the kernel should pick the program and not the judge.
void VolunteerForOomKiller() {
  const int file = open("/proc/self/oom_score_adj", O_WRONLY | O_CLOEXEC);
  if (file >= 0) {
    [[maybe_unused]] const ssize_t written = write(file, "1000", 4);
  }
}

}  // namespace

std::optional<Child> StartChild(char** command, const Request& request) {
  std::array<int, 2> output;
  std::array<int, 2> errors;
  std::array<int, 2> failure;
  for (int* const ends : {output.data(), errors.data(), failure.data()}) {
    if (pipe2(ends, O_CLOEXEC) != 0) return std::nullopt;
  }
  const auto began = std::chrono::steady_clock::now();
  Child child = {.id = fork(), .began = began, .output = output[0], .errors = errors[0]};
  if (child.id < 0) return std::nullopt;
  if (child.id == 0) {
    setsid();
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    prctl(PR_SET_DUMPABLE, 1);  // Or its files in /proc would not be its own.
    VolunteerForOomKiller();
    RestrictAll(request);
    dup2(output[1], STDOUT_FILENO);
    dup2(errors[1], STDERR_FILENO);
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, nullptr);
    execv(command[0], command);
    const int error = errno;
    _exit(write(failure[1], &error, sizeof(error)) > 0 ? 127 : 126);
  }
  for (const int end : {output[1], errors[1], failure[1]}) close(end);
  if (read(failure[0], &child.exec_error, sizeof(child.exec_error)) <= 0) child.exec_error = 0;
  return child;
}

}  // namespace blizzard::supervisor
