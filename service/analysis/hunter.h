#ifndef BLIZZARD_SERVICE_ANALYSIS_HUNTER_H_
#define BLIZZARD_SERVICE_ANALYSIS_HUNTER_H_

#include <absl/status/statusor.h>

#include <chrono>
#include <cstdint>
#include <deque>
#include <functional>
#include <limits>
#include <mutex>
#include <optional>
#include <set>
#include <string>
#include <unordered_set>
#include <vector>

#include "engine/lab/failure_pattern.h"
#include "engine/lab/generator.h"
#include "service/analysis/case_runner.h"
#include "service/analysis/diagnosis.h"

namespace blizzard::service {

struct HuntOptions {
  int seed = 1;
  // Without it, 10 s, or up to a minute if the default set takes that long.
  std::optional<double> search_seconds;
  double shrink_seconds = 10;
  Rules rules = Rules::kBoj;
  Bounds bounds;
  int jobs = 1;

  // If not, it ends once it has shrunk its first failure.
  bool explains = true;

  // If not, it ends once the solution has passed the default set.
  bool goes_on = true;

  // After this long in all, it starts no further stage.
  double total_seconds = std::numeric_limits<double>::infinity();

  // The Problem::AttemptKey of each case that it must not show.
  std::set<std::string> hidden;
};

// For a student's feedback. It is brief, and its cases are not those of a set that the staff have
// generated with a small seed.
HuntOptions FeedbackHunt(Rules rules, std::set<std::string> hidden);

// The state of a hunt, which is also its result.
struct Hunt {
  enum class Stage : uint8_t { kDirected, kRandom, kFailed, kCompared };

  // What the message of a failure leaves out.
  struct Origin {
    lab::Generated found;  // The first case to fail in this way.
    lab::EditableCase shrunk;
    bool fully_shrunk = false;
    bool is_clearer = false;  // `shrunk` is another case, which shows the cause better.
    std::optional<lab::Guess> when;
  };

  Stage stage = Stage::kDirected;
  int passed = 0;          // Before the first failure.
  int passed_largest = 0;  // Of those, the ones with the largest N and M.

  v1::Diagnosis diagnosis;      // Each failure has the smallest case so far.
  std::vector<Origin> origins;  // One for each of its failures.

  // With no failure: a case on which the sanitizers stop it, although its answer was right.
  std::optional<lab::EditableCase> suspicious;
  v1::RunFigures::Location suspicious_location;

  bool failed() const { return !origins.empty(); }
};

// Searches for the ways in which a solution fails, shrinks a case of each, and finds out what it
// can of why. Its stages are:
//
//  1. Search: a tiny case for each known mistake, the default set, and then more of every family.
//  It
//     goes on for a while after the first failure, to meet other kinds.
//  2. Shrink N, then M, then the marbles, while the case stays legal and fails in the same way.
//  3. Compare: check for a set-up mistake, and run cases that tell apart the known ones that fit.
//  4. Generalize: if none fits, look for what the wrong answers have in common.
//  5. Watch: trace the program on each small case, and run C and C++ under the sanitizers.
//
// A run that has begun is never cut short, so a stage may overrun by one.
class Hunter {
 public:
  // Receives the share of the current stage's time that has been used, from 0 to 1.
  using Progress = std::function<void(double, const Hunt&)>;

  Hunter(const Solution& solution, HuntOptions options, Progress progress = nullptr);

  // The solution must be built. Finding a failure is not an error: see state().
  absl::Status Run();

  // Thread-safe.
  Hunt state() const;

 private:
  using Clock = std::chrono::steady_clock;

  // One way of failing.
  struct Kind {
    CaseRun smallest;
    const lab::Mistake* unlike = nullptr;  // If set, only the failures that this does not explain.
  };

  // The stages.
  absl::Status Search();
  absl::Status Survey();
  absl::Status Shrink(size_t kind, std::optional<double> seconds = std::nullopt);
  absl::Status CheckSetup();
  absl::Status Compare();
  absl::Status FindPattern(size_t kind);
  absl::Status Explain(size_t kind);
  void SanitizePassedCases();

  // The cheap cases first.
  const std::vector<lab::Generated>& DefaultSet();

  // Runs one round of `queue_`, and removes it from there.
  absl::Status RunQueued();

  // Runs the new ones that are allowed, and keeps the runs. False if it stopped early: because the
  // time was up, the solution hung, or `go_on` said no.
  absl::StatusOr<bool> Observe(const std::vector<lab::EditableCase>& drafts,
                               const std::function<bool()>& go_on = nullptr);

  bool Allows(const lab::EditableCase& draft) const;
  bool IsOf(const Kind& kind, const CaseRun& run) const;
  std::vector<CaseRun> RunsOf(const Kind& kind) const;
  void Keep(const CaseRun& run);
  void AddKind(Kind kind, bool varies);
  void SetSmallest(size_t kind, const CaseRun& run);
  void Update(const std::function<void(Hunt&)>& change);
  void StartClock(double seconds);
  bool TimeIsUp() const;
  bool IsOverdue() const;

  const HuntOptions options_;
  const Progress progress_;
  CaseRunner runner_;
  const Clock::time_point started_ = Clock::now();
  Clock::time_point began_;  // Of the stage.
  double allowed_seconds_ = 0;
  std::optional<lab::Generator> generator_;
  std::vector<lab::Generated> default_set_;
  std::deque<lab::Generated> queue_;  // What the search has yet to run.
  std::vector<Kind> kinds_;           // One for each of the hunt's failures.

  std::vector<CaseRun> runs_;
  lab::Evidence evidence_;                      // Their cases.
  std::vector<lab::Observation> observations_;  // Their results.
  std::unordered_set<uint64_t> observed_;       // Their cases' fingerprints.

  mutable std::mutex mutex_;
  // Guarded by mutex_, except that the thread in Run, which is the only writer, reads it without
  // the lock.
  Hunt hunt_;
};

}  // namespace blizzard::service

#endif  // BLIZZARD_SERVICE_ANALYSIS_HUNTER_H_
