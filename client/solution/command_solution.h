#ifndef BLIZZARD_CLIENT_SOLUTION_COMMAND_SOLUTION_H_
#define BLIZZARD_CLIENT_SOLUTION_COMMAND_SOLUTION_H_

#include <absl/status/statusor.h>

#include <memory>
#include <optional>
#include <string>

#include "client/run/sandbox.h"
#include "client/solution/run_options.h"
#include "client/solution/solution.h"

namespace blizzard::client {

// A shell command, run in the working folder. A sandbox shows it the programs and files that
// it names. An attempt is INVALID_ARGUMENT if the command cannot start.
absl::StatusOr<std::unique_ptr<Solution>> CommandSolution(const std::string& command,
                                                          const RunOptions& options,
                                                          std::optional<Sandbox> sandbox);

}  // namespace blizzard::client

#endif  // BLIZZARD_CLIENT_SOLUTION_COMMAND_SOLUTION_H_
