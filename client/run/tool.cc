#include "client/run/tool.h"

#include <absl/strings/ascii.h>
#include <absl/strings/str_split.h>
#include <unistd.h>

#include <cstdlib>
#include <filesystem>
#include <system_error>

#include "client/files/text_file.h"
#include "client/run/process.h"

namespace blizzard::client {
namespace {

namespace fs = std::filesystem;

bool IsProgram(const fs::path& path) {
  std::error_code error;
  return is_regular_file(path, error) && access(path.c_str(), X_OK) == 0;
}

// The lines that a tool prints, or none if it fails.
Words Ask(Words command) {
  const absl::StatusOr<ProcessResult> answer = RunProcess(
      {.command = std::move(command), .environment = CallersEnvironment()},
      {.cpu_seconds = 30, .wall_seconds = 60, .memory_kib = 2 << 20, .output_bytes = 1 << 20}, "");
  if (!answer.ok() || !answer->succeeded()) return {};
  return absl::StrSplit(answer->output + answer->errors, '\n');
}

void AskPython(Tool& tool) {
  const Words lines =
      Ask({tool.path, "-I", "-c",
           "import sys; print(sys.executable, sys.prefix, sys.base_prefix, sep='\\n')"});
  if (lines.size() < 3 || !IsProgram(lines[0])) return;
  tool = {lines[0], {lines[1], lines[2]}};
}

void AskJava(Tool& tool) {
  const fs::path launcher = tool.path;
  for (const std::string& line :
       Ask({launcher.parent_path() / "java", "-XshowSettings:properties", "-version"})) {
    const std::pair<std::string, std::string> setting =
        absl::StrSplit(absl::StripAsciiWhitespace(line), " = ");
    const fs::path real = fs::path(setting.second) / "bin" / launcher.filename();
    if (setting.first == "java.home" && IsProgram(real)) tool.path = real;
  }
}

}  // namespace

std::optional<std::string> FindProgram(const std::string& name) {
  const char* const search = std::getenv("PATH");
  Words folders = absl::StrSplit(search != nullptr ? search : "/usr/local/bin:/usr/bin:/bin", ':');
  if (name.find('/') != std::string::npos) folders = {""};
  for (const std::string& folder : folders) {
    const fs::path path = fs::path(folder) / name;
    std::error_code error;
    // The last link stays: clang++ and a virtual environment's Python go by their own paths.
    if (IsProgram(path)) {
      return fs::canonical(fs::absolute(path, error).parent_path(), error) / path.filename();
    }
  }
  return std::nullopt;
}

std::optional<Tool> FindTool(const std::string& name) {
  const std::optional<std::string> path = FindProgram(name);
  if (!path) return std::nullopt;
  Tool tool = {*path};
  const std::string base = fs::path(*path).filename();
  const std::string family = base.substr(0, base.find_last_not_of("0123456789.") + 1);
  std::error_code error;
  if (family == "python" || family == "pypy") {
    AskPython(tool);
  } else if (base == "java" || base == "javac") {
    const fs::path real = fs::canonical(*path, error);
    if (real.filename() == base && !StartOfFile(real).starts_with("#!")) {
      tool.path = real;
    } else {
      AskJava(tool);
    }
  }
  const fs::path folder = fs::canonical(tool.path, error).parent_path();
  if (folder.filename() == "bin") tool.homes.push_back(folder.parent_path());
  return tool;
}

std::string StartOfFile(const std::string& path) {
  return std::string(TextFile(path, TextFile::Accept::kRegularFile).NextBlock().substr(0, 256));
}

}  // namespace blizzard::client
