#include "client/run/supervisor/as_nobody.h"

#include <fcntl.h>
#include <grp.h>
#include <sched.h>
#include <sys/mount.h>
#include <sys/stat.h>
#include <unistd.h>

#include <deque>
#include <string>
#include <string_view>

#include "client/run/supervisor/protocol.h"

namespace blizzard::supervisor {
namespace {

struct Source {
  char** argument;
  int descriptor;
  std::string new_path;
};

bool MakeMountPoint(const Source& source) {
  struct stat status = {};
  if (fstat(source.descriptor, &status) != 0) return false;
  const char* const path = source.new_path.c_str();
  return (S_ISDIR(status.st_mode) ? mkdir(path, 0755) : mknod(path, S_IFREG | 0644, 0)) == 0;
}

// What bubblewrap is to mount may lie below a folder that only root can enter, as a Python
// in /root does. So each source is mounted again where anyone can reach it, in a mount
// namespace of this process's own, and its argument is changed to match.
bool MoveIntoReach(char** command, std::deque<Source>& sources) {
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
  for (Source& source : sources) {
    const std::string from = "/proc/self/fd/" + std::to_string(source.descriptor);
    if (!MakeMountPoint(source) ||
        mount(from.c_str(), source.new_path.c_str(), "", MS_BIND | MS_REC, nullptr) != 0) {
      return false;
    }
    *source.argument = source.new_path.data();
  }
  return true;
}

}  // namespace

const char* BecomeBubblewrapAsNobody(char** command) {
  // Not closed on exec, or a bwrap that is a script could not be read.
  const int program = open(command[0], O_PATH);
  if (program < 0) return "cannot open bwrap";
  std::deque<Source> sources;
  if (!MoveIntoReach(command, sources)) return "cannot mount the sandbox's files";
  if (chdir("/") != 0 || setgroups(0, nullptr) != 0 || setgid(kNobody) != 0 ||
      setuid(kNobody) != 0) {
    return "cannot change from root to the user nobody";
  }
  fexecve(program, command, environ);
  return "cannot start bwrap";
}

}  // namespace blizzard::supervisor
