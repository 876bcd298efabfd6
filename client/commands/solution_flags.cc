#include "client/commands/solution_flags.h"

#include <absl/strings/match.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_replace.h>
#include <absl/strings/str_split.h>

#include <deque>
#include <filesystem>
#include <functional>
#include <set>
#include <system_error>
#include <utility>

#include "engine/text/utf8.h"
#include "proto/limits.h"
#include "proto/support/status_macros.h"
#include "service/grading/test_set.h"
#include "service/input/source_reader.h"
#include "service/local/saved_outputs.h"
#include "service/runner/runner.h"

namespace blizzard::client {
namespace {

// Refuses flags that would have no effect, so that nobody relies on a limit that is not applied.
absl::Status CheckFlagsApply(const SolutionOptions& options) {
  const RunFlags& run = options.run;
  const bool runs = options.command || options.source;
  // A script may spell out a default, which has no effect either way.
  const service::RunOptions usual;
  const auto differs = [](int given, int by_default) { return given != 0 && given != by_default; };
  const bool limited = run.cpu_seconds || run.wall_seconds ||
                       differs(run.memory_mib, usual.memory_mib) || options.sandbox;
  if (limited && !runs) {
    return absl::InvalidArgumentError("limits and --sandbox need --run or --source");
  }
  if (differs(run.output_mib, usual.output_mib) && !runs && !options.attempts) {
    return absl::InvalidArgumentError("--output-limit needs --run, --source or --attempts");
  }
  if (!options.source && !(run.build_commands.empty() && run.run_commands.empty())) {
    return absl::InvalidArgumentError("--build-command and --run-command need --source");
  }
  if (!options.source && differs(run.program_mib, usual.program_mib)) {
    return absl::InvalidArgumentError("--program-limit needs --source");
  }
  if (options.settings_file && !runs && !options.attempts) {
    return absl::InvalidArgumentError("--assignment needs --run, --source or --attempts");
  }
  if (!options.wants_sandbox() && !run.sandbox_reads.empty()) {
    return absl::InvalidArgumentError("--sandbox-read needs --sandbox");
  }
  return absl::OkStatus();
}

// Splits LANGUAGE=COMMAND.
std::pair<std::string, std::string> LanguageAndCommand(const std::string& text) {
  return absl::StrSplit(text, absl::MaxSplits('=', 1));
}

absl::Status CheckCommandFlag(const std::string& text) {
  const auto [name, command] = LanguageAndCommand(text);
  if (!absl::StrContains(text, '=') || service::Languages().Named(name) == nullptr) {
    return absl::InvalidArgumentError(Quoted(text) +
                                      " does not start with c=, cpp= or another built-in language");
  }
  return service::SplitCommand(command)
             ? absl::OkStatus()
             : absl::InvalidArgumentError(Quoted(text) + " leaves a quote open");
}

}  // namespace

v1::RunSettings RunFlags::Over(v1::RunSettings settings) const {
  for (v1::Language& language : *settings.mutable_languages()) {
    if (cpu_seconds) language.clear_cpu_seconds();
    if (wall_seconds) language.clear_wall_seconds();
    if (memory_mib > 0) language.clear_memory_mib();
  }
  if (cpu_seconds) settings.set_cpu_seconds(*cpu_seconds);
  if (wall_seconds) settings.set_wall_seconds(*wall_seconds);
  if (memory_mib > 0) settings.set_memory_mib(memory_mib);
  if (output_mib > 0) settings.set_output_mib(output_mib);
  if (program_mib > 0) settings.set_program_mib(program_mib);
  for (const std::string& text : build_commands) {
    const auto [name, command] = LanguageAndCommand(text);
    service::EntryFor(name, settings).set_build(command);
  }
  for (const std::string& text : run_commands) {
    const auto [name, command] = LanguageAndCommand(text);
    service::EntryFor(name, settings).set_run(command);
  }
  return settings;
}

void DeclareRunSettings(Flags& flags, RunFlags& options) {
  flags.TimeLimit(
      {"--time-limit", "SECONDS", "CPU time for a case; 1 in C, C++, Rust and Go, or else 5"},
      options.cpu_seconds);
  flags.TimeLimit({"--wall-limit", "SECONDS", "Wall time; by default twice the CPU time and 1"},
                  options.wall_seconds);
  flags.Integer({"--memory-limit", "MIB", "Peak resident memory; by default 1024"}, 1,
                kMaxMemoryMib, options.memory_mib);
  flags.Integer({"--output-limit", "MIB", "Standard output; by default 8"}, 1, kMaxOutputMib,
                options.output_mib);
  flags.Integer({"--program-limit", "MIB", "What a build may produce; by default 64"}, 1,
                kMaxProgramMib, options.program_mib);
  flags.Texts({"--build-command", "LANG=CMD", "How to build a language, such as cpp"},
              options.build_commands);
  flags.Check("--build-command", CheckCommandFlag);
  flags.Texts({"--run-command", "LANG=CMD", "How to run it: 'python=pypy3 {folder}/{main}'"},
              options.run_commands);
  flags.Check("--run-command", CheckCommandFlag);
}

void DeclareRunning(Flags& flags, RunFlags& options) {
  DeclareRunSettings(flags, options);
  flags.Integer({"--jobs", "N", "Programs to run at once; by default one for each core"}, 1, 256,
                options.jobs);
  flags.Texts({"--sandbox-read", "PATH", "One more file or folder to show in the sandbox"},
              options.sandbox_reads);
}

void DeclareSettingsFile(Flags& flags, std::optional<std::string>& file) {
  flags.Text(
      {"--assignment", "FILE", "Groups, points and limits; by default the tests' assignment.yaml"},
      file);
}

void DeclareProgram(Flags& flags, SolutionOptions& options) {
  flags.Text({"--run", "CMD", "Judge this shell command's output for each case"}, options.command);
  flags.Text({"--source", "FILE", "Build and judge a solution's source code"}, options.source);
  flags.AtMostOne({"--run", "--source"});
  flags.Switch("--sandbox", "Insist on the sandbox; --source uses it anyway where it works",
               options.sandbox);
  flags.Switch("--no-sandbox", "Run --source unconfined, with all of your rights",
               options.no_sandbox);
  flags.AtMostOne({"--sandbox", "--no-sandbox"});
  DeclareRunning(flags, options.run);
}

void DeclareSolution(Flags& flags, SolutionOptions& options) {
  DeclareProgram(flags, options);
  flags.Text({"--attempts", "DIR", "Judge saved outputs: X.out for the case X"}, options.attempts);
  flags.AtMostOne({"--run", "--source", "--attempts"});
  DeclareSettingsFile(flags, options.settings_file);
}

absl::StatusOr<service::Sandbox> MakeSandbox(const RunFlags& options,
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

absl::StatusOr<Settings> SettingsFor(const SolutionOptions& options,
                                     const std::vector<std::string>& paths, const CaseFiles& tests,
                                     Console& console) {
  if (!options.command && !options.source && !options.attempts) return Settings();
  return ReadSettings(options.settings_file, paths, tests,
                      std::bind_front(&Console::Say, &console));
}

absl::StatusOr<service::Sources> ReadProgram(const SolutionOptions& options,
                                             const v1::RunSettings& settings) {
  // Untrusted code must not pull other files into the sandbox by including them.
  return ReadSources(*options.source, service::Languages(options.run.Over(settings)),
                     /*neighbours=*/!options.sandbox);
}

absl::StatusOr<std::unique_ptr<service::Solution>> OpenSolution(
    const SolutionOptions& options, const v1::RunSettings& settings,
    const std::vector<std::string>& paths, const ConnectionOptions& connection, CaseFiles& tests,
    Console& console) {
  RETURN_IF_ERROR(CheckFlagsApply(options));
  if (!options.command && !options.source && !options.attempts) return nullptr;
  tests.needs_answers = false;
  std::optional<service::Sandbox> sandbox;
  if (options.wants_sandbox()) {
    absl::StatusOr<service::Sandbox> made = MakeSandbox(options.run, paths, connection, tests);
    if (made.ok()) {
      sandbox = *std::move(made);
    } else if (options.sandbox || !absl::IsFailedPrecondition(made.status())) {
      return made.status();
    } else {
      console.Say(absl::StrCat("warning: the program runs with no sandbox, ",
                               options.as_nobody ? "as the user nobody" : "with all of your rights",
                               ", since ", made.status().message()));
    }
  }
  const auto limits_of = [&](const std::string& language) {
    service::RunOptions limits = service::RunOptions::From(options.run.Over(settings), language);
    limits.jobs = options.run.jobs;
    limits.as_nobody = options.as_nobody && !sandbox;
    return limits;
  };
  if (options.attempts) return SavedOutputs(*options.attempts, limits_of(""), tests);
  if (options.command) return service::Runner(limits_of(""), sandbox).FromCommand(*options.command);
  const absl::StatusOr<service::Sources> sources = ReadProgram(options, settings);
  if (sources.ok())
    return service::Runner(limits_of(sources->language.name), sandbox).FromSources(*sources);
  return absl::InvalidArgumentError(
      absl::StrCat("--source ", *options.source, ": ", sources.status().message()));
}

absl::Status PrepareForMarking(const v1::Marking& marking, ChunkSource& cases, Console& console) {
  return ChangeAll(cases, [&](Cases& all) {
    ASSIGN_OR_RETURN(const auto warnings, service::PrepareForMarking(marking, all));
    console.SayEach(warnings);
    return absl::OkStatus();
  });
}

absl::Status ChangeAll(ChunkSource& cases, const std::function<absl::Status(Cases&)>& change) {
  const auto chunks = std::make_shared<std::deque<Chunk>>();
  Cases all;
  while (chunks->empty() || !chunks->back().last) {
    ASSIGN_OR_RETURN(chunks->emplace_back(), cases());
    for (v1::Case& test : chunks->back().cases) all.Add()->Swap(&test);
  }
  RETURN_IF_ERROR(change(all));
  int next = 0;
  for (Chunk& chunk : *chunks) {
    for (v1::Case& test : chunk.cases) test.Swap(&all[next++]);
  }
  cases = [chunks] {
    Chunk chunk = std::move(chunks->front());
    chunks->pop_front();
    return chunk;
  };
  return absl::OkStatus();
}

absl::Status BuildAndShowErrors(service::Solution& solution, Console& console) {
  RETURN_IF_ERROR(solution.Build());
  console.SayEach(absl::StrSplit(absl::StrReplaceAll(solution.build_failure(), {{"\t", " "}}), '\n',
                                 absl::SkipEmpty()));
  return absl::OkStatus();
}

}  // namespace blizzard::client
