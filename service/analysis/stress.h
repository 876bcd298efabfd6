#ifndef BLIZZARD_SERVICE_ANALYSIS_STRESS_H_
#define BLIZZARD_SERVICE_ANALYSIS_STRESS_H_

#include <absl/base/thread_annotations.h>
#include <absl/status/status.h>
#include <absl/status/statusor.h>

#include <cstdint>
#include <functional>
#include <mutex>
#include <optional>
#include <set>
#include <string>
#include <utility>

#include "blizzard/v1/case.pb.h"
#include "blizzard/v1/diagnosis.pb.h"
#include "service/base/bytes.h"
#include "service/problem/problem.h"
#include "service/runner/solution.h"

// Stress testing: a solution beside a right one, on the inputs that a generator makes.
namespace blizzard::service {

struct StressOptions {
  int64_t first_seed = 1;
  double search_seconds = 10;
  double shrink_seconds = 10;  // After the first failure, for a smaller one.
  int jobs = 1;

  // Errors of these two end the search. They are thread-safe, and given the seed for their
  // messages.
  std::function<absl::StatusOr<Bytes>(int64_t seed)> generate;
  std::function<absl::StatusOr<Bytes>(int64_t seed, const Bytes& input)> solve;

  v1::Comparison comparison;
  TestKit kit;  // For its checker.
};

// The state of a search, which is also its result.
struct Stress {
  struct Failure {
    int64_t seed;
    Bytes input;
    Bytes answer;
    v1::Case test;  // With the attempt.
    v1::CaseResult result;
  };

  int64_t seeds = 0;
  int64_t passed = 0;  // Inputs, each counted once.
  int64_t failed = 0;
  std::optional<Failure> failure;  // With the smallest input so far.
  v1::Diagnosis diagnosis;
};

class StressTester {
 public:
  // Receives the share of the current stage's time that has been used, from 0 to 1.
  using Progress = std::function<void(double, const Stress&)>;

  // `solution` must be built.
  StressTester(const Solution& solution, StressOptions options)
      : solution_(solution), options_(std::move(options)) {}

  // Finding a failure is not an error: see state().
  absl::Status Run(const Progress& progress);

  // Thread-safe.
  Stress state() const;

 private:
  absl::Status TrySeed(int64_t seed);

  // Whether the input is new, and smaller than any that has failed.
  bool IsWorthTrying(const v1::Content& input);

  void Explain();

  const Solution& solution_;
  const StressOptions options_;

  mutable std::mutex mutex_;
  Stress stress_ ABSL_GUARDED_BY(mutex_);
  std::set<std::string> seen_ ABSL_GUARDED_BY(mutex_);  // Digests of inputs.
};

}  // namespace blizzard::service

#endif  // BLIZZARD_SERVICE_ANALYSIS_STRESS_H_
