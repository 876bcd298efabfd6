#include "service/files/spool.h"

#include <fcntl.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdlib>
#include <system_error>
#include <utility>

#include "proto/files/packing.h"

namespace blizzard::service {

absl::Status Spool::Append(std::string_view bytes, std::string_view packed) {
  constexpr size_t kLeastPacked = 32 << 10;  // Or `packed_` could grow large.
  const int64_t begin = std::exchange(size_, size_ + std::ssize(bytes));
  if (packed.empty() || bytes.size() < std::max(kLeastPacked, 2 * packed.size()))
    return Keep(bytes);
  const int64_t kept = in_file_ + std::ssize(tail_);
  packed_.push_back({begin, size_, kept, kept + std::ssize(packed)});
  return Keep(packed);
}

ssize_t Spool::Read(int64_t offset, std::span<char> into) const {
  const auto next = std::ranges::upper_bound(packed_, offset, {}, &PackedRange::begin);
  if (next != packed_.end()) into = into.first(std::min<size_t>(into.size(), next->begin - offset));
  if (next == packed_.begin()) return ReadKept(offset, into);
  const auto [begin, end, kept_begin, kept_end] = next[-1];
  if (offset >= end) return ReadKept(kept_end + offset - end, into);

  std::string packed(kept_end - kept_begin, '\0');
  if (ReadKept(kept_begin, packed) != std::ssize(packed)) return -1;
  std::string buffer(end - begin, '\0');
  const std::optional<std::string_view> bytes = Unpack(packed, buffer);
  if (!bytes || bytes->size() != buffer.size()) return -1;
  return static_cast<ssize_t>(bytes->copy(into.data(), into.size(), offset - begin));
}

absl::Status Spool::Keep(std::string_view bytes) {
  // The database may be on the same disk.
  constexpr uint64_t kLeaveFree = 256 << 20;

  if (std::ssize(tail_) + std::ssize(bytes) <= (file_ ? kMostInMemory / 16 : kMostInMemory)) {
    tail_ += bytes;
    return absl::OkStatus();
  }
  const char* const variable = std::getenv("TMPDIR");
  const std::string folder = variable != nullptr && *variable != '\0' ? variable : "/tmp";
  if (!file_) {
    std::string path = folder + "/blizzard-XXXXXX";
    if (file_.emplace(mkostemp(path.data(), O_CLOEXEC)).ok()) unlink(path.c_str());
  }
  struct statvfs disk = {};
  bool written = file_->ok() && fstatvfs(file_->get(), &disk) == 0;
  if (written &&
      disk.f_bavail * disk.f_frsize < std::min(kLeaveFree, disk.f_blocks * disk.f_frsize / 4)) {
    written = false;
    errno = ENOSPC;
  }
  if (!written || !WriteAll(file_->get(), tail_) || !WriteAll(file_->get(), bytes)) {
    return absl::ResourceExhaustedError("there is no room for the files in the temporary folder " +
                                        folder + ": " + std::generic_category().message(errno));
  }
  in_file_ += std::ssize(tail_) + std::ssize(bytes);
  tail_.clear();
  return absl::OkStatus();
}

ssize_t Spool::ReadKept(int64_t offset, std::span<char> into) const {
  if (offset < in_file_)
    return TEMP_FAILURE_RETRY(pread(file_->get(), into.data(), into.size(), offset));
  return static_cast<ssize_t>(tail_.copy(into.data(), into.size(), offset - in_file_));
}

}  // namespace blizzard::service
