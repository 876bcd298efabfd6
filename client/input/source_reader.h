#ifndef BLIZZARD_CLIENT_INPUT_SOURCE_READER_H_
#define BLIZZARD_CLIENT_INPUT_SOURCE_READER_H_

#include <absl/status/statusor.h>

#include <string>
#include <string_view>
#include <vector>

#include "service/runner/sources.h"

namespace blizzard::client {

// Hidden files, backups and what tools generate. A folder's name ends in a slash.
bool IsToolArtifact(std::string_view name);

// Reads the program in a file, a folder or an archive, as UTF-8. With `neighbours`, a lone
// file brings along the files that it includes or imports.
//
// INVALID_ARGUMENT says what is wrong with it, without naming `path`.
absl::StatusOr<service::Sources> ReadSources(const std::string& path, bool neighbours);

// The same for separate files that a course site has renamed.
struct RenamedFile {
  std::string path;
  std::string own_name;
};
absl::StatusOr<service::Sources> ReadSources(const std::vector<RenamedFile>& files);

}  // namespace blizzard::client

#endif  // BLIZZARD_CLIENT_INPUT_SOURCE_READER_H_
