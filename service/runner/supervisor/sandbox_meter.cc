#include "service/runner/supervisor/sandbox_meter.h"

#include <fcntl.h>
#include <linux/seccomp.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/statfs.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <csignal>
#include <iterator>
#include <numeric>
#include <optional>
#include <string>

#include "service/runner/supervisor/folders.h"
#include "service/runner/supervisor/restrictions.h"

namespace blizzard::supervisor {
namespace {

// Less than this is not worth reading the processes' maps for.
constexpr int64_t kNegligibleKib = 1 << 10;

// Further mappings are each taken to be as large as the smallest of these.
constexpr size_t kMaxKeptMappings = 1024;

int InstallFilter(uint32_t on_mapping, uint32_t on_sigaction, unsigned flags) {
  constexpr uint32_t kSharedAnonymous = MAP_SHARED | MAP_ANONYMOUS;
  CallFilter filter;
  filter.Add(SYS_mmap, {3, kSharedAnonymous, kSharedAnonymous}, on_mapping);
  filter.Add(SYS_rt_sigaction, {0, ~0U, SIGCHLD}, on_sigaction);
  return filter.Install(flags);
}

// Whether a call of rt_sigaction on SIGCHLD would have children reaped unseen, or cannot be read.
bool MayIgnoreChildren(const seccomp_notif& call) {
  const auto address = static_cast<off_t>(call.data.args[1]);
  if (address == 0) return false;
  struct {
    uint64_t handler;
    uint64_t flags;
  } action = {};
  const std::string path = "/proc/" + std::to_string(call.pid) + "/mem";
  const int memory = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (memory < 0) return true;
  const bool known = pread(memory, &action, sizeof(action), address) == sizeof(action);
  close(memory);
  return !known || action.handler == reinterpret_cast<uintptr_t>(SIG_IGN) ||
         (action.flags & SA_NOCLDWAIT) != 0;
}

// The kernel takes about 1 KiB for each file, besides its content.
int64_t FilesKib(const char* folder) {
  struct statfs disk = {};
  statfs(folder, &disk);
  return static_cast<int64_t>((disk.f_blocks - disk.f_bfree) * disk.f_bsize / 1024 + disk.f_files -
                              disk.f_ffree);
}

// Their buffers are taken to be full. A language's runtime may open a few by itself.
int64_t SocketsKib() {
  constexpr int64_t kFreeLines = 1 + 8;
  constexpr int64_t kBufferKib = 512;
  const int64_t lines = std::ranges::count(ReadProcFile("/proc/net/unix").value_or(""), '\n');
  return std::max<int64_t>(lines - kFreeLines, 0) * kBufferKib;
}

}  // namespace

SandboxMeter::SandboxMeter()
    : listener_(InstallFilter(SECCOMP_RET_USER_NOTIF, SECCOMP_RET_USER_NOTIF,
                              SECCOMP_FILTER_FLAG_NEW_LISTENER)) {
  if (listener_ < 0) InstallFilter(SECCOMP_RET_ERRNO | ENOMEM, SECCOMP_RET_ERRNO, 0);
}

int64_t SandboxMeter::Answer(const Reaper& reaper) {
  seccomp_notif call = {};
  if (ioctl(listener_, SECCOMP_IOCTL_NOTIF_RECV, &call) != 0) return 0;
  const bool maps = call.data.nr == SYS_mmap;
  if (maps && !mapping_kib_.empty()) ForgetClosedMappings(reaper);
  seccomp_notif_resp reply = {.id = call.id};
  if (maps || !MayIgnoreChildren(call)) reply.flags = SECCOMP_USER_NOTIF_FLAG_CONTINUE;
  if (ioctl(listener_, SECCOMP_IOCTL_NOTIF_SEND, &reply) != 0 || !maps) return 0;
  const auto kib = static_cast<int64_t>(call.data.args[1] / 1024 + 1);
  mapping_kib_.insert(kib);
  if (mapping_kib_.size() > kMaxKeptMappings) mapping_kib_.erase(std::prev(mapping_kib_.end()));
  return kib;
}

// That is safe only if the one thread is waiting for us. Another could be about to get its mapping.
void SandboxMeter::ForgetClosedMappings(const Reaper& reaper) {
  const std::optional<ProcessTree> tree = ProcessTree::Sample(reaper);
  if (!tree || tree->threads() != 1) return;
  const int64_t left = tree->CountSharedMappings().value_or(std::ssize(mapping_kib_));
  while (std::ssize(mapping_kib_) > left) mapping_kib_.erase(std::prev(mapping_kib_.end()));
}

// Which of the mappings are left is not known, so it is taken to be the largest.
int64_t SandboxMeter::MappingsKib(const ProcessTree& tree) const {
  if (mapping_kib_.empty()) return 0;
  const int64_t left = tree.CountSharedMappings().value_or(std::ssize(mapping_kib_));
  const int64_t known = std::min(left, std::ssize(mapping_kib_));
  return std::accumulate(mapping_kib_.begin(), std::next(mapping_kib_.begin(), known),
                         (left - known) * *mapping_kib_.rbegin());
}

int64_t SandboxMeter::UnmappedKib(const ProcessTree& tree) const {
  const int64_t shared = FilesKib("/tmp") + FilesKib("/dev/shm") + MappingsKib(tree);
  const int64_t unmapped = shared < kNegligibleKib ? 0 : shared - tree.proportional_shared_kib();
  return std::max<int64_t>(unmapped, 0) + SocketsKib();
}

}  // namespace blizzard::supervisor
