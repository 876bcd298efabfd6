#include "client/run/scratch_folder.h"

#include <fcntl.h>
#include <sys/stat.h>

#include <cerrno>
#include <cstdlib>
#include <filesystem>
#include <system_error>
#include <utility>

#include "client/files/descriptor.h"
#include "client/run/supervisor/protocol.h"

namespace blizzard::client {
namespace {

namespace fs = std::filesystem;

constexpr uintmax_t kLeastFreeBytes = 8 << 20;

absl::Status NoScratch(const std::string& path, int error = errno) {
  return absl::UnavailableError("cannot write in " + path + ": " +
                                std::generic_category().message(error) +
                                "; TMPDIR can name another folder");
}

void RemoveAll(const std::string& path) {
  if (rmdir(path.c_str()) == 0) return;
  std::error_code error;
  fs::remove_all(path, error);
  if (!error) return;
  // A program may have locked a folder against its owner.
  chmod(path.c_str(), S_IRWXU);
  for (fs::recursive_directory_iterator entry(path, error); !error && entry != end(entry);
       entry.increment(error)) {
    if (is_directory(entry->symlink_status(error))) chmod(entry->path().c_str(), S_IRWXU);
  }
  fs::remove_all(path, error);
}

}  // namespace

std::string ScratchFolder::Parent() {
  const char* const chosen = std::getenv("TMPDIR");
  const std::string path = chosen != nullptr && *chosen != 0 ? chosen : "/tmp";
  std::error_code error;
  const fs::path real = fs::canonical(path, error);
  return error ? path : real.string();
}

absl::StatusOr<std::unique_ptr<ScratchFolder>> ScratchFolder::Create(bool for_sandbox) {
  static const std::string kParent = Parent();
  std::string path = fs::path(kParent) / "blizzard-XXXXXX";
  std::unique_ptr<ScratchFolder> folder;  // Outlives the delay, since its destructor takes one.
  const InterruptDelay delay;
  if (mkdtemp(path.data()) == nullptr) return NoScratch(kParent);
  folder.reset(new ScratchFolder(path, for_sandbox && getuid() == 0));
  if (!folder->Own(path)) return NoScratch(path);
  return folder;
}

ScratchFolder::ScratchFolder(std::string path, bool give_away)
    : path_(std::move(path)), give_away_(give_away), on_interrupt_([this] { RemoveAll(path_); }) {}

ScratchFolder::~ScratchFolder() {
  const InterruptDelay delay;
  RemoveAll(path_);
}

absl::Status ScratchFolder::Write(const std::string& name, std::string_view bytes) const {
  const InterruptDelay delay;
  const auto failure = [&](int error) {
    if (error != ENAMETOOLONG && error != ENOTDIR && error != EISDIR && error != EILSEQ) {
      return NoScratch(path_, error);
    }
    return absl::InvalidArgumentError(std::generic_category().message(error) + ": " + name);
  };
  fs::path path = path_;
  for (const fs::path& part : fs::path(name).parent_path()) {
    path /= part;
    if ((mkdir(path.c_str(), S_IRWXU) != 0 && errno != EEXIST) || !Own(path)) return failure(errno);
  }
  path = fs::path(path_) / name;
  const Descriptor file(open(path.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600));
  return file.ok() && WriteAll(file.get(), bytes) && Own(path) ? absl::OkStatus() : failure(errno);
}

absl::Status ScratchFolder::CheckRoom() {
  std::error_code error;
  return fs::space(Parent(), error).available < kLeastFreeBytes ? NoScratch(Parent(), ENOSPC)
                                                                : absl::OkStatus();
}

bool ScratchFolder::Own(const std::string& path) const {
  return !give_away_ || lchown(path.c_str(), supervisor::kNobody, supervisor::kNobody) == 0;
}

}  // namespace blizzard::client
