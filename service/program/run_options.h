#ifndef BLIZZARD_SERVICE_PROGRAM_RUN_OPTIONS_H_
#define BLIZZARD_SERVICE_PROGRAM_RUN_OPTIONS_H_

#include <absl/status/status.h>

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "blizzard/v1/grading_service.pb.h"
#include "service/judge/cores.h"
#include "service/program/language.h"

namespace blizzard::service {

// How solutions are built and run. docs/solutions.md explains each setting.
struct RunOptions {
  std::optional<double> cpu_seconds;  // By default, the language's.
  std::optional<double> wall_seconds;
  int memory_mib = 1024;
  int output_mib = 8;
  int program_mib = 64;
  int jobs = Cores();
  std::vector<std::string> build_commands;  // Each is LANGUAGE=COMMAND.
  std::vector<std::string> run_commands;
  std::vector<std::string> sandbox_reads;

  // The schema has neither `jobs` nor `sandbox_reads`, which belong to one machine.
  static RunOptions From(const v1::RunSettings& settings);
  v1::RunSettings ToSettings() const;

  // The language's own command, unless one of the lists above replaces it.
  std::string BuildCommand(const Language& language) const;
  std::string RunCommand(const Language& language) const;

  // These options with that language's CPU limit and commands spelt out, and no other's.
  RunOptions For(const Language& language) const;

  // "5 s CPU, 1024 MiB memory, 8 MiB output". It does not depend on the machine or on `jobs`.
  std::string Describe(double default_cpu_seconds) const;
};

// Splits a command at whitespace and at the characters in `also`, and reads quotes and backslashes
// as a shell does. Nothing is expanded. Returns nothing if a quote is left open.
std::optional<std::vector<std::string>> SplitCommand(std::string_view command,
                                                     std::string_view also = "");

// Checks a value of --build-command or --run-command: LANGUAGE=COMMAND.
absl::Status CheckCommandOverride(const std::string& text);

}  // namespace blizzard::service

#endif  // BLIZZARD_SERVICE_PROGRAM_RUN_OPTIONS_H_
