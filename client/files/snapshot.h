#ifndef BLIZZARD_CLIENT_FILES_SNAPSHOT_H_
#define BLIZZARD_CLIENT_FILES_SNAPSHOT_H_

#include <absl/status/status.h>
#include <absl/status/statusor.h>

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "blizzard/v1/file.pb.h"

namespace blizzard::client {

// An assignment's large files go to FileService one by one, and not in the snapshot: it keeps them
// in that form, and one that it has already need not be sent. This returns the file's digest.
using UploadWhole = std::function<absl::StatusOr<std::string>(int descriptor, int64_t size)>;

// Paths that the user has given, and what they are.
struct Arguments {
  // An assignment is tests with their checker.
  enum class Kind : uint8_t { kTests, kAssignment, kClass, kHandIn };

  Kind kind;
  std::vector<std::string> paths;
  std::vector<std::string> reserved;         // As DiskEntry.KIND_RESERVED.
  std::optional<std::string> settings_file;  // It is not sent, but a checker that it names is.
};

// Gives `take` the pieces of a snapshot of all that the service may need to read `arguments`: what
// they name, and for tests the files nearby whose names could pair with those. It reads nothing
// into them. A piece ends once it has `piece_bytes`, and has at most half a mebibyte more.
//
// A file or folder that cannot be read is not an error: the snapshot says so.
absl::Status TakeSnapshot(const Arguments& arguments, bool is_in_process, size_t piece_bytes,
                          const std::function<absl::Status(v1::File)>& take,
                          const UploadWhole& upload = {});

}  // namespace blizzard::client

#endif  // BLIZZARD_CLIENT_FILES_SNAPSHOT_H_
