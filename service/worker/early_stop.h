#ifndef BLIZZARD_SERVICE_WORKER_EARLY_STOP_H_
#define BLIZZARD_SERVICE_WORKER_EARLY_STOP_H_

#include <absl/base/thread_annotations.h>
#include <absl/time/clock.h>
#include <absl/time/time.h>

#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <utility>

#include "blizzard/v1/settings.pb.h"
#include "proto/support/status_macros.h"
#include "service/grading/test_set.h"
#include "service/runner/wrapped_solution.h"

namespace blizzard::service {

// A solution that is not run on the tests that LostGroups skips, nor after a deadline. Those get a
// SkippedAttempt.
class EarlyStop final : public WrappedSolution {
 public:
  // Names a case's all-or-nothing group, or returns an empty string.
  using GroupOf = std::function<std::string(const v1::Case&)>;

  EarlyStop(std::shared_ptr<Solution> solution, GroupOf group_of,
            absl::Time deadline = absl::InfiniteFuture())
      : WrappedSolution(std::move(solution)), group_of_(std::move(group_of)), deadline_(deadline) {}

  // For the groups of `marking`.
  EarlyStop(std::shared_ptr<Solution> solution, const v1::Marking& marking,
            absl::Time deadline = absl::InfiniteFuture())
      : EarlyStop(
            std::move(solution),
            [marking](const v1::Case& test) { return StopGroupOf(test, marking); }, deadline) {}

  absl::StatusOr<Execution> Attempt(const v1::Case& test, const Bytes& input) const override {
    const std::string group = group_of_(test);
    std::unique_lock lock(mutex_);
    if (lost_.Skips(group) || absl::Now() >= deadline_) return Execution{SkippedAttempt()};
    lock.unlock();
    ASSIGN_OR_RETURN(Execution run, inner().Attempt(test, input));
    lock.lock();
    lost_.Add(group, run.attempt);
    return run;
  }

  std::optional<Execution> RunAgain(const Bytes& input, Rerun how) const override {
    return absl::Now() < deadline_ ? inner().RunAgain(input, how) : std::nullopt;
  }

 private:
  const GroupOf group_of_;
  const absl::Time deadline_;

  mutable std::mutex mutex_;
  mutable LostGroups lost_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace blizzard::service

#endif  // BLIZZARD_SERVICE_WORKER_EARLY_STOP_H_
