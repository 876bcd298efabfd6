#ifndef BLIZZARD_SERVICE_FILES_ARCHIVE_READER_H_
#define BLIZZARD_SERVICE_FILES_ARCHIVE_READER_H_

#include <absl/status/status.h>

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>

#include "service/files/text_file.h"

// One pass over a zip or tar archive. This is the only user of libarchive.
namespace blizzard::service {

inline constexpr int64_t kMaxArchiveEntries = 500'000;

// One path or link's target.
inline constexpr size_t kMaxArchivePathBytes = 1024;
inline constexpr int kMaxArchiveDepth = 64;

struct ArchiveEntry {
  enum class Kind : uint8_t { kFile, kFolder, kSymbolicLink, kHardLink, kOther };

  Kind kind;
  std::string path;    // Bytes in any encoding, as stored.
  std::string target;  // Of a link.

  int64_t size = 0;
  // Gives `take` a file's bytes, a block at a time. DATA_LOSS if they cannot be read. Valid only
  // during the visit.
  std::function<absl::Status(const std::function<absl::Status(std::string_view)>& take)> read;
};

// Shows `visit` each entry, until it fails. An archive that is damaged, expands past `max_bytes` or
// is over another limit, is INVALID_ARGUMENT; a file that is damaged alone only fails its `read`.
using EntryVisitor = std::function<absl::Status(const ArchiveEntry&)>;
absl::Status ForEachEntry(TextFile& file, int64_t max_bytes, const EntryVisitor& visit);

}  // namespace blizzard::service

#endif  // BLIZZARD_SERVICE_FILES_ARCHIVE_READER_H_
