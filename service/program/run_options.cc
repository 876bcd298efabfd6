#include "service/program/run_options.h"

#include <absl/strings/str_cat.h>

namespace blizzard::service {

RunOptions RunOptions::From(const v1::RunSettings& settings, const std::string& language) {
  RunOptions options;
  const auto take_limits = [&options](const auto& given) {
    if (given.cpu_seconds() > 0) options.cpu_seconds = given.cpu_seconds();
    if (given.wall_seconds() > 0) options.wall_seconds = given.wall_seconds();
    if (given.memory_mib() > 0) options.memory_mib = given.memory_mib();
  };
  take_limits(settings);
  for (const v1::Language& entry : settings.languages()) {
    if (entry.name() == language) take_limits(entry);
  }
  if (settings.output_mib() > 0) options.output_mib = settings.output_mib();
  if (settings.program_mib() > 0) options.program_mib = settings.program_mib();
  return options;
}

std::string RunOptions::Describe(double default_cpu_seconds) const {
  return absl::StrCat(cpu_seconds.value_or(default_cpu_seconds), " s CPU, ",
                      wall_seconds ? absl::StrCat(*wall_seconds, " s wall, ") : "", memory_mib,
                      " MiB memory, ", output_mib, " MiB output",
                      program_mib == RunOptions().program_mib
                          ? ""
                          : absl::StrCat(", ", program_mib, " MiB program"));
}

}  // namespace blizzard::service
