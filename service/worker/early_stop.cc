#include "service/worker/early_stop.h"

#include <absl/time/clock.h>

#include <utility>

#include "proto/support/status_macros.h"
#include "service/grading/groups.h"

namespace blizzard::service {

EarlyStop::EarlyStop(std::shared_ptr<Solution> solution, const v1::Marking& marking,
                     absl::Time deadline)
    : EarlyStop(
          std::move(solution),
          [marking](const v1::Case& test) { return StopGroupOf(test, marking); }, deadline) {}

absl::StatusOr<v1::Attempt> EarlyStop::Attempt(const v1::Case& test,
                                               const std::string& input) const {
  const std::string group = group_of_(test);
  std::unique_lock lock(mutex_);
  if (lost_groups_.contains(group) || absl::Now() >= deadline_) return SkippedAttempt();
  lock.unlock();
  ASSIGN_OR_RETURN(v1::Attempt attempt, solution_->Attempt(test, input));
  lock.lock();
  if (attempt.end() == v1::Attempt::END_TIME_LIMIT && !group.empty()) lost_groups_.insert(group);
  return attempt;
}

v1::Attempt SkippedAttempt() {
  v1::Attempt attempt;
  attempt.set_end(v1::Attempt::END_SKIPPED);
  return attempt;
}

}  // namespace blizzard::service
