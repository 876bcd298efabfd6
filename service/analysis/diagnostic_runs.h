#ifndef BLIZZARD_SERVICE_ANALYSIS_DIAGNOSTIC_RUNS_H_
#define BLIZZARD_SERVICE_ANALYSIS_DIAGNOSTIC_RUNS_H_

#include <functional>
#include <optional>
#include <string>

#include "blizzard/v1/case.pb.h"
#include "service/problem/problem.h"
#include "service/runner/solution.h"

// The runs that show a solution's author why it fails.
namespace blizzard::service {

// What the sanitizers find when `solution` runs on `input`, if anything.
std::optional<v1::RunFigures::Location> SanitizerFinding(const Solution& solution,
                                                         const Bytes& input);

// Runs a solution once more on at most two of its cases, to learn why it fails: under the
// sanitizers on its first crash, and with a count of cases if it fails the first case that scores.
// What it learns goes into the attempt's figures, and changes no verdict. Not thread-safe.
class DiagnosticRerun {
 public:
  explicit DiagnosticRerun(TestKit kit = {}, bool locate_crash = true)
      : kit_(std::move(kit)), locate_crash_(locate_crash) {}

  // For each of a solution's cases in turn, once it has its attempt. Returns the runs to make for
  // it, or null. This and both arguments must outlive them.
  std::function<void()> Plan(const Solution& solution, v1::Case& test);

  // The same, and makes the runs.
  void Run(const Solution& solution, v1::Case& test) {
    if (const std::function<void()> runs = Plan(solution, test)) runs();
  }

 private:
  const TestKit kit_;
  bool locate_crash_;  // Until the first crash.
  bool saw_score_ = false;
};

}  // namespace blizzard::service

#endif  // BLIZZARD_SERVICE_ANALYSIS_DIAGNOSTIC_RUNS_H_
