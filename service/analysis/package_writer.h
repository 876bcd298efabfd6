#ifndef BLIZZARD_SERVICE_ANALYSIS_PACKAGE_WRITER_H_
#define BLIZZARD_SERVICE_ANALYSIS_PACKAGE_WRITER_H_

#include <absl/status/statusor.h>

#include <cstdint>

#include "engine/lab/generator.h"
#include "proto/hand_in.h"

namespace blizzard::service {

// The most judges read the legacy format. The current one is that of 2025-09.
enum class PackageFormat : uint8_t { kLegacy, kCurrent };

// A Kattis package. Its validators are the blizzard-check that lies beside this program.
absl::StatusOr<Files> MakePackage(const lab::Recipe& recipe, PackageFormat format);

}  // namespace blizzard::service

#endif  // BLIZZARD_SERVICE_ANALYSIS_PACKAGE_WRITER_H_
