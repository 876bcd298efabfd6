#ifndef BLIZZARD_CLIENT_COMMANDS_SOLUTION_FLAGS_H_
#define BLIZZARD_CLIENT_COMMANDS_SOLUTION_FLAGS_H_

#include <absl/status/statusor.h>

#include <optional>
#include <string>
#include <vector>

#include "blizzard/v1/settings.pb.h"
#include "client/rpc/connect.h"
#include "proto/local.h"
#include "proto/support/flags.h"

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

  v1::RunSettings settings() const;
};

struct SolutionFlags {
  Program program;  // Without its limits.
  RunFlags run;
  std::optional<std::string> settings_file;

  // With its limits. Refuses flags that would have no effect, so that nobody relies on a limit that
  // is not applied.
  absl::StatusOr<Program> Checked(const ServiceOptions& where = {}) const;
};

// The limits and the languages' commands.
void DeclareRunSettings(Flags& flags, RunFlags& options);

// Those, --jobs and --sandbox-read.
void DeclareRunning(Flags& flags, RunFlags& options, RunPlace& place);

// --assignment.
void DeclareSettingsFile(Flags& flags, std::optional<std::string>& file);

// --run, --source, --sandbox and the flags above.
void DeclareProgram(Flags& flags, SolutionFlags& options);

// Those, --attempts and --assignment.
void DeclareSolution(Flags& flags, SolutionFlags& options);

}  // namespace blizzard::client

#endif  // BLIZZARD_CLIENT_COMMANDS_SOLUTION_FLAGS_H_
