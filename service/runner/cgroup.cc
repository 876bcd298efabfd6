#include "service/runner/cgroup.h"

#include <absl/strings/match.h>
#include <absl/strings/str_cat.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <system_error>

#include "proto/support/descriptor.h"
#include "service/runner/tool.h"

namespace blizzard::service {
namespace {

bool WriteSetting(const std::string& path, const std::string& value) {
  const Descriptor file(open(path.c_str(), O_WRONLY | O_CLOEXEC));
  return file.ok() && WriteAll(file.get(), value);
}

// The folder in which sandboxes' cgroups can be made, or an empty string.
std::string TakeDelegatedCgroup() {
  const std::string own = StartOfFile("/proc/self/cgroup", 4096);
  if (!own.starts_with("0::")) return "";
  std::string folder = "/sys/fs/cgroup" + own.substr(3, own.find('\n') - 3);
  // Root could write to any cgroup, but one that systemd has not marked is still systemd's.
  const bool is_ours = getuid() != 0 || getxattr(folder.c_str(), "user.delegate", nullptr, 0) > 0;
  if (!is_ours || StartOfFile(folder + "/cgroup.procs") != absl::StrCat(getpid(), "\n") ||
      !absl::StrContains(StartOfFile(folder + "/cgroup.controllers"), "memory"))
    return "";
  // A cgroup that passes a controller on may hold no process itself.
  const std::string leaf = folder + "/judge";
  const bool taken = (mkdir(leaf.c_str(), 0755) == 0 || errno == EEXIST) &&
                     WriteSetting(leaf + "/cgroup.procs", "0") &&
                     WriteSetting(folder + "/cgroup.subtree_control", "+memory");
  return taken ? folder : "";
}

const std::string& DelegatedCgroup() {
  static const auto* const kFolder = new std::string(TakeDelegatedCgroup());
  return *kFolder;
}

}  // namespace

bool Cgroup::IsDelegated() { return !DelegatedCgroup().empty(); }

absl::StatusOr<std::unique_ptr<Cgroup>> Cgroup::Create() {
  if (!IsDelegated()) return nullptr;
  static std::atomic<int64_t> count = 0;
  const std::string path = absl::StrCat(DelegatedCgroup(), "/sandbox-", getpid(), "-", ++count);
  if (mkdir(path.c_str(), 0755) != 0) {
    return absl::UnavailableError(absl::StrCat("cannot make the cgroup ", path, ": ",
                                               std::generic_category().message(errno)));
  }
  WriteSetting(path + "/memory.swap.max", "0");  // A kernel without swap lacks the file.
  return std::unique_ptr<Cgroup>(new Cgroup(path));
}

Cgroup::~Cgroup() {
  // A sandbox whose first process was killed takes a moment to empty.
  for (int tries = 0; rmdir(path_.c_str()) != 0 && errno == EBUSY && tries < 1000; ++tries)
    usleep(1000);
}

bool Cgroup::LimitMemory(int64_t bytes) const {
  return WriteSetting(path_ + "/memory.max", std::to_string(bytes));
}

bool Cgroup::RanOutOfMemory() const {
  const std::string events = StartOfFile(path_ + "/memory.events");
  return absl::StrContains(events, "\noom ") && !absl::StrContains(events, "\noom 0\n");
}

}  // namespace blizzard::service
