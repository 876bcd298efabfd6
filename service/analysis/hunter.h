#ifndef BLIZZARD_SERVICE_ANALYSIS_HUNTER_H_
#define BLIZZARD_SERVICE_ANALYSIS_HUNTER_H_

#include <absl/status/statusor.h>

#include <chrono>
#include <cstdint>
#include <deque>
#include <functional>
#include <mutex>
#include <optional>
#include <span>
#include <string>
#include <unordered_set>
#include <vector>

#include "engine/lab/fault_localizer.h"
#include "engine/lab/generator.h"
#include "service/analysis/diagnosis.h"
#include "service/judge/thread_pool.h"
#include "service/runner/solution.h"

namespace blizzard::service {

struct HuntOptions {
  int seed = 1;
  // Without it, 10 s, or up to a minute if the default set takes that long.
  std::optional<double> search_seconds;
  double shrink_seconds = 10;
  Rules rules = Rules::kBoj;
  Bounds bounds;
  int jobs = 1;
  std::span<const lab::Mutation> mutations = lab::Mutations();  // For lab::FaultLocalizer.
};

// The state of a hunt, which is also its result.
struct Hunt {
  enum class Stage : uint8_t { kDirected, kRandom, kShrinking, kComparing, kCompared };

  struct Failure {
    lab::EditableCase draft;
    v1::CaseResult result;
  };

  Stage stage = Stage::kDirected;
  int passed = 0;
  int passed_largest = 0;          // Of those, the ones with the largest N and M.
  std::optional<Failure> failure;  // The smallest so far.
  lab::Generated found;            // The failing case before it was shrunk.
  bool repeats = true;             // A second run failed in the same way.
  bool fully_shrunk = false;
  int compared = 0;          // How many cases were compared with the known mistakes.
  v1::Diagnosis diagnosis;   // What agrees with the solution on all of them.
  lab::FaultLocation fault;  // Sought only if there is no diagnosis.

  // Where the failure crashes or breaks a rule of memory. With no failure, where `suspicious` does,
  // although the answer was right.
  std::optional<v1::RunFigures::Location> location;
  std::optional<lab::EditableCase> suspicious;
};

// Searches for a case that a solution fails, shrinks it, and finds out what it can of why.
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
  absl::Status CheckSetup();
  absl::Status Compare();
  absl::Status LocalizeFault();
  void SanitizePassedCases();

  // The cheap cases first.
  const std::vector<lab::Generated>& DefaultSet();

  // Runs the new ones that are within the bounds, and adds them to the evidence. False if it
  // stopped early: because the time was up, the solution hung, or `go_on` said no.
  absl::StatusOr<bool> Observe(const std::vector<lab::EditableCase>& drafts,
                               const std::function<bool()>& go_on);

  std::string TextOf(const lab::EditableCase& draft) const;
  absl::StatusOr<v1::Case> Attempted(const lab::EditableCase& draft) const;
  absl::StatusOr<v1::CaseResult> Judge(const lab::EditableCase& draft) const;
  void AddEvidence(const lab::EditableCase& draft, const v1::CaseResult& result);
  void Update(const std::function<void(Hunt&)>& change);
  void StartClock(double seconds);
  bool TimeIsUp() const;

  const Solution& solution_;
  const HuntOptions options_;
  const Progress progress_;
  service::ThreadPool pool_;
  Clock::time_point began_;
  double allowed_seconds_ = 0;
  std::optional<lab::Generator> generator_;
  std::vector<lab::Generated> default_set_;
  std::optional<Hunt::Failure> smaller_;  // On a smaller board than shrinking reached.
  lab::Evidence evidence_;
  std::vector<lab::Observation> observations_;
  std::unordered_set<uint64_t> observed_;  // Their cases' fingerprints.

  mutable std::mutex mutex_;
  // Guarded by mutex_, except that the thread in Run, which is the only writer, reads it without
  // the lock.
  Hunt hunt_;
};

}  // namespace blizzard::service

#endif  // BLIZZARD_SERVICE_ANALYSIS_HUNTER_H_
