#include "service/runner/tool.h"

#include <absl/strings/ascii.h>
#include <absl/strings/str_split.h>
#include <unistd.h>

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <functional>
#include <system_error>
#include <utility>

#include "service/runner/process.h"

namespace blizzard::service {
namespace {

namespace fs = std::filesystem;

bool IsProgram(const fs::path& path) {
  std::error_code error;
  return is_regular_file(path, error) && access(path.c_str(), X_OK) == 0;
}

// The lines that a tool prints, or none if it fails.
std::vector<std::string> OutputLines(std::vector<std::string> command) {
  const absl::StatusOr<ProcessResult> answer = RunProcess(
      {.command = std::move(command), .environment = CallersEnvironment()},
      {.cpu_seconds = 30, .wall_seconds = 60, .memory_kib = 2 << 20, .output_bytes = 1 << 20}, "");
  if (!answer.ok() || !answer->succeeded()) return {};
  return absl::StrSplit(answer->output.Start().value_or("") + answer->errors, '\n');
}

void ResolvePython(Tool& tool) {
  const std::vector<std::string> lines =
      OutputLines({tool.path, "-I", "-c",
                   "import sys; print(sys.executable, sys.prefix, sys.base_prefix, sep='\\n')"});
  if (lines.size() < 3 || !IsProgram(lines[0])) return;
  tool = {lines[0], {lines[1], lines[2]}};
}

void ResolveJava(Tool& tool) {
  const fs::path launcher = tool.path;
  for (const std::string& line :
       OutputLines({launcher.parent_path() / "java", "-XshowSettings:properties", "-version"})) {
    const std::pair<std::string, std::string> setting =
        absl::StrSplit(absl::StripAsciiWhitespace(line), " = ");
    const fs::path real = fs::path(setting.second) / "bin" / launcher.filename();
    if (setting.first == "java.home" && IsProgram(real)) tool.path = real;
  }
}

// For a tool that prints the folder that it is installed in when given these arguments.
void ResolveByHome(Tool& tool, const char* first, const char* second) {
  const std::vector<std::string> lines = OutputLines({tool.path, first, second});
  if (lines.empty()) return;
  const fs::path real = fs::path(lines[0]) / "bin" / fs::path(tool.path).filename();
  if (IsProgram(real)) tool.path = real;
}

// Conda's kotlinc is a script that finds the real one by a variable.
void ResolveKotlin(Tool& tool) {
  std::error_code error;
  const fs::path real = fs::canonical(tool.path, error);
  const fs::path in_conda = real.parent_path().parent_path() / "libexec/kotlin/bin/kotlinc";
  tool.path = IsProgram(in_conda) ? in_conda : real;
}

bool AnyoneMayEnter(const std::string& folder) {
  std::error_code error;
  for (fs::path path = fs::canonical(folder.empty() ? "." : folder, error);
       path.has_relative_path(); path = path.parent_path()) {
    if ((fs::status(path, error).permissions() & fs::perms::others_exec) == fs::perms::none)
      return false;
  }
  return true;
}

}  // namespace

std::optional<std::string> FindProgram(const std::string& name, bool for_anyone) {
  const char* const search = std::getenv("PATH");
  std::vector<std::string> folders =
      absl::StrSplit(search != nullptr ? search : "/usr/local/bin:/usr/bin:/bin", ':');
  if (for_anyone) std::erase_if(folders, std::not_fn(AnyoneMayEnter));
  if (name.find('/') != std::string::npos) folders = {""};
  for (const std::string& folder : folders) {
    const fs::path path = fs::path(folder) / name;
    std::error_code error;
    // If the program itself is a link, it is not resolved: clang++ and a virtual environment's
    // Python behave according to the path that they are started by.
    if (IsProgram(path)) {
      return fs::canonical(fs::absolute(path, error).parent_path(), error) / path.filename();
    }
  }
  return std::nullopt;
}

std::optional<Tool> FindTool(const std::string& name, bool for_anyone) {
  const std::optional<std::string> path = FindProgram(name, for_anyone);
  if (!path) return std::nullopt;
  Tool tool = {*path};
  const std::string base = fs::path(*path).filename();
  const std::string family = base.substr(0, base.find_last_not_of("0123456789.") + 1);
  std::error_code error;
  if (family == "python" || family == "pypy") {
    ResolvePython(tool);
  } else if (base == "java" || base == "javac") {
    const fs::path real = fs::canonical(*path, error);
    if (real.filename() == base && !StartOfFile(real).starts_with("#!")) {
      tool.path = real;
    } else {
      ResolveJava(tool);
    }
  } else if (base == "rustc") {
    ResolveByHome(tool, "--print", "sysroot");
  } else if (base == "go") {
    ResolveByHome(tool, "env", "GOROOT");
  } else if (base == "kotlinc") {
    ResolveKotlin(tool);
  }
  const fs::path folder = fs::canonical(tool.path, error).parent_path();
  if (folder.filename() == "bin") tool.homes.push_back(folder.parent_path());
  return tool;
}

std::string StartOfFile(const std::string& path, size_t bytes) {
  std::string start(bytes, '\0');
  start.resize(
      std::ifstream(path, std::ios::binary).read(start.data(), std::ssize(start)).gcount());
  return start;
}

}  // namespace blizzard::service
