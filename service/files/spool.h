#ifndef BLIZZARD_SERVICE_FILES_SPOOL_H_
#define BLIZZARD_SERVICE_FILES_SPOOL_H_

#include <absl/status/status.h>

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "proto/support/descriptor.h"

namespace blizzard::service {

// Bytes that are appended and then read, for as long as one call lasts. Beyond a mebibyte they
// are in a temporary file with no name, so that neither memory nor a crash keeps them.
class Spool {
 public:
  static constexpr int64_t kMostInMemory = 1 << 20;

  // `packed` is empty, or what Pack made of `bytes`, which may be kept in their place.
  // RESOURCE_EXHAUSTED if the temporary folder is nearly full.
  absl::Status Append(std::string_view bytes, std::string_view packed);

  int64_t size() const { return size_; }

  // As pread, for an offset within what was appended. Thread-safe.
  ssize_t Read(int64_t offset, std::span<char> into) const;

 private:
  // Bytes that are kept packed: where they were appended, and where they are kept.
  struct PackedRange {
    int64_t begin;
    int64_t end;
    int64_t kept_begin;
    int64_t kept_end;
  };

  absl::Status Keep(std::string_view bytes);
  ssize_t ReadKept(int64_t offset, std::span<char> into) const;

  int64_t size_ = 0;
  std::vector<PackedRange> packed_;
  std::optional<Descriptor> file_;
  int64_t in_file_ = 0;
  std::string tail_;
};

}  // namespace blizzard::service

#endif  // BLIZZARD_SERVICE_FILES_SPOOL_H_
