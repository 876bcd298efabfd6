#ifndef BLIZZARD_SERVICE_RUNNER_RUN_OPTIONS_H_
#define BLIZZARD_SERVICE_RUNNER_RUN_OPTIONS_H_

#include <absl/strings/str_cat.h>

#include <algorithm>
#include <optional>
#include <string>
#include <vector>

#include "service/judge/cores.h"
#include "service/runner/supervisor/protocol.h"

namespace blizzard::service {

// The default CPU limit for Python, Java, and shell commands, whose language is unknown.
inline constexpr double kSlowCpuSeconds = 5;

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

  supervisor::Limits LimitsFor(double default_cpu_seconds) const {
    const double cpu = cpu_seconds.value_or(default_cpu_seconds);
    // With more jobs than cores a program waits for its turn, so it gets more wall time.
    const double jobs_per_core = std::max(1.0, static_cast<double>(jobs) / Cores());
    return {.cpu_seconds = cpu,
            .wall_seconds = wall_seconds.value_or((2 * cpu + 1) * jobs_per_core),
            .memory_kib = int64_t{memory_mib} << 10,
            .output_bytes = int64_t{output_mib} << 20};
  }

  // "5 s CPU, 1024 MiB memory, 8 MiB output". It does not depend on the machine or on `jobs`.
  std::string Describe(double default_cpu_seconds) const {
    return absl::StrCat(cpu_seconds.value_or(default_cpu_seconds), " s CPU, ",
                        wall_seconds ? absl::StrCat(*wall_seconds, " s wall, ") : "", memory_mib,
                        " MiB memory, ", output_mib, " MiB output",
                        program_mib == RunOptions().program_mib
                            ? ""
                            : absl::StrCat(", ", program_mib, " MiB program"));
  }
};

}  // namespace blizzard::service

#endif  // BLIZZARD_SERVICE_RUNNER_RUN_OPTIONS_H_
