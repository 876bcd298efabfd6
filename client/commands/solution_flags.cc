#include "client/commands/solution_flags.h"

#include <absl/strings/str_cat.h>
#include <absl/strings/str_replace.h>
#include <absl/strings/str_split.h>

#include <filesystem>
#include <set>
#include <system_error>
#include <utility>

#include "client/input/saved_outputs.h"
#include "client/input/source_reader.h"
#include "service/base/status_macros.h"
#include "service/runner/runner.h"

namespace blizzard::client {
namespace {

// Refuses flags that would have no effect, so that nobody relies on a limit that is not applied.
absl::Status CheckFlagsApply(const SolutionOptions& options) {
  const service::RunOptions& run = options.run;
  const bool runs = options.command || options.source;
  const bool limited = run.cpu_seconds || run.wall_seconds ||
                       run.memory_mib != service::RunOptions().memory_mib || options.sandbox;
  if (limited && !runs) {
    return absl::InvalidArgumentError("limits and --sandbox need --run or --source");
  }
  if (run.output_mib != service::RunOptions().output_mib && !runs && !options.attempts) {
    return absl::InvalidArgumentError("--output-limit needs --run, --source or --attempts");
  }
  if (!options.source && !(run.build_commands.empty() && run.run_commands.empty())) {
    return absl::InvalidArgumentError("--build-command and --run-command need --source");
  }
  if (!options.source && run.program_mib != service::RunOptions().program_mib) {
    return absl::InvalidArgumentError("--program-limit needs --source");
  }
  if (!options.sandbox && !run.sandbox_reads.empty()) {
    return absl::InvalidArgumentError("--sandbox-read needs --sandbox");
  }
  return absl::OkStatus();
}

}  // namespace

void DeclareRunSettings(Flags& flags, service::RunOptions& options) {
  flags.TimeLimit({"--time-limit", "SECONDS", "CPU time for a case; 1 in C and C++, or else 5"},
                  options.cpu_seconds);
  flags.TimeLimit({"--wall-limit", "SECONDS", "Wall time; by default twice the CPU time and 1"},
                  options.wall_seconds);
  flags.Integer({"--memory-limit", "MIB", "Peak resident memory; by default 1024"}, 1, 1 << 20,
                options.memory_mib);
  flags.Integer({"--output-limit", "MIB", "Standard output; by default 8"}, 1, 1024,
                options.output_mib);
  flags.Integer({"--program-limit", "MIB", "What a build may produce; by default 64"}, 1, 256,
                options.program_mib);
  flags.Texts({"--build-command", "LANG=CMD", "How to build c, cpp, python or java"},
              options.build_commands);
  flags.Check("--build-command", service::CheckCommandOverride);
  flags.Texts({"--run-command", "LANG=CMD", "How to run it: 'python=pypy3 {folder}/{main}'"},
              options.run_commands);
  flags.Check("--run-command", service::CheckCommandOverride);
}

void DeclareRunning(Flags& flags, service::RunOptions& options) {
  DeclareRunSettings(flags, options);
  flags.Integer({"--jobs", "N", "Programs to run at once; by default one for each core"}, 1, 256,
                options.jobs);
  flags.Texts({"--sandbox-read", "PATH", "One more file or folder to show in the sandbox"},
              options.sandbox_reads);
}

void DeclareProgram(Flags& flags, SolutionOptions& options) {
  flags.Text({"--run", "CMD", "Judge this shell command's output for each case"}, options.command);
  flags.Text({"--source", "FILE", "Build and judge a solution in C, C++, Python or Java"},
             options.source);
  flags.AtMostOne({"--run", "--source"});
  flags.Switch("--sandbox", "Build and run inside bubblewrap", options.sandbox);
  DeclareRunning(flags, options.run);
}

void DeclareSolution(Flags& flags, SolutionOptions& options) {
  DeclareProgram(flags, options);
  flags.Text({"--attempts", "DIR", "Judge saved outputs: X.out for the case X"}, options.attempts);
  flags.AtMostOne({"--run", "--source", "--attempts"});
}

absl::StatusOr<service::Sandbox> MakeSandbox(const service::RunOptions& options,
                                             std::vector<std::string> paths,
                                             const ConnectionOptions& connection,
                                             const CaseFiles& tests) {
  std::error_code error;
  std::set<std::filesystem::path> shown;
  for (const std::string& path : options.sandbox_reads) {
    shown.insert(std::filesystem::canonical(path, error));
  }
  std::set<std::string> hidden;
  // In a folder that the user asked to show, only the test file itself is hidden.
  const auto hide = [&](const FileRef& file) {
    const std::filesystem::path real = std::filesystem::canonical(file.path(), error);
    hidden.insert(shown.contains(real.parent_path()) ? real : real.parent_path());
  };
  for (const CaseFile& file : tests.files) hide(file.file);
  for (const FileRef& answer : tests.answers) hide(answer);
  paths.insert(paths.end(), hidden.begin(), hidden.end());
  if (connection.token_file) paths.push_back(*connection.token_file);
  if (connection.database)
    paths.insert(paths.end(), {*connection.database, *connection.database + "-wal"});
  return service::Sandbox::Create(options.sandbox_reads, paths);
}

absl::StatusOr<std::unique_ptr<service::Solution>> OpenSolution(
    const SolutionOptions& options, const std::vector<std::string>& paths,
    const ConnectionOptions& connection, CaseFiles& tests) {
  RETURN_IF_ERROR(CheckFlagsApply(options));
  if (!options.command && !options.source && !options.attempts) return nullptr;
  tests.has_answers = false;
  if (options.attempts) return SavedOutputs(*options.attempts, options.run, tests);
  std::optional<service::Sandbox> sandbox;
  if (options.sandbox) {
    ASSIGN_OR_RETURN(sandbox, MakeSandbox(options.run, paths, connection, tests));
  }
  service::Runner runner(options.run, std::move(sandbox));
  if (options.command) return runner.FromCommand(*options.command);
  // Untrusted code must not pull other files into the sandbox by including them.
  absl::StatusOr<service::Sources> sources =
      ReadSources(*options.source, /*neighbours=*/!options.sandbox);
  if (sources.ok()) return runner.FromSources(*std::move(sources));
  return absl::InvalidArgumentError(
      absl::StrCat("--source ", *options.source, ": ", sources.status().message()));
}

absl::Status BuildAndShowErrors(service::Solution& solution, Console& console) {
  RETURN_IF_ERROR(solution.Build());
  console.SayEach(absl::StrSplit(absl::StrReplaceAll(solution.build_failure(), {{"\t", " "}}), '\n',
                                 absl::SkipEmpty()));
  return absl::OkStatus();
}

}  // namespace blizzard::client
