#ifndef BLIZZARD_CLIENT_COMMANDS_PACKAGE_WRITER_H_
#define BLIZZARD_CLIENT_COMMANDS_PACKAGE_WRITER_H_

#include <absl/status/statusor.h>

#include <string>

#include "engine/lab/generator.h"

namespace blizzard::client {

// Writes a Kattis package in the legacy format, which the most judges read, and returns the number
// of its cases. Without `force`, it writes nothing if that would change a file.
absl::StatusOr<int> WritePackage(const std::string& folder, const lab::Recipe& recipe, bool force);

}  // namespace blizzard::client

#endif  // BLIZZARD_CLIENT_COMMANDS_PACKAGE_WRITER_H_
