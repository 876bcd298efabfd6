#include "service/runner/supervisor/sandbox_state.h"

#include <sched.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include <csignal>

#include "service/runner/supervisor/folders.h"

namespace blizzard::supervisor {
namespace {

struct stat StatusOf(const std::string& path) {
  struct stat status = {};
  lstat(path.c_str(), &status);
  return status;
}

// A folder's size counts its entries, so a new one shows even within one tick of the clock.
void AddFile(const std::string& path, std::vector<int64_t>& state) {
  const struct stat status = StatusOf(path);
  state.insert(state.end(), {static_cast<int64_t>(status.st_ino), status.st_mode, status.st_size});
  for (const timespec& time : {status.st_atim, status.st_mtim, status.st_ctim})
    state.insert(state.end(), {time.tv_sec, time.tv_nsec});
}

// A program of the same user may change these in this process, and the next would inherit them or
// could read them.
void AddOwnSettings(std::vector<int64_t>& state) {
  for (int resource = 0; resource < RLIM_NLIMITS; ++resource) {
    rlimit limit = {};
    getrlimit(resource, &limit);
    state.insert(state.end(),
                 {static_cast<int64_t>(limit.rlim_cur), static_cast<int64_t>(limit.rlim_max)});
  }
  state.insert(state.end(), {getpriority(PRIO_PROCESS, 0), sched_getscheduler(0)});
  cpu_set_t cores = {};
  sched_getaffinity(0, sizeof(cores), &cores);
  for (int core = 0; core < CPU_SETSIZE; ++core) {
    if (CPU_ISSET(core, &cores)) state.push_back(core);
  }
  sigset_t pending;
  sigpending(&pending);
  // Not sigisemptyset, which in some versions of glibc overlooks the real-time signals.
  for (int signal = 1; signal < NSIG; ++signal) {
    if (signal != SIGCHLD && sigismember(&pending, signal) == 1) state.push_back(signal);
  }
}

}  // namespace

SandboxState::SandboxState() : writable_({"/tmp", "/dev/shm", "/dev/pts"}) {
  // What is mounted inside these is read-only.
  for (size_t i = 0; i < writable_.size(); ++i) {
    for (const std::string& path : PathsIn(writable_[i])) {
      if (StatusOf(path).st_dev == StatusOf(writable_[i]).st_dev) writable_.push_back(path);
    }
  }
  at_first_ = Read();
}

std::vector<int64_t> SandboxState::Read() const {
  std::vector<int64_t> state;
  for (const std::string& path : writable_) AddFile(path, state);
  AddOwnSettings(state);
  // A socket that has been sent through itself outlives its processes, with the files that it
  // holds.
  state.push_back(std::ssize(ReadProcFile("/proc/net/unix").value_or("")));
  return state;
}

}  // namespace blizzard::supervisor
