#ifndef BLIZZARD_SERVICE_ANALYSIS_JURY_H_
#define BLIZZARD_SERVICE_ANALYSIS_JURY_H_

#include <absl/status/statusor.h>

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "proto/chunk.h"
#include "service/problem/problem.h"
#include "service/program/jury_solution.h"
#include "service/runner/solution.h"

// Whether a package's own solutions earn the verdicts that it expects of them.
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

  // The slowest accepted run times the multiplier, rounded up.
  double time_multiplier = 0;
  std::optional<double> suggested_seconds;

  bool sound() const;
};

// How solutions are run on this machine.
struct JuryRunner {
  // Makes one that runs under `cpu_seconds`, or else under the package's limit. An error means that
  // it cannot be run here.
  std::function<absl::StatusOr<std::unique_ptr<Solution>>(const Files&,
                                                          std::optional<double> cpu_seconds)>
      open;
  TestKit kit;

  // If set, it is given each that should fail but passes every test, by its name and built.
  std::function<absl::Status(const std::string&, const Solution&)> on_escape;
};

struct JuryTiming {
  bool has_limit = false;
  double multiplier = 0;  // These two are as in Package.
  double resolution = 1;
};

// Runs the accepted solutions first. Unless the package has a time limit, the others then run under
// the limit that those suggest, as they would at Kattis.
absl::StatusOr<JuryReport> TryJurySolutions(std::vector<JurySolution> solutions, const Cases& tests,
                                            const JuryTiming& timing, const JuryRunner& runner);

}  // namespace blizzard::service

#endif  // BLIZZARD_SERVICE_ANALYSIS_JURY_H_
