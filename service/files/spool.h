#ifndef BLIZZARD_SERVICE_FILES_SPOOL_H_
#define BLIZZARD_SERVICE_FILES_SPOOL_H_

#include <absl/status/status.h>

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "proto/support/descriptor.h"

namespace blizzard::service {

// Bytes that are appended and then read, for as long as one call lasts. Beyond a mebibyte they
// are in a temporary file with no name, so that neither memory nor a crash keeps them.
class Spool {
 public:
  static constexpr int64_t kMostInMemory = 1 << 20;

  // RESOURCE_EXHAUSTED if the temporary folder is nearly full.
  absl::Status Append(std::string_view bytes);

  int64_t size() const { return in_file_ + std::ssize(tail_); }

  // As pread, for an offset within what was appended. Thread-safe.
  ssize_t Read(int64_t offset, std::span<char> into) const;

 private:
  std::optional<Descriptor> file_;
  int64_t in_file_ = 0;
  std::string tail_;
};

}  // namespace blizzard::service

#endif  // BLIZZARD_SERVICE_FILES_SPOOL_H_
