#ifndef BLIZZARD_SERVICE_FILES_ARCHIVE_H_
#define BLIZZARD_SERVICE_FILES_ARCHIVE_H_

#include <absl/status/statusor.h>

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <string_view>

#include "service/files/archive_reader.h"
#include "service/files/tree.h"

namespace blizzard::service {

struct ArchiveRoom {
  int64_t expanded = int64_t{512} << 20;
  int64_t kept = expanded;  // For the files that are wanted.
  int64_t memory = Allowance::kMemoryOfCall;
};

// Unpacks the zip or tar archive at `path` in `holder`, which may be another archive, as a tree
// whose top folder is `path` and a slash. Only the files whose base names are `wanted` are kept.
//
// INVALID_ARGUMENT if it is damaged, or over a limit. RESOURCE_EXHAUSTED is the
// machine's fault, and not the archive's.
absl::StatusOr<std::unique_ptr<Tree>> ReadArchive(
    const Tree& holder, const std::string& path,
    const std::function<bool(std::string_view)>& wanted, ArchiveRoom room = {});

}  // namespace blizzard::service

#endif  // BLIZZARD_SERVICE_FILES_ARCHIVE_H_
