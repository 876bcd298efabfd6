#ifndef BLIZZARD_CLIENT_COMMANDS_COMMAND_LINE_H_
#define BLIZZARD_CLIENT_COMMANDS_COMMAND_LINE_H_

#include <absl/status/statusor.h>

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "client/terminal/console.h"
#include "client/terminal/exit_code.h"
#include "proto/support/flags.h"

namespace blizzard::client {

class Command {
 public:
  struct Help {
    std::string name;
    std::string summary;
    std::string examples;
  };

  virtual ~Command() = default;

  virtual Help help() const = 0;
  virtual void Declare(Flags& flags) = 0;

  // An error is shown to the user, and ExitCodeFor chooses its exit code.
  virtual absl::StatusOr<ExitCode> Run(Console& console) = 0;
};

// Commands that --help lists together.
struct CommandGroup {
  std::string title;
  std::vector<std::unique_ptr<Command>> commands;
};

// Prints a command's last text, and returns `code` unless that fails.
absl::StatusOr<ExitCode> PrintAndExit(Console& console, std::string_view text, ExitCode code);

// The commands that somebody may have meant who gave `command` only the source file `path`.
std::string CommandsForProgram(const std::string& command, const std::string& path);

// Parses the arguments and runs the command that they name.
ExitCode RunCommandLine(int argc, char** argv, const std::vector<CommandGroup>& groups);

}  // namespace blizzard::client

#endif  // BLIZZARD_CLIENT_COMMANDS_COMMAND_LINE_H_
