#ifndef BLIZZARD_CLIENT_COMMANDS_PACKAGE_WRITER_H_
#define BLIZZARD_CLIENT_COMMANDS_PACKAGE_WRITER_H_

#include <absl/status/statusor.h>

#include <cstdint>
#include <string>

#include "engine/lab/generator.h"

namespace blizzard::client {

// The most judges read the legacy format. The current one is that of 2025-09.
enum class PackageFormat : uint8_t { kLegacy, kCurrent };

struct WrittenPackage {
  int cases;
  int left_over;  // Other files among its tests, statements and output validators.
};

// Writes a Kattis package. Without `force`, it writes nothing if that would change a file.
absl::StatusOr<WrittenPackage> WritePackage(const std::string& folder, const lab::Recipe& recipe,
                                            PackageFormat format, bool force);

}  // namespace blizzard::client

#endif  // BLIZZARD_CLIENT_COMMANDS_PACKAGE_WRITER_H_
