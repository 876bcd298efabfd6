#include "service/base/bytes.h"

#include <algorithm>
#include <cerrno>
#include <memory>
#include <system_error>
#include <utility>

namespace blizzard::service {

Bytes::Bytes(std::string content)
    : size_(std::ssize(content)),
      source_([kept = std::make_shared<const std::string>(std::move(content))](
                  int64_t offset, std::span<char> into) {
        return static_cast<ssize_t>(kept->copy(into.data(), into.size(), offset));
      }) {}

absl::Status Bytes::Read(int64_t offset, int64_t most, std::string& block) const {
  block.resize(std::clamp<int64_t>(size_ - offset, 0, most));
  for (ssize_t done = 0, count = 0; done < std::ssize(block); done += count) {
    count = source_(offset + done, std::span(block).subspan(done));
    if (count > 0) continue;
    return absl::UnavailableError(
        "cannot read a file: " +
        (count == 0 ? "it has become shorter" : std::generic_category().message(errno)));
  }
  return absl::OkStatus();
}

absl::StatusOr<std::string> Bytes::Start(int64_t most) const {
  std::string start;
  if (absl::Status read = Read(0, most, start); !read.ok()) return read;
  return start;
}

absl::Status Bytes::ForEachBlock(const Take& take, int64_t block_bytes) const {
  absl::Status status;
  std::string block;
  for (int64_t offset = 0; offset < size_ && status.ok(); offset += block_bytes) {
    status = Read(offset, block_bytes, block);
    if (status.ok()) status = take(block);
  }
  return status;
}

}  // namespace blizzard::service
