#ifndef BLIZZARD_CLIENT_RUN_TOOL_H_
#define BLIZZARD_CLIENT_RUN_TOOL_H_

#include <absl/status/statusor.h>

#include <optional>
#include <string>
#include <vector>

namespace blizzard::client {

// A compiler, an interpreter or any other program that a command starts with.
struct Tool {
  std::string path;                // From the root.
  std::vector<std::string> homes;  // The folders that it is installed in, above "bin".
};

// The path of the program that a shell would start for `name`.
std::optional<std::string> FindProgram(const std::string& name);

// Also sees through a version manager's launcher for Python or Java, which would add its own
// time to every run and cannot work in a sandbox.
std::optional<Tool> FindTool(const std::string& name);

// The first bytes of a file, or none if it cannot be read.
std::string StartOfFile(const std::string& path);

}  // namespace blizzard::client

#endif  // BLIZZARD_CLIENT_RUN_TOOL_H_
