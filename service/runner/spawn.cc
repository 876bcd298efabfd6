#include "service/runner/spawn.h"

#include <absl/cleanup/cleanup.h>
#include <fcntl.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/stat.h>

#include <array>
#include <atomic>
#include <cerrno>
#include <csignal>
#include <cstdint>
#include <cstring>
#include <optional>
#include <span>
#include <string>
#include <system_error>
#include <utility>
#include <vector>

#include "proto/support/status_macros.h"
#include "service/runner/embedded_file.h"
#include "service/runner/syscall_filter.h"

BLIZZARD_EMBED_FILE(SupervisorImage, PATH_OF_blizzard_supervisor)  // NOLINT(*-avoid-c-arrays)

namespace blizzard::service {
namespace {

// Bubblewrap reads the filter of system calls from this descriptor.
constexpr int kFilterDescriptor = supervisor::kImageDescriptor + 1;

// MFD_EXEC. Linux before 6.3 neither knows it nor needs it.
constexpr unsigned kMayExecute = 0x10;

absl::Status Failed(const std::string& step, int error = errno) {
  return absl::UnavailableError(step + ": " + std::generic_category().message(error));
}

// Moves a descriptor above the numbers that the supervisor's will get, so that setting those up
// cannot overwrite it.
Descriptor AboveReserved(int number) {
  Descriptor low(number);
  if (!low.ok() || number > kFilterDescriptor) return low;
  return Descriptor(fcntl(number, F_DUPFD_CLOEXEC, kFilterDescriptor + 1));
}

Descriptor MemoryFile(const char* name, unsigned flags = 0) {
  constexpr unsigned kBaseFlags = MFD_CLOEXEC | MFD_ALLOW_SEALING;
  int number = memfd_create(name, kBaseFlags | flags);
  if (number < 0 && errno == EINVAL) number = memfd_create(name, kBaseFlags);
  return AboveReserved(number);
}

std::atomic<int64_t> held_output_bytes = 0;

struct HeldOutput {
  explicit HeldOutput(Descriptor written) : file(std::move(written)) { held_output_bytes += size; }
  ~HeldOutput() { held_output_bytes -= size; }

  const Descriptor file;
  const int64_t size = lseek(file.get(), 0, SEEK_END);
};

// A read-only file in memory. Input cannot be a pipe, because some solutions mmap it or ask for its
// size. Nor can it be the test's own file, which a program could open again for writing.
Descriptor SealedFile(const char* name, const Bytes& bytes, unsigned flags = 0) {
  Descriptor file = MemoryFile(name, flags);
  const auto write = [&file](std::string_view block) {
    return WriteAll(file.get(), block) ? absl::OkStatus() : Failed("cannot write");
  };
  if (file.ok() && (!bytes.ForEachBlock(write).ok() || lseek(file.get(), 0, SEEK_SET) != 0))
    file.Close();
  if (file.ok()) fcntl(file.get(), F_ADD_SEALS, F_SEAL_WRITE | F_SEAL_GROW | F_SEAL_SHRINK);
  return file;
}

absl::StatusOr<Descriptor> LoadImage() {
  const std::string children = "/proc/self/task/" + std::to_string(getpid()) + "/children";
  if (access(children.c_str(), R_OK) != 0) return Failed("cannot follow processes by " + children);
  Descriptor image = SealedFile("blizzard-run", std::string(SupervisorImage()), kMayExecute);
  if (!image.ok()) return Failed("cannot hold a program in memory (see vm.memfd_noexec)");
  return image;
}

std::vector<std::string> CommandOf(const Launch& launch, const Cgroup* cgroup) {
  std::vector<std::string> words = {supervisor::kImagePath};
  if (!launch.sandbox.empty()) {
    words.insert(words.end(),
                 {std::string(supervisor::kWrapMode), cgroup != nullptr ? cgroup->path() : ""});
    words.insert(words.end(), launch.sandbox.begin(), launch.sandbox.end());
    words.insert(words.end(),
                 {"--perms", "0555", "--file", std::to_string(supervisor::kImageDescriptor),
                  supervisor::kPathInSandbox, "--remount-ro", "/", "--seccomp",
                  std::to_string(kFilterDescriptor), "--", supervisor::kPathInSandbox});
  }
  words.emplace_back(supervisor::kRunMode);
  words.insert(words.end(), launch.command.begin(), launch.command.end());
  return words;
}

std::vector<char*> Pointers(const std::vector<std::string>& words) {
  std::vector<char*> pointers;
  pointers.reserve(words.size() + 1);
  for (const std::string& word : words) pointers.push_back(const_cast<char*>(word.c_str()));
  pointers.push_back(nullptr);
  return pointers;
}

// `descriptors` become 0, 1, 2 and so on, and no other is passed.
absl::StatusOr<pid_t> Spawn(const Launch& launch, const Cgroup* cgroup,
                            const std::vector<int>& descriptors) {
  posix_spawn_file_actions_t actions;
  posix_spawnattr_t attributes;
  posix_spawn_file_actions_init(&actions);
  posix_spawnattr_init(&attributes);
  const absl::Cleanup destroy = [&] {
    posix_spawn_file_actions_destroy(&actions);
    posix_spawnattr_destroy(&attributes);
  };
  int next = 0;
  for (const int from : descriptors) posix_spawn_file_actions_adddup2(&actions, from, next++);
  posix_spawn_file_actions_addclosefrom_np(&actions, next);
  if (!launch.folder.empty()) posix_spawn_file_actions_addchdir_np(&actions, launch.folder.c_str());
  sigset_t all;
  sigfillset(&all);
  posix_spawnattr_setsigdefault(&attributes, &all);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSID | POSIX_SPAWN_SETSIGDEF);

  const std::vector<std::string> command = CommandOf(launch, cgroup);
  pid_t id = 0;
  const int error = posix_spawn(&id, command.front().c_str(), &actions, &attributes,
                                Pointers(command).data(), Pointers(launch.environment).data());
  if (error != 0) return Failed("cannot start a process", error);
  return id;
}

}  // namespace

absl::StatusOr<Supervisor> StartSupervisor(const Launch& launch) {
  static const absl::StatusOr<Descriptor> kImage = LoadImage();
  RETURN_IF_ERROR(kImage.status());

  std::array<int, 2> ends;
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) {
    return Failed("cannot open a socket");
  }
  Descriptor ours(ends[0]);
  const Descriptor theirs = AboveReserved(ends[1]);
  Descriptor log = AboveReserved(memfd_create("log", MFD_CLOEXEC));
  // Opened afresh, since readers of one descriptor would share its position.
  const Descriptor image = AboveReserved(
      open(("/proc/self/fd/" + std::to_string(kImage->get())).c_str(), O_RDONLY | O_CLOEXEC));
  if (!theirs.ok() || !log.ok() || !image.ok()) return Failed("cannot open a descriptor");
  // Each request brings the real standard input.
  std::vector<int> descriptors = {log.get(), log.get(), log.get(), theirs.get(), image.get()};
  std::optional<Descriptor> filter;
  std::unique_ptr<Cgroup> cgroup;
  if (!launch.sandbox.empty()) {
    ASSIGN_OR_RETURN(cgroup, Cgroup::Create());
    const absl::StatusOr<std::string>& calls = SyscallFilter(/*for_tracing=*/launch.is_build);
    RETURN_IF_ERROR(calls.status());
    descriptors.push_back(filter.emplace(SealedFile("filter", *calls)).get());
    if (!filter->ok()) return Failed("cannot hold the filter of system calls");
  }
  ASSIGN_OR_RETURN(const pid_t id, Spawn(launch, cgroup.get(), descriptors));
  return Supervisor{id, std::move(ours), std::move(log), std::move(cgroup)};
}

absl::StatusOr<RunFiles> RunFiles::For(const Bytes& input) {
  Descriptor file = SealedFile("input", input);
  if (!file.ok()) return Failed("cannot hold the input");
  futimens(file.get(), std::array<timespec, 2>().data());
  Descriptor output = MemoryFile("output");
  if (!output.ok()) return Failed("cannot hold the output");
  return RunFiles(std::move(file), std::move(output));
}

bool RunFiles::SendWith(supervisor::Request request, const Supervisor& supervisor) const {
  const std::array numbers = {input_.get(), output_.get()};
  iovec bytes = {&request, sizeof(request)};
  alignas(cmsghdr) std::array<char, CMSG_SPACE(sizeof(numbers))> attached = {};
  const msghdr message = {.msg_iov = &bytes,
                          .msg_iovlen = 1,
                          .msg_control = attached.data(),
                          .msg_controllen = attached.size()};
  cmsghdr* const header = CMSG_FIRSTHDR(&message);
  *header = {
      .cmsg_len = CMSG_LEN(sizeof(numbers)), .cmsg_level = SOL_SOCKET, .cmsg_type = SCM_RIGHTS};
  std::memcpy(CMSG_DATA(header), numbers.data(), sizeof(numbers));
  return TEMP_FAILURE_RETRY(sendmsg(supervisor.control.get(), &message, MSG_NOSIGNAL)) ==
         sizeof(request);
}

// A program that maps the file or opens /dev/stdin does not move the shared position, but does set
// the time of access.
bool RunFiles::InputWasRead() const {
  struct stat status = {};
  return lseek(input_.get(), 0, SEEK_CUR) != 0 || fstat(input_.get(), &status) != 0 ||
         status.st_atime != 0;
}

Bytes RunFiles::TakeOutput() {
  const auto held = std::make_shared<const HeldOutput>(std::move(output_));
  return {held->size, [held](int64_t offset, std::span<char> into) {
            return pread(held->file.get(), into.data(), into.size(), offset);
          }};
}

int64_t RunFiles::HeldOutputBytes() { return held_output_bytes; }

}  // namespace blizzard::service
