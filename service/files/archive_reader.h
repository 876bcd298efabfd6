#ifndef BLIZZARD_SERVICE_FILES_ARCHIVE_READER_H_
#define BLIZZARD_SERVICE_FILES_ARCHIVE_READER_H_

#include <absl/status/statusor.h>

#include <cstdint>
#include <functional>
#include <string>

// One pass over a zip or tar archive. This is the only user of libarchive.
namespace blizzard::client {

// What an archive may expand to, and the entries that it may have. It may have as many folders,
// counting those that a path only implies.
inline constexpr int64_t kMaxArchiveBytes = int64_t{512} << 20;
inline constexpr int64_t kMaxArchiveEntries = 500'000;

// One path or link's target, and those of all entries and folders together.
inline constexpr size_t kMaxArchivePathBytes = 1024;
inline constexpr int kMaxArchiveDepth = 64;
inline constexpr size_t kMaxArchiveNameBytes = size_t{64} << 20;

struct ArchiveEntry {
  enum class Kind : uint8_t { kFile, kFolder, kSymbolicLink, kHardLink, kOther };

  Kind kind;
  std::string path;    // Bytes in any encoding, as stored.
  std::string target;  // Of a link.

  // A file's bytes. Valid only during the visit.
  std::function<absl::StatusOr<std::string>()> read;
};

// Shows `visit` each entry. An archive that is damaged, or over a limit, is
// INVALID_ARGUMENT; a file that is damaged alone only fails its `read`.
absl::Status ForEachEntry(const std::string& path,
                          const std::function<void(const ArchiveEntry&)>& visit);

}  // namespace blizzard::client

#endif  // BLIZZARD_SERVICE_FILES_ARCHIVE_READER_H_
