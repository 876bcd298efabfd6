#ifndef BLIZZARD_SERVICE_PROGRAM_RUN_OPTIONS_H_
#define BLIZZARD_SERVICE_PROGRAM_RUN_OPTIONS_H_

#include <optional>
#include <string>

#include "blizzard/v1/settings.pb.h"
#include "proto/limits.h"
#include "service/judge/cores.h"

namespace blizzard::service {

// The limits that one solution runs under. docs/solutions.md explains each.
struct RunOptions {
  std::optional<double> cpu_seconds;  // By default, the language's.
  std::optional<double> wall_seconds;
  int memory_mib = kUsualMemoryMib;
  int output_mib = kUsualOutputMib;
  int program_mib = kUsualProgramMib;

  // These two belong to the machine, so the schema has neither.
  int jobs = Cores();
  bool as_nobody = false;  // Root gives up its rights even outside a sandbox.

  // For a program in that language, or with "" for a shell command.
  static RunOptions From(const v1::RunSettings& settings, const std::string& language);

  // "5 s CPU, 1024 MiB memory, 8 MiB output". It does not depend on the machine.
  std::string Describe(double default_cpu_seconds) const;
};

}  // namespace blizzard::service

#endif  // BLIZZARD_SERVICE_PROGRAM_RUN_OPTIONS_H_
