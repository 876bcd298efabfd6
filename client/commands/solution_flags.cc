#include "client/commands/solution_flags.h"

#include <absl/strings/match.h>
#include <absl/strings/str_split.h>

#include <algorithm>
#include <utility>

#include "proto/files/file_role.h"
#include "proto/limits.h"
#include "proto/print/text.h"

namespace blizzard::client {
namespace {

// Splits LANGUAGE=COMMAND.
std::pair<std::string, std::string> LanguageAndCommand(const std::string& text) {
  return absl::StrSplit(text, absl::MaxSplits('=', 1));
}

absl::Status CheckCommandFlag(const std::string& text) {
  // The service checks the command.

  if (absl::StrContains(text, '=') &&
      std::ranges::count(kBuiltInLanguages, LanguageAndCommand(text).first) > 0 && IsUtf8(text))
    return absl::OkStatus();
  return absl::InvalidArgumentError(Quoted(text) +
                                    " does not start with c=, cpp= or another built-in language");
}

}  // namespace

v1::RunSettings RunFlags::settings() const {
  v1::RunSettings settings;
  settings.set_cpu_seconds(cpu_seconds.value_or(0));
  settings.set_wall_seconds(wall_seconds.value_or(0));
  settings.set_memory_mib(memory_mib);
  settings.set_output_mib(output_mib);
  settings.set_program_mib(program_mib);
  // The service joins the entries for one language.
  for (const std::vector<std::string>* commands : {&build_commands, &run_commands}) {
    for (const std::string& text : *commands) {
      v1::Language& language = *settings.add_languages();
      std::tie(*language.mutable_name(),
               *(commands == &run_commands ? language.mutable_run() : language.mutable_build())) =
          LanguageAndCommand(text);
    }
  }
  return settings;
}

absl::StatusOr<Program> SolutionFlags::Checked(const ServiceOptions& where) const {
  const bool runs = program.command || program.source;
  // A script may spell out a default, which has no effect either way.
  const auto differs = [](int given, int by_default) { return given != 0 && given != by_default; };
  const bool limited = run.cpu_seconds || run.wall_seconds ||
                       differs(run.memory_mib, kUsualMemoryMib) || program.place.insist_on_sandbox;
  for (const auto& [is_idle, why] : std::initializer_list<std::pair<bool, const char*>>{
           {limited && !runs, "limits and --sandbox need --run or --source"},
           {program.case_count && !runs, "--case-count needs --run or --source"},
           {differs(run.output_mib, kUsualOutputMib) && !program.given(),
            "--output-limit needs --run, --source or --attempts"},
           {!program.source && !(run.build_commands.empty() && run.run_commands.empty()),
            "--build-command and --run-command need --source"},
           {!program.source && differs(run.program_mib, kUsualProgramMib),
            "--program-limit needs --source"},
           {settings_file && !program.given(), "--assignment needs --run, --source or --attempts"},
           {!program.wants_sandbox() && !program.place.sandbox_reads.empty(),
            "--sandbox-read needs --sandbox"}}) {
    if (is_idle) return absl::InvalidArgumentError(why);
  }
  Program whole = program;
  whole.limits = run.settings();
  whole.place.secrets = where.secrets();
  return whole;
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

void DeclareRunning(Flags& flags, RunFlags& options, RunPlace& place) {
  DeclareRunSettings(flags, options);
  flags.Integer({"--jobs", "N", "Programs to run at once; by default one for each core"}, 1, 256,
                place.jobs);
  flags.Texts({"--sandbox-read", "PATH", "One more file or folder to show in the sandbox"},
              place.sandbox_reads);
}

void DeclareSettingsFile(Flags& flags, std::optional<std::string>& file) {
  flags.Text(
      {"--assignment", "FILE", "Groups, points and limits; by default the tests' assignment.yaml"},
      file);
}

void DeclareProgram(Flags& flags, SolutionFlags& options) {
  flags.Text({"--run", "CMD", "Judge this shell command's output for each case"},
             options.program.command);
  flags.Text({"--source", "FILE", "Build and judge a solution's source code"},
             options.program.source);
  flags.AtMostOne({"--run", "--source"});
  flags.Switch("--case-count", "It reads a number of cases, and prints \"#1 28\" for each",
               options.program.case_count);
  flags.Switch("--sandbox", "Insist on the sandbox; --source uses it anyway where it works",
               options.program.place.insist_on_sandbox);
  flags.Switch("--no-sandbox", "Run --source unconfined, with all of your rights",
               options.program.place.no_sandbox);
  flags.AtMostOne({"--sandbox", "--no-sandbox"});
  DeclareRunning(flags, options.run, options.program.place);
}

void DeclareSolution(Flags& flags, SolutionFlags& options) {
  DeclareProgram(flags, options);
  flags.Text({"--attempts", "DIR", "Judge saved outputs: X.out for the case X"},
             options.program.attempts);
  flags.AtMostOne({"--run", "--source", "--attempts"});
  DeclareSettingsFile(flags, options.settings_file);
}

}  // namespace blizzard::client
