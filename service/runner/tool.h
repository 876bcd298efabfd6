#ifndef BLIZZARD_SERVICE_RUNNER_TOOL_H_
#define BLIZZARD_SERVICE_RUNNER_TOOL_H_

#include <absl/status/statusor.h>

#include <optional>
#include <string>
#include <vector>

namespace blizzard::service {

// A compiler, an interpreter or any other program that a command starts with.
struct Tool {
  std::string path;                // Absolute.
  std::vector<std::string> homes;  // The folders that it is installed in, above "bin".
};

// The path of the program that a shell would start for `name`. With `for_anyone`, folders that not
// every user may enter are passed over.
std::optional<std::string> FindProgram(const std::string& name, bool for_anyone = false);

// Like FindProgram, but for a wrapper script such as pyenv's or rustup's it returns the real tool.
// The wrapper would add its own time to every run, and cannot work in a sandbox.
std::optional<Tool> FindTool(const std::string& name, bool for_anyone = false);

// The first bytes of a file, or none if it cannot be read.
std::string StartOfFile(const std::string& path, size_t bytes = 256);

}  // namespace blizzard::service

#endif  // BLIZZARD_SERVICE_RUNNER_TOOL_H_
