#include "service/runner/scratch_folder.h"

#include <fcntl.h>
#include <sys/stat.h>

#include <cerrno>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <system_error>
#include <utility>

#include "proto/support/descriptor.h"
#include "proto/support/status_macros.h"
#include "service/runner/supervisor/protocol.h"

namespace blizzard::service {
namespace {

namespace fs = std::filesystem;

absl::Status CannotWriteScratch(const std::string& path, int error = errno) {
  const bool full = error == ENOSPC || error == EDQUOT;
  return {full ? absl::StatusCode::kResourceExhausted : absl::StatusCode::kUnavailable,
          "cannot write in " + path + ": " + std::generic_category().message(error) +
              "; TMPDIR can name another folder"};
}

void RemoveAll(const std::string& path) {
  if (rmdir(path.c_str()) == 0) return;
  std::error_code error;
  fs::remove_all(path, error);
  if (!error) return;
  // The program may have taken away the permissions of a folder that it made.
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

absl::StatusOr<std::unique_ptr<ScratchFolder>> ScratchFolder::Create(bool for_nobody) {
  static const std::string kParent = Parent();
  std::string path = fs::path(kParent) / "blizzard-XXXXXX";
  // Declared before `delay`, because its destructor takes a delay of its own.
  std::unique_ptr<ScratchFolder> folder;
  const InterruptDelay delay;
  if (mkdtemp(path.data()) == nullptr) return CannotWriteScratch(kParent);
  folder.reset(new ScratchFolder(path, for_nobody && getuid() == 0));
  if (!folder->SetOwner(path)) return CannotWriteScratch(path);
  return folder;
}

ScratchFolder::ScratchFolder(std::string path, bool owned_by_nobody)
    : path_(std::move(path)),
      owned_by_nobody_(owned_by_nobody),
      on_interrupt_([this] { RemoveAll(path_); }) {}

ScratchFolder::~ScratchFolder() {
  const InterruptDelay delay;
  RemoveAll(path_);
}

absl::Status ScratchFolder::Write(const std::string& name, const Bytes& bytes) const {
  const InterruptDelay delay;
  const auto failure = [&](int error) {
    if (error != ENAMETOOLONG && error != ENOTDIR && error != EISDIR && error != EILSEQ) {
      return CannotWriteScratch(path_, error);
    }
    return absl::InvalidArgumentError(std::generic_category().message(error) + ": " + name);
  };
  fs::path path = path_;
  for (const fs::path& part : fs::path(name).parent_path()) {
    path /= part;
    if ((mkdir(path.c_str(), S_IRWXU) != 0 && errno != EEXIST) || !SetOwner(path))
      return failure(errno);
  }
  path = fs::path(path_) / name;
  if (!bytes.path().empty() && link(bytes.path().c_str(), path.c_str()) == 0)
    return absl::OkStatus();
  const Descriptor file(open(path.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0700));
  if (!file.ok() || !SetOwner(path)) return failure(errno);
  return bytes.ForEachBlock([&](std::string_view block) {
    return WriteAll(file.get(), block) ? absl::OkStatus() : failure(errno);
  });
}

std::map<std::string, std::string> ScratchFolder::Read(int64_t max_bytes) const {
  std::map<std::string, std::string> contents;
  std::error_code error;
  for (fs::recursive_directory_iterator entry(path_, error); !error && entry != end(entry);
       entry.increment(error)) {
    const std::string name = entry->path().lexically_relative(path_);
    struct stat status = {};
    if (lstat(entry->path().c_str(), &status) != 0) return {};
    if (S_ISDIR(status.st_mode)) continue;
    max_bytes -= status.st_size;
    if (!S_ISREG(status.st_mode) || max_bytes < 0) return {};
    std::string& bytes = contents[name] = std::string(status.st_size, '\0');
    if (!std::ifstream(entry->path(), std::ios::binary).read(bytes.data(), status.st_size))
      return {};
  }
  if (error) contents.clear();
  return contents;
}

int64_t ScratchFolder::Size() const {
  int64_t total = 0;
  std::error_code error;
  for (fs::recursive_directory_iterator entry(path_, error); !error && entry != end(entry);
       entry.increment(error)) {
    struct stat status = {};
    if (lstat(entry->path().c_str(), &status) == 0 && S_ISREG(status.st_mode))
      total += status.st_size;
  }
  return total;
}

absl::Status ScratchFolder::CheckRoom(int64_t bytes) {
  std::error_code error;
  if (std::cmp_less(fs::space(Parent(), error).available, bytes))
    return CannotWriteScratch(Parent(), ENOSPC);
  // A quota, or a lack of inodes, shows only in writing.
  ASSIGN_OR_RETURN(const std::unique_ptr<ScratchFolder> trial, Create(/*for_nobody=*/false));
  return trial->Write("trial", std::string(1 << 20, 'x'));
}

bool ScratchFolder::SetOwner(const std::string& path) const {
  return !owned_by_nobody_ || lchown(path.c_str(), supervisor::kNobody, supervisor::kNobody) == 0;
}

}  // namespace blizzard::service
