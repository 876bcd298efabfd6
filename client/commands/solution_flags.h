#ifndef BLIZZARD_CLIENT_COMMANDS_SOLUTION_FLAGS_H_
#define BLIZZARD_CLIENT_COMMANDS_SOLUTION_FLAGS_H_

#include <absl/status/statusor.h>

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "client/commands/command_line.h"
#include "client/rpc/connect.h"
#include "client/terminal/report.h"
#include "service/input/case_file.h"
#include "service/input/settings.h"
#include "service/program/run_options.h"
#include "service/program/sources.h"
#include "service/runner/sandbox.h"
#include "service/runner/solution.h"

// The flags of the commands that run solutions.
namespace blizzard::client {

// Limits and commands that the user has given. A number that is 0 was not given.
struct RunFlags {
  std::optional<double> cpu_seconds;
  std::optional<double> wall_seconds;
  int memory_mib = 0;
  int output_mib = 0;
  int program_mib = 0;
  std::vector<std::string> build_commands;  // Each is LANGUAGE=COMMAND.
  std::vector<std::string> run_commands;
  int jobs = service::Cores();
  std::vector<std::string> sandbox_reads;

  // `settings` with these in place of their own. A limit then holds for every language.
  v1::RunSettings Over(v1::RunSettings settings) const;
};

struct SolutionOptions {
  std::optional<std::string> command;
  std::optional<std::string> source;
  std::optional<std::string> attempts;
  bool sandbox = false;
  bool no_sandbox = false;
  bool as_nobody = false;  // For `source`, as in service::RunOptions.
  RunFlags run;
  std::optional<std::string> settings_file;

  // Source code may be a stranger's, but a command is the user's own.
  bool wants_sandbox() const { return sandbox || (source && !no_sandbox); }
};

// The limits and the languages' commands.
void DeclareRunSettings(Flags& flags, RunFlags& options);

// Those, --jobs and --sandbox-read.
void DeclareRunning(Flags& flags, RunFlags& options);

// --assignment.
void DeclareSettingsFile(Flags& flags, std::optional<std::string>& file);

// --run, --source, --sandbox and the flags above.
void DeclareProgram(Flags& flags, SolutionOptions& options);

// Those, --attempts and --assignment.
void DeclareSolution(Flags& flags, SolutionOptions& options);

// A sandbox that hides `paths`, the token file, the database, and the real folders of the files in
// `tests`.
absl::StatusOr<service::Sandbox> MakeSandbox(const RunFlags& options,
                                             std::vector<std::string> paths,
                                             const ConnectionOptions& connection,
                                             const CaseFiles& tests);

// The settings that go with `tests`. Without a solution there are none.
absl::StatusOr<Settings> SettingsFor(const SolutionOptions& options,
                                     const std::vector<std::string>& paths, const CaseFiles& tests,
                                     Console& console);

// The program of --source. An error is the fault of its files.
absl::StatusOr<service::Sources> ReadProgram(const SolutionOptions& options,
                                             const v1::RunSettings& settings);

// The solution that the flags name, not yet built, or null if they name none. `tests` are the
// files in `paths`. With a solution they need no answers, and are marked so.
absl::StatusOr<std::unique_ptr<service::Solution>> OpenSolution(
    const SolutionOptions& options, const v1::RunSettings& settings,
    const std::vector<std::string>& paths, const ConnectionOptions& connection, CaseFiles& tests,
    Console& console);

// Reads all of `cases` at once, and has them checked and grouped as an assignment's tests are.
absl::Status PrepareForMarking(const v1::Marking& marking, ChunkSource& cases, Console& console);

// Reads all of `cases` into memory for `change`, which must keep their number. `cases` then gives
// them again.
absl::Status ChangeAll(ChunkSource& cases, const std::function<absl::Status(Cases&)>& change);

// Builds `solution`, and shows the compiler's messages if that fails.
absl::Status BuildAndShowErrors(service::Solution& solution, Console& console);

}  // namespace blizzard::client

#endif  // BLIZZARD_CLIENT_COMMANDS_SOLUTION_FLAGS_H_
