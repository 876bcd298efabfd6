#ifndef BLIZZARD_SERVICE_GRADING_HUNTER_H_
#define BLIZZARD_SERVICE_GRADING_HUNTER_H_

#include <absl/status/statusor.h>

#include <chrono>
#include <cstdint>
#include <deque>
#include <functional>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "engine/lab/generator.h"
#include "service/grading/diagnosis.h"
#include "service/judge/thread_pool.h"
#include "service/runner/solution.h"

namespace blizzard::service {

struct HuntOptions {
  int seed = 1;
  double search_seconds = 10;
  double shrink_seconds = 10;
  Rules rules = Rules::kBoj;
  int jobs = 1;
};

// The state of a hunt, which is also its result.
struct Hunt {
  enum class Stage : uint8_t { kDirected, kRandom, kShrinking, kComparing, kCompared };

  struct Failure {
    lab::Draft draft;
    v1::CaseResult result;
  };

  Stage stage = Stage::kDirected;
  int passed = 0;
  int passed_largest = 0;          // Of those, the ones with N = 49 and M = 100.
  std::optional<Failure> failure;  // The smallest so far.
  lab::Generated found;            // The failing case before it was shrunk.
  bool repeats = true;             // A second run failed in the same way.
  bool fully_shrunk = false;
  int compared = 0;   // How many cases were compared with the known mistakes.
  Mistakes mistakes;  // Those that agree with the solution on all of them.
};

// Searches for a case that a solution fails, shrinks it, and looks for a known mistake.
class Hunter {
 public:
  // Receives the share of the current stage's time that has been used, from 0 to 1.
  using Progress = std::function<void(double, const Hunt&)>;

  Hunter(const Solution& solution, const HuntOptions& options, Progress progress);

  // The solution must be built. Finding a failure is not an error: see state().
  absl::Status Run();

  // Thread-safe.
  Hunt state() const;

 private:
  using Clock = std::chrono::steady_clock;

  struct CaseRun {
    lab::Generated made;
    v1::CaseResult result;
  };

  // Both remove the cases that they have run from `cases`.
  absl::Status SearchAmong(std::deque<lab::Generated>& cases);
  absl::StatusOr<std::vector<CaseRun>> RunUntilFailure(std::deque<lab::Generated>& cases);

  absl::Status Search();
  absl::Status Shrink();
  absl::Status Compare();

  absl::StatusOr<v1::CaseResult> Judge(const lab::Draft& draft) const;
  void AddEvidence(const lab::Draft& draft, const v1::CaseResult& result);
  void Update(const std::function<void(Hunt&)>& change);
  void StartClock(double seconds);
  bool TimeIsUp() const;

  const Solution& solution_;
  const HuntOptions options_;
  const Progress progress_;
  service::ThreadPool pool_;
  Clock::time_point began_;
  double allowed_seconds_ = 0;
  lab::Evidence evidence_;
  std::vector<lab::Observation> observations_;

  mutable std::mutex mutex_;
  // Guarded by mutex_, except that the thread in Run, which is the only writer, reads it without
  // the lock.
  Hunt hunt_;
};

}  // namespace blizzard::service

#endif  // BLIZZARD_SERVICE_GRADING_HUNTER_H_
