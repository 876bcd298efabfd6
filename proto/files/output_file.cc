#include "proto/files/output_file.h"

#include <absl/strings/str_cat.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <filesystem>
#include <fstream>
#include <random>
#include <system_error>

#include "proto/support/descriptor.h"
#include "proto/support/status_macros.h"

namespace blizzard {
namespace {

namespace fs = std::filesystem;

constexpr int kMaxLinksToFile = 40;
constexpr mode_t kDefaultMode = 0666;

// Unlike fs::canonical, this also follows a link to a file that is not there yet.
fs::path FollowLinks(fs::path path) {
  std::error_code error;
  for (int links = 0; links < kMaxLinksToFile && fs::is_symlink(path, error); ++links) {
    path = path.parent_path() / fs::read_symlink(path, error);
  }
  return path;
}

// Reads errno.
absl::Status CannotOpen(const std::string& path) {
  return absl::FailedPreconditionError(WriteError(path, errno).message());
}

}  // namespace

absl::Status WriteError(const std::string& what, int error) {
  const bool no_room = error == ENOSPC || error == EDQUOT || error == EFBIG;
  return {no_room ? absl::StatusCode::kResourceExhausted : absl::StatusCode::kUnavailable,
          "cannot write " + what + ": " + std::generic_category().message(error)};
}

absl::StatusOr<std::unique_ptr<OutputFile>> OutputFile::Open(const std::string& path) {
  std::unique_ptr<OutputFile> file(new OutputFile(path));
  struct stat old = {};
  const bool exists = stat(path.c_str(), &old) == 0;
  if (!exists && errno != ENOENT) return CannotOpen(path);
  if (exists ? !S_ISREG(old.st_mode) : !fs::path(path).has_filename()) {
    file->descriptor_ = open(path.c_str(), O_WRONLY | O_CLOEXEC);
    if (file->descriptor_ < 0) return CannotOpen(path);
    return file;
  }
  if ((exists && access(path.c_str(), W_OK) != 0) || !file->OpenTemporary()) {
    return CannotOpen(path);
  }
  if (exists) fchmod(file->descriptor_, old.st_mode & ACCESSPERMS);  // Not every disk can.
  return file;
}

// Where the system supports it, the temporary file has no name until Commit, so that even kill -9
// leaves nothing behind.
bool OutputFile::OpenTemporary() {
  const fs::path target = FollowLinks(path_);
  const fs::path folder = target.has_parent_path() ? target.parent_path() : ".";
  std::error_code error;
  fs::create_directories(folder, error);
  if (error) {
    errno = error.value();
    return false;
  }
  target_ = target;
  std::random_device random;
  temporary_ = folder / absl::StrCat(".blizzard-", absl::Hex(random()), absl::Hex(random()));
  descriptor_ = open(folder.c_str(), O_TMPFILE | O_WRONLY | O_CLOEXEC, kDefaultMode);
  if (descriptor_ >= 0) {
    if (access(DescriptorPath().c_str(), F_OK) == 0) return true;
    close(descriptor_);
  }
  descriptor_ = open(temporary_.c_str(), O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, kDefaultMode);
  temporary_has_name_ = descriptor_ >= 0;
  return temporary_has_name_;
}

OutputFile::~OutputFile() {
  if (descriptor_ >= 0) close(descriptor_);
  if (temporary_has_name_) unlink(temporary_.c_str());
}

absl::Status OutputFile::Write(std::string_view bytes) {
  return WriteAll(descriptor_, bytes) ? absl::OkStatus() : WriteError(path_, errno);
}

absl::Status OutputFile::Commit() {
  if (target_.empty()) return absl::OkStatus();
  if (fsync(descriptor_) != 0) return WriteError(path_, errno);
  temporary_has_name_ = temporary_has_name_ || linkat(AT_FDCWD, DescriptorPath().c_str(), AT_FDCWD,
                                                      temporary_.c_str(), AT_SYMLINK_FOLLOW) == 0;
  if (!std::exchange(temporary_has_name_, false)) return WriteError(path_, errno);
  if (std::rename(temporary_.c_str(), target_.c_str()) == 0) return absl::OkStatus();
  // Renaming fails if, say, the file is a mount point in a container. The temporary file is kept,
  // since the work may have taken hours.
  const absl::Status failure = WriteError(path_, errno);
  return {failure.code(), absl::StrCat(failure.message(), "; it is saved as ", temporary_)};
}

std::string OutputFile::DescriptorPath() const {
  return absl::StrCat("/proc/self/fd/", descriptor_);
}

bool HoldsOtherThan(const std::string& path, std::string_view bytes) {
  std::error_code error;
  if (!fs::exists(fs::symlink_status(path, error))) return false;
  if (fs::file_size(path, error) != bytes.size()) return true;
  std::string held(bytes.size(), '\0');
  return !std::ifstream(path, std::ios::binary).read(held.data(), std::ssize(held)) ||
         held != bytes;
}

absl::Status SaveFile(const std::string& path, std::string_view bytes) {
  ASSIGN_OR_RETURN(const std::unique_ptr<OutputFile> file, OutputFile::Open(path));
  RETURN_IF_ERROR(file->Write(bytes));
  return file->Commit();
}

}  // namespace blizzard
