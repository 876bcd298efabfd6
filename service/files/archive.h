#ifndef BLIZZARD_SERVICE_FILES_ARCHIVE_H_
#define BLIZZARD_SERVICE_FILES_ARCHIVE_H_

#include <absl/status/statusor.h>

#include <functional>
#include <memory>
#include <string>
#include <string_view>

#include "service/files/tree.h"

namespace blizzard::client {

// Reads a zip or tar archive into memory, as a tree whose top folder is `path`
// and a slash. Only the files whose base names are `wanted` can be opened later.
// Nothing is written to disk, and no link leads out of the archive.
//
// `holder` has the archive's own file, and may be another archive.
//
// INVALID_ARGUMENT if it is damaged, or over a limit in archive_reader.h.
absl::StatusOr<std::unique_ptr<Tree>> ReadArchive(
    const std::string& path, const std::function<bool(std::string_view)>& wanted,
    const Tree& holder = Disk());

}  // namespace blizzard::client

#endif  // BLIZZARD_SERVICE_FILES_ARCHIVE_H_
