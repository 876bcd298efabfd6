#ifndef BLIZZARD_CLIENT_COMMANDS_SOLUTION_FLAGS_H_
#define BLIZZARD_CLIENT_COMMANDS_SOLUTION_FLAGS_H_

#include <absl/status/statusor.h>

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "client/command_line.h"
#include "client/layout/case_file.h"
#include "client/solution/run_options.h"
#include "client/solution/solution.h"

// The flags of the commands that run solutions.
namespace blizzard::client {

struct SolutionOptions {
  std::optional<std::string> command;
  std::optional<std::string> source;
  std::optional<std::string> attempts;
  bool sandbox = false;
  RunOptions run;
};

// The limits, --jobs, the languages' commands and --sandbox-read.
void DeclareRunning(Flags& flags, RunOptions& options);

// --run, --source, --sandbox and the flags above.
void DeclareProgram(Flags& flags, SolutionOptions& options);

// Those and --attempts.
void DeclareSolution(Flags& flags, SolutionOptions& options);

// The solution that the flags name, not yet built, or null if they name none. `run` holds the
// cases in `paths`, which then need no answers.
absl::StatusOr<std::unique_ptr<Solution>> OpenSolution(const SolutionOptions& options,
                                                       const std::vector<std::string>& paths,
                                                       CaseFiles& run);

}  // namespace blizzard::client

#endif  // BLIZZARD_CLIENT_COMMANDS_SOLUTION_FLAGS_H_
