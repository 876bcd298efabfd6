#ifndef BLIZZARD_SERVICE_ANALYSIS_CASE_RUNNER_H_
#define BLIZZARD_SERVICE_ANALYSIS_CASE_RUNNER_H_

#include <absl/status/statusor.h>

#include <atomic>
#include <cstdint>
#include <deque>
#include <functional>
#include <string>
#include <vector>

#include "blizzard/v1/case.pb.h"
#include "engine/lab/generator.h"
#include "service/judge/thread_pool.h"
#include "service/runner/solution.h"

namespace blizzard::service {

// No right program needs long for a case that costs this much.
inline constexpr int64_t kCheapCase = 2000;

v1::Case CaseOf(const lab::EditableCase& draft, Rules rules);

// What a solution has done on a generated case.
struct CaseRun {
  lab::Generated made;
  v1::Attempt attempt;
  v1::CaseResult result;

  const lab::EditableCase& draft() const { return made.draft; }
  bool passed() const { return result.verdict() == v1::VERDICT_ACCEPTED; }

  // Which says nothing about its answer, and may be due to load on the machine.
  bool stopped_at_limit() const;

  // Whether both have the same verdict, and do not crash at different lines.
  bool FailsAs(const CaseRun& other) const;
};

// Runs a built solution on generated cases, and judges it.
class CaseRunner {
 public:
  CaseRunner(const Solution& solution, Rules rules, int jobs)
      : solution_(solution), rules_(rules), pool_(jobs) {}

  const Solution& solution() const { return solution_; }
  Rules rules() const { return rules_; }
  ThreadPool& pool() { return pool_; }

  // Whether it has met a limit on a cheap case. Any further run may then take as long.
  bool has_hung() const { return has_hung_; }

  std::string TextOf(const lab::EditableCase& draft) const;

  // Thread-safe.
  absl::StatusOr<CaseRun> Run(lab::Generated made) const;

  // Runs them side by side until one fails or `stop` says so, and removes those that it has run.
  // The first always runs, and a run that has started is never cut short.
  absl::StatusOr<std::vector<CaseRun>> RunUntilFailure(std::deque<lab::Generated>& cases,
                                                       const std::function<bool()>& stop);

 private:
  const Solution& solution_;
  const Rules rules_;
  ThreadPool pool_;
  mutable std::atomic<bool> has_hung_ = false;
};

}  // namespace blizzard::service

#endif  // BLIZZARD_SERVICE_ANALYSIS_CASE_RUNNER_H_
