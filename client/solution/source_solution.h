#ifndef BLIZZARD_CLIENT_SOLUTION_SOURCE_SOLUTION_H_
#define BLIZZARD_CLIENT_SOLUTION_SOURCE_SOLUTION_H_

#include <absl/status/statusor.h>

#include <memory>
#include <optional>

#include "client/solution/solution.h"
#include "client/solution/toolchain.h"

namespace blizzard::client {

// Finds the toolchain, and tries it on a program that is known to be right. So a broken one
// is INVALID_ARGUMENT here, and never a student's verdict later.
absl::StatusOr<std::shared_ptr<const Toolchain>> ProvenToolchain(
    const Language& language, const RunOptions& options, const std::optional<Sandbox>& sandbox);

// Built once, in a folder of its own.
std::unique_ptr<Solution> SourceSolution(std::shared_ptr<const Toolchain> tools, Sources sources);

// A submission that holds no program to build, for the reason `why`.
std::unique_ptr<Solution> MissingSolution(const std::string& why);

}  // namespace blizzard::client

#endif  // BLIZZARD_CLIENT_SOLUTION_SOURCE_SOLUTION_H_
