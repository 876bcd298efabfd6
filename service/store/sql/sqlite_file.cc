#include "service/store/sql/sqlite_file.h"

#include <arpa/inet.h>
#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <chrono>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <string_view>
#include <system_error>
#include <thread>

#include "proto/support/descriptor.h"
#include "proto/support/status_macros.h"

namespace blizzard::store {
namespace {

namespace fs = std::filesystem;

constexpr const char* kBallastSuffix = "-reserve";
constexpr int64_t kLogIndexBytes = 32 << 10;

absl::Status SystemError() {
  return absl::FailedPreconditionError(std::generic_category().message(errno));
}

// A server that was killed a moment ago may not have let go yet.
absl::Status LockSoon(int descriptor) {
  for (int tries = 0; tries < 20; ++tries) {
    if (flock(descriptor, LOCK_EX | LOCK_NB) == 0) return absl::OkStatus();
    if (errno != EWOULDBLOCK) return SystemError();
    std::this_thread::sleep_for(std::chrono::milliseconds(25));
  }
  return absl::FailedPreconditionError(
      "another server is using it, or a command with --db; stop that one, or name another file "
      "with --db");
}

int64_t SizeOf(const std::string& path) {
  std::error_code missing;
  const uintmax_t size = fs::file_size(path, missing);
  return missing ? 0 : static_cast<int64_t>(size);
}

// Nothing for a file system that gives no figures.
std::optional<fs::space_info> DiskOf(const std::string& path) {
  std::error_code unknown;
  const fs::space_info disk = fs::space(path, unknown);
  if (unknown || disk.capacity == 0) return std::nullopt;
  return disk;
}

bool StartsLikeALog(const std::string& path) {
  std::string start(3, '\0');
  std::ifstream(path, std::ios::binary).read(start.data(), 3);
  return start == "\x37\x7F\x06";
}

}  // namespace

absl::StatusOr<std::unique_ptr<SqliteFile>> SqliteFile::Lock(const std::string& path) {
  // Test sets are secret, so a new file is for its owner alone.
  const int descriptor = open(path.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0600);
  if (descriptor < 0) return SystemError();
  std::unique_ptr<SqliteFile> file(new SqliteFile(descriptor));
  std::error_code error;
  file->path_ = fs::canonical(path, error);
  if (!fs::is_regular_file(file->path_, error)) {
    return absl::FailedPreconditionError("it is not a regular file");
  }
  RETURN_IF_ERROR(LockSoon(descriptor));
  RETURN_IF_ERROR(file->CheckIsOurs());
  // SQLite makes an index of the log as it opens the file, unless a crash has left one.
  const auto lacks_room = [&file] {
    return file->FreeBytes().value_or(kLogIndexBytes) + SizeOf(file->path_ + "-shm") <
           kLogIndexBytes;
  };
  if (lacks_room()) file->DropBallast();
  if (lacks_room()) return absl::ResourceExhaustedError("its disk is full; free a few MiB");
  return file;
}

SqliteFile::~SqliteFile() {
  // On a disk that is short of space, the next server may need it to start.
  if (has_ballast_ && FreeBytes().value_or(0) + BallastBytes() >= ReserveBytes()) DropBallast();
  close(descriptor_);
}

bool SqliteFile::empty() const { return SizeOf(path_) == 0; }

bool SqliteFile::has_log() const { return SizeOf(path_ + "-wal") > 0; }

int64_t SqliteFile::ReserveBytes() const {
  constexpr int64_t kUsual = 64 << 20;
  const std::optional<fs::space_info> disk = DiskOf(path_);
  return disk ? std::min(kUsual, static_cast<int64_t>(disk->capacity / 4)) : kUsual;
}

std::optional<int64_t> SqliteFile::FreeBytes() const {
  const std::optional<fs::space_info> disk = DiskOf(path_);
  return disk ? std::optional(static_cast<int64_t>(disk->available)) : std::nullopt;
}

std::optional<int64_t> SqliteFile::RoomBeyond(int64_t used) const {
  const std::optional<int64_t> free = FreeBytes();
  if (!free) return std::nullopt;
  return SizeOf(path_) + SizeOf(path_ + kBallastSuffix) + *free - ReserveBytes() - used;
}

int64_t SqliteFile::BallastBytes() const { return ReserveBytes() / 4; }

void SqliteFile::TakeBallast(int64_t leave_free) {
  // An earlier server may have left its own.
  const std::string path = path_ + kBallastSuffix;
  if (FreeBytes().value_or(0) + SizeOf(path) < BallastBytes() + leave_free) return;
  const Descriptor file(open(path.c_str(), O_WRONLY | O_CREAT | O_NOFOLLOW | O_CLOEXEC, 0600));
  has_ballast_ = file.ok() && posix_fallocate(file.get(), 0, BallastBytes()) == 0;
  if (!has_ballast_) DropBallast();
}

void SqliteFile::DropBallast() {
  unlink((path_ + kBallastSuffix).c_str());
  has_ballast_ = false;
}

absl::Status SqliteFile::CheckIsOurs() const {
  if (empty()) {
    // SQLite would delete the log, which may be all that is left of the data.
    return has_log() ? absl::DataLossError(
                           "it is missing or empty, but its -wal file is not; "
                           "restore it, or move the -wal file away")
                     : absl::OkStatus();
  }
  constexpr std::string_view kMagic = "SQLite format 3";
  constexpr size_t kApplicationIdOffset = 68;
  std::array<char, 100> header = {};
  if (pread(descriptor_, header.data(), header.size(), 0) < 0) return SystemError();
  if (!std::string_view(header.data(), header.size()).starts_with(kMagic)) {
    return absl::FailedPreconditionError("it is not a SQLite database, or its header is damaged");
  }
  uint32_t application = 0;
  std::memcpy(&application, &header[kApplicationIdOffset], sizeof(application));
  if (ntohl(application) != kApplicationId) {
    return absl::FailedPreconditionError("it is another program's SQLite database");
  }
  // SQLite would take such a log for an empty one, and write over it.
  if (has_log() && !StartsLikeALog(path_ + "-wal")) {
    return absl::DataLossError(
        "its -wal file is damaged; restore both from a backup, or move the -wal file away to go on "
        "without the latest changes");
  }
  return absl::OkStatus();
}

}  // namespace blizzard::store
