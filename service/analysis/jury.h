#ifndef BLIZZARD_SERVICE_ANALYSIS_JURY_H_
#define BLIZZARD_SERVICE_ANALYSIS_JURY_H_

#include <absl/status/statusor.h>

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "proto/chunk.h"
#include "service/program/jury_solution.h"
#include "service/runner/solution.h"

namespace blizzard::service {

struct JuryReport {
  struct Entry {
    std::string name;  // "accepted/main.cpp".
    std::string expected;
    std::optional<bool> earned;  // Nothing if it could not be run here.
    std::string detail;
    double cpu_seconds = 0;  // On its slowest case.
  };

  std::vector<Entry> solutions;

  // Twice the slowest accepted run, rounded up to whole seconds.
  std::optional<double> suggested_seconds;

  bool sound() const;
};

// Makes a solution that runs under `cpu_seconds`, or else under the limit of the package or of its
// language. An error means that it cannot be run here.
using OpenJurySolution = std::function<absl::StatusOr<std::unique_ptr<Solution>>(
    const JurySolution&, std::optional<double> cpu_seconds)>;

// Runs the accepted solutions first. Unless the package `has_time_limit`, the others then run under
// the limit that those suggest, as they would at Kattis. One in a folder that names no verdict is
// left out.
absl::StatusOr<JuryReport> TryJurySolutions(std::vector<JurySolution> solutions, const Cases& tests,
                                            bool has_time_limit, const OpenJurySolution& open);

}  // namespace blizzard::service

#endif  // BLIZZARD_SERVICE_ANALYSIS_JURY_H_
