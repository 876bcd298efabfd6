#ifndef BLIZZARD_CLIENT_COMMANDS_SOLUTION_FLAGS_H_
#define BLIZZARD_CLIENT_COMMANDS_SOLUTION_FLAGS_H_

#include <absl/status/statusor.h>

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "client/commands/command_line.h"
#include "client/input/case_file.h"
#include "client/rpc/connect.h"
#include "service/program/run_options.h"
#include "service/runner/sandbox.h"
#include "service/runner/solution.h"

// The flags of the commands that run solutions.
namespace blizzard::client {

struct SolutionOptions {
  std::optional<std::string> command;
  std::optional<std::string> source;
  std::optional<std::string> attempts;
  bool sandbox = false;
  service::RunOptions run;
};

// The limits and the languages' commands.
void DeclareRunSettings(Flags& flags, service::RunOptions& options);

// Those, --jobs and --sandbox-read.
void DeclareRunning(Flags& flags, service::RunOptions& options);

// --run, --source, --sandbox and the flags above.
void DeclareProgram(Flags& flags, SolutionOptions& options);

// Those and --attempts.
void DeclareSolution(Flags& flags, SolutionOptions& options);

// A sandbox that hides `paths`, the token file, the database, and the real folders of the files in
// `tests`.
absl::StatusOr<service::Sandbox> MakeSandbox(const service::RunOptions& options,
                                             std::vector<std::string> paths,
                                             const ConnectionOptions& connection,
                                             const CaseFiles& tests);

// The solution that the flags name, not yet built, or null if they name none. `tests` are the
// files in `paths`. With a solution they need no answers, and are marked so.
absl::StatusOr<std::unique_ptr<service::Solution>> OpenSolution(
    const SolutionOptions& options, const std::vector<std::string>& paths,
    const ConnectionOptions& connection, CaseFiles& tests);

// Builds `solution`, and shows the compiler's messages if that fails.
absl::Status BuildAndShowErrors(service::Solution& solution, Console& console);

}  // namespace blizzard::client

#endif  // BLIZZARD_CLIENT_COMMANDS_SOLUTION_FLAGS_H_
