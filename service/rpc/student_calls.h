#ifndef BLIZZARD_SERVICE_RPC_STUDENT_CALLS_H_
#define BLIZZARD_SERVICE_RPC_STUDENT_CALLS_H_

#include <absl/base/thread_annotations.h>

#include <chrono>
#include <cstddef>
#include <map>
#include <mutex>
#include <string>

#include "service/rpc/call_limits.h"

// What keeps one student's link from crowding out the others. A class hands in all at once, so its
// calls queue, and only a student who has too many under way is refused.
namespace blizzard::service {

// Before a student's call is refused, so that a loop cannot keep the server busy with refusals.
inline constexpr std::chrono::seconds kPauseBeforeRefusal(1);

// Spaces out the calls of a student who makes many or large ones: a leaky bucket for each.
// Thread-safe.
class RateLimit {
 public:
  using Clock = std::chrono::steady_clock;

  // Counts a request or a reply, and returns when the student's call may go on.
  Clock::time_point Charge(const std::string& student, size_t bytes, Clock::time_point now);

 private:
  std::mutex mutex_;
  std::map<std::string, Clock::time_point> empty_at_ ABSL_GUARDED_BY(mutex_);
  size_t tidy_at_size_ ABSL_GUARDED_BY(mutex_) = 0;
};

struct StudentCalls {
  // From a call's start to its end, whether it is sending, queued, working or waiting.
  CallLimit under_way{"calls by links", 4096, 12};

  RateLimit rate;

  // By owner. More would only queue for the database, ahead of the staff and the workers.
  CallLimit working{"calls", 16, 8};
};

}  // namespace blizzard::service

#endif  // BLIZZARD_SERVICE_RPC_STUDENT_CALLS_H_
