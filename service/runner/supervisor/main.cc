// Runs one program under limits, once or many times, and reports to the runner. See protocol.h.
//
// It is a separate program for two reasons. Linux starts a child's peak memory at its parent's, so
// the parent must be small. And if the runner is killed, it survives to kill the program.

#include <fcntl.h>
#include <sched.h>
#include <sys/mount.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstdio>
#include <cstring>
#include <deque>
#include <optional>
#include <string>
#include <string_view>

#include "service/runner/supervisor/protocol.h"
#include "service/runner/supervisor/restrictions.h"
#include "service/runner/supervisor/sandbox_state.h"
#include "service/runner/supervisor/watch.h"

namespace blizzard::supervisor {
namespace {

struct BindMount {
  char** argument;
  int descriptor;
  std::string new_path;
};

bool MakeMountPoint(const BindMount& source) {
  struct stat status = {};
  if (fstat(source.descriptor, &status) != 0) return false;
  const char* const path = source.new_path.c_str();
  return (S_ISDIR(status.st_mode) ? mkdir(path, 0755) : mknod(path, S_IFREG | 0644, 0)) == 0;
}

// A path that bubblewrap must mount may lie in a folder that only root can enter, such as a Python
// in /root. So each is first mounted where anyone can reach it, in a private mount namespace, and
// its argument is changed to match.
bool RemountForNobody(char** command, std::deque<BindMount>& sources) {
  // Root in a container may lack this right. Paths that are open to all work without it.
  if (unshare(CLONE_NEWNS) != 0 || mount("", "/", "", MS_REC | MS_PRIVATE, nullptr) != 0) {
    return true;
  }
  for (char** word = command; *word != nullptr && std::string_view(*word) != "--"; ++word) {
    if (std::string_view(*word) != "--ro-bind" && std::string_view(*word) != "--bind") continue;
    ++word;
    sources.push_back(
        {word, open(*word, O_PATH | O_CLOEXEC), "/tmp/" + std::to_string(sources.size())});
    if (sources.back().descriptor < 0) return false;
  }
  if (mount("tmpfs", "/tmp", "tmpfs", MS_NOSUID, "mode=755") != 0) return false;
  for (BindMount& source : sources) {
    const std::string from = "/proc/self/fd/" + std::to_string(source.descriptor);
    if (!MakeMountPoint(source) ||
        mount(from.c_str(), source.new_path.c_str(), "", MS_BIND | MS_REC, nullptr) != 0) {
      return false;
    }
    *source.argument = source.new_path.data();
  }
  return true;
}

bool JoinCgroup(const std::string& folder) {
  const int members = open((folder + "/cgroup.procs").c_str(), O_WRONLY | O_CLOEXEC);
  return members >= 0 && write(members, "0", 1) == 1;
}

// Executes `command`, which is bubblewrap with its arguments, in `cgroup` unless that is empty.
// Root first becomes the user nobody, since the kernel does not apply the limit on processes to
// root, even in a sandbox.
//
// Returns only on failure, with errno set, and names the step that failed.
const char* BecomeBubblewrap(const std::string& cgroup, char** command) {
  if (!cgroup.empty() && !JoinCgroup(cgroup)) return "cannot join the sandbox's cgroup";
  PreferForOomKiller();  // In the sandbox, /proc is read-only.
  if (getuid() != 0) {
    execv(command[0], command);
    return "cannot start bwrap";
  }
  // Not closed on exec, or a bwrap that is a script could not be read.
  const int program = open(command[0], O_PATH);
  if (program < 0) return "cannot open bwrap";
  std::deque<BindMount> sources;
  if (!RemountForNobody(command, sources)) return "cannot mount the sandbox's files";
  if (chdir("/") != 0 || !BecomeNobody()) return "cannot change from root to the user nobody";
  // AppArmor knows bubblewrap by its path. The descriptor is for one that nobody cannot reach.
  execv(command[0], command);
  fexecve(program, command, environ);
  return "cannot start bwrap";
}

bool Send(const void* bytes, size_t size) {
  for (size_t sent = 0; sent < size;) {
    const ssize_t count =
        send(kControlDescriptor, static_cast<const char*>(bytes) + sent, size - sent, MSG_NOSIGNAL);
    if (count <= 0) return false;
    sent += count;
  }
  return true;
}

// The first descriptor that comes with it becomes standard input.
bool Receive(Request& request, int& output_file) {
  std::array<int, 2> files = {};
  iovec bytes = {&request, sizeof(request)};
  alignas(cmsghdr) std::array<char, CMSG_SPACE(sizeof(files))> attached = {};
  msghdr message = {.msg_iov = &bytes,
                    .msg_iovlen = 1,
                    .msg_control = attached.data(),
                    .msg_controllen = attached.size()};
  if (recvmsg(kControlDescriptor, &message, MSG_WAITALL | MSG_CMSG_CLOEXEC) != sizeof(request) ||
      message.msg_controllen != attached.size())
    return false;
  std::memcpy(files.data(), CMSG_DATA(CMSG_FIRSTHDR(&message)), sizeof(files));
  output_file = files[1];
  return dup2(files[0], STDIN_FILENO) == STDIN_FILENO && close(files[0]) == 0;
}

bool Supervise(char** command) {
  sigset_t all;
  sigfillset(&all);
  sigprocmask(SIG_SETMASK, &all, nullptr);
  closefrom(kImageDescriptor);
  fcntl(kControlDescriptor, F_SETFD, FD_CLOEXEC);
  prctl(PR_SET_NAME, "blizzard-run");
  prctl(PR_SET_CHILD_SUBREAPER, 1);
  prctl(PR_SET_DUMPABLE, 0);  // The program can then neither trace this one nor use its files.

  // Memory that has held more than this might count towards the next program's peak.
  constexpr size_t kSmallErrorBytes = 16 << 10;
  int output_file = -1;
  std::optional<SandboxState> at_first;
  std::optional<SandboxMeter> meter;
  for (Request request; Receive(request, output_file) && Send(&kReady, 1);) {
    if (request.sandbox_file_bytes > 0 && !at_first) at_first.emplace();
    if (at_first && !request.traced && !meter) meter.emplace();
    std::optional<Watched> run = Watch(command, request, output_file, meter ? &*meter : nullptr);
    close(output_file);
    if (!run) return false;
    Reply& reply = run->reply;
    reply.error_bytes = run->errors.size();
    reply.reusable = at_first && reply.setup_error == 0 &&
                     reply.figures.exceeded == Exceeded::kNothing &&
                     reply.error_bytes <= kSmallErrorBytes && at_first->IsUnchanged();
    run->errors.insert(0, reinterpret_cast<const char*>(&reply), sizeof(reply));
    if (!Send(run->errors.data(), run->errors.size())) return false;
    if (!reply.reusable) break;
  }
  return true;
}

}  // namespace

}  // namespace blizzard::supervisor

// It ends by _exit, since LeakSanitizer cannot examine a process that refuses tracing.
int main(int argc, char** argv) {
  namespace supervisor = blizzard::supervisor;
  const std::string_view mode = argc > 2 ? argv[1] : "";
  if (mode == supervisor::kRunMode) _exit(supervisor::Supervise(argv + 2) ? 0 : 1);
  if (mode == supervisor::kWrapMode) {
    std::perror(supervisor::BecomeBubblewrap(argv[2], argv + 3));
  }
  _exit(2);
}
