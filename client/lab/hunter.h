#ifndef BLIZZARD_CLIENT_LAB_HUNTER_H_
#define BLIZZARD_CLIENT_LAB_HUNTER_H_

#include <absl/status/statusor.h>

#include <chrono>
#include <cstdint>
#include <deque>
#include <functional>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "client/lab/hints.h"
#include "client/solution/solution.h"
#include "engine/lab/generator.h"

namespace blizzard::client {

struct HuntOptions {
  int seed = 1;
  double search_seconds = 10;
  double shrink_seconds = 10;
  Rules rules = Rules::kBoj;
  int jobs = 1;
};

// How far a hunt has come.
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
  lab::Generated found;            // As it was before shrinking.
  bool repeats = true;             // A second run failed in the same way.
  bool fully_shrunk = false;
  int compared = 0;
  Mistakes mistakes;
};

// Searches for a case that a solution fails, shrinks it, and looks for a known mistake.
class Hunter {
 public:
  // Gets how much of the current stage's time is gone, from 0 to 1.
  using Progress = std::function<void(double, const Hunt&)>;

  Hunter(const Solution& solution, const HuntOptions& options, Progress progress);

  absl::Status Run();

  // Thread-safe.
  Hunt state() const;

 private:
  using Clock = std::chrono::steady_clock;

  struct Tried {
    lab::Generated made;
    v1::CaseResult result;
  };

  // Each takes what it has run off `cases`.
  absl::Status SearchAmong(std::deque<lab::Generated>& cases);
  absl::StatusOr<std::vector<Tried>> RunUntilFailure(std::deque<lab::Generated>& cases);

  absl::Status Search();
  absl::Status Shrink();
  absl::Status Compare();

  absl::StatusOr<v1::CaseResult> Judge(const lab::Draft& draft) const;
  void Remember(const lab::Draft& draft, const v1::CaseResult& result);
  void Change(const std::function<void(Hunt&)>& change);
  void StartClock(double seconds);
  bool TimeIsUp() const;

  const Solution& solution_;
  const HuntOptions options_;
  const Progress progress_;
  service::ThreadPool pool_;
  Clock::time_point began_;
  double allowed_seconds_ = 0;
  lab::Evidence evidence_;
  std::vector<lab::Sighting> sightings_;

  mutable std::mutex mutex_;
  Hunt hunt_;  // Only Run's thread changes it, so that reads it without the lock.
};

}  // namespace blizzard::client

#endif  // BLIZZARD_CLIENT_LAB_HUNTER_H_
