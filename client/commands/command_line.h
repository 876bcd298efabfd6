#ifndef BLIZZARD_CLIENT_COMMANDS_COMMAND_LINE_H_
#define BLIZZARD_CLIENT_COMMANDS_COMMAND_LINE_H_

#include <absl/status/statusor.h>

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "client/commands/exit_code.h"
#include "client/terminal/console.h"

namespace CLI {
class App;
}  // namespace CLI

// The few shapes of flag that the commands use. CLI11 takes long to compile, so
// only command_line.cc includes it.
namespace blizzard::client {

// Declares a command's flags. Each variable holds its default, and must outlive parsing.
class Flags {
 public:
  // As --help shows it: {"--server", "HOST:PORT", "What it does"}. A name without
  // dashes is an argument.
  struct Help {
    std::string name;
    std::string value;
    std::string text;
  };

  explicit Flags(CLI::App& app) : app_(app) {}

  void Switch(const std::string& name, const std::string& text, bool& on,
              const std::string& variable = "");
  void Text(const Help& help, std::optional<std::string>& value, const std::string& variable = "");
  void Texts(const Help& help, std::vector<std::string>& values);
  void Required(const Help& help, std::string& value);
  void Required(const Help& help, std::vector<std::string>& values);
  void Choice(const Help& help, const std::vector<std::string>& choices, std::string& value);
  void Choices(const Help& help, const std::vector<std::string>& choices,
               std::vector<std::string>& values);
  void Integer(const Help& help, int least, int most, int& value);
  void Number(const Help& help, int most, std::optional<double>& value);  // From 0.
  void Seconds(const Help& help, double& value);
  void Seconds(const Help& help, std::optional<double>& value);
  void TimeLimit(const Help& help, std::optional<double>& seconds);

  // These restrict flags that are already declared.
  void Check(const std::string& name, const std::function<absl::Status(const std::string&)>& check);
  void AtMostOne(const std::vector<std::string>& names);

 private:
  CLI::App& app_;
};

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

// Prints a command's last text, and returns `code` unless that fails.
absl::StatusOr<ExitCode> PrintAndExit(Console& console, std::string_view text, ExitCode code);

// The commands that somebody may have meant who gave `command` only the source file `path`.
std::string CommandsForProgram(const std::string& command, const std::string& path);

// Parses the arguments and runs the command that they name.
ExitCode RunCommandLine(int argc, char** argv,
                        const std::vector<std::unique_ptr<Command>>& commands);

}  // namespace blizzard::client

#endif  // BLIZZARD_CLIENT_COMMANDS_COMMAND_LINE_H_
