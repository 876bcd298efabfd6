#ifndef BLIZZARD_SERVICE_BASE_BYTES_H_
#define BLIZZARD_SERVICE_BASE_BYTES_H_

#include <absl/status/status.h>
#include <absl/status/statusor.h>
#include <sys/types.h>

#include <cstdint>
#include <functional>
#include <limits>
#include <span>
#include <string>
#include <string_view>

namespace blizzard::service {

// Content of any size, in memory or in a file, which is read a block at a time. Copies share it.
// Thread-safe. A read that fails is UNAVAILABLE: the machine's fault.
class Bytes {
 public:
  using Source = std::function<ssize_t(int64_t offset, std::span<char> into)>;  // As pread.
  using Take = std::function<absl::Status(std::string_view)>;

  Bytes() = default;
  Bytes(std::string content);  // NOLINT(google-explicit-constructor)
  Bytes(const char* content) : Bytes(std::string(content)) {}  // NOLINT(google-explicit-*)

  // `path`, if it is set, may name a file that holds just these bytes, and never changes.
  Bytes(int64_t size, Source source, std::string path = "")
      : size_(size), source_(std::move(source)), path_(std::move(path)) {}

  int64_t size() const { return size_; }
  const std::string& path() const { return path_; }

  // Makes `block` the `most` bytes at `offset`, or fewer at the end.
  absl::Status Read(int64_t offset, int64_t most, std::string& block) const;

  // The first `most` bytes, or all.
  absl::StatusOr<std::string> Start(int64_t most = std::numeric_limits<int64_t>::max()) const;

  static constexpr int64_t kBlockBytes = 128 << 10;
  absl::Status ForEachBlock(const Take& take, int64_t block_bytes = kBlockBytes) const;

 private:
  int64_t size_ = 0;
  Source source_;
  std::string path_;
};

}  // namespace blizzard::service

#endif  // BLIZZARD_SERVICE_BASE_BYTES_H_
