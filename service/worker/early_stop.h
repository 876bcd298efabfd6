#ifndef BLIZZARD_SERVICE_WORKER_EARLY_STOP_H_
#define BLIZZARD_SERVICE_WORKER_EARLY_STOP_H_

#include <absl/base/thread_annotations.h>
#include <absl/time/clock.h>
#include <absl/time/time.h>

#include <functional>
#include <memory>
#include <mutex>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "blizzard/v1/settings.pb.h"
#include "service/runner/solution.h"

namespace blizzard::service {

// A solution that is not run where that could change no mark: on the rest of an all-or-nothing
// group once it has run out of time there. Nor is it run after a deadline. Those cases get an
// attempt with END_SKIPPED.
class EarlyStop final : public Solution {
 public:
  // Names a case's all-or-nothing group, or returns an empty string.
  using GroupOf = std::function<std::string(const v1::Case&)>;

  EarlyStop(std::shared_ptr<Solution> solution, GroupOf group_of,
            absl::Time deadline = absl::InfiniteFuture())
      : solution_(std::move(solution)), group_of_(std::move(group_of)), deadline_(deadline) {}

  // For the groups of `marking`.
  EarlyStop(std::shared_ptr<Solution> solution, const v1::Marking& marking,
            absl::Time deadline = absl::InfiniteFuture());

  Labels Identify() const override { return solution_->Identify(); }
  std::string toolchain() const override { return solution_->toolchain(); }
  absl::Status Build() override { return solution_->Build(); }
  absl::Status BuildAmongOthers() override { return solution_->BuildAmongOthers(); }
  std::string build_failure() const override { return solution_->build_failure(); }
  std::vector<std::string> Notes() const override { return solution_->Notes(); }

  absl::StatusOr<v1::Attempt> Attempt(const v1::Case& test,
                                      const std::string& input) const override;

  std::optional<v1::Attempt> RunAgain(const std::string& input, Rerun how) const override {
    return absl::Now() < deadline_ ? solution_->RunAgain(input, how) : std::nullopt;
  }

 private:
  const std::shared_ptr<Solution> solution_;
  const GroupOf group_of_;
  const absl::Time deadline_;

  mutable std::mutex mutex_;
  mutable std::set<std::string> lost_groups_ ABSL_GUARDED_BY(mutex_);
};

v1::Attempt SkippedAttempt();

}  // namespace blizzard::service

#endif  // BLIZZARD_SERVICE_WORKER_EARLY_STOP_H_
