#ifndef BLIZZARD_CLIENT_INPUT_SOURCE_READER_H_
#define BLIZZARD_CLIENT_INPUT_SOURCE_READER_H_

#include <absl/status/statusor.h>

#include <string>
#include <string_view>
#include <vector>

#include "service/program/sources.h"

namespace blizzard::client {

// Hidden files, backups and what tools generate. A folder's name ends in a slash.
bool IsToolArtifact(std::string_view name);

// Reads the source files in a file, a folder or an archive, byte for byte.
//
// INVALID_ARGUMENT says what is wrong with them, without naming `path`.
absl::StatusOr<Files> ReadFiles(const std::string& path);

// The same for separate files that are to have other names, as when a course site has renamed them.
struct RenamedFile {
  std::string path;
  std::string own_name;
};
absl::StatusOr<Files> ReadFiles(const std::vector<RenamedFile>& files);

// Reads the program there. With `neighbours`, a lone file brings along the files that it includes
// or imports.
absl::StatusOr<service::Sources> ReadSources(const std::string& path, bool neighbours);

}  // namespace blizzard::client

#endif  // BLIZZARD_CLIENT_INPUT_SOURCE_READER_H_
