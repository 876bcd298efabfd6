#include "service/rpc/student_calls.h"

#include <algorithm>
#include <cstdint>

namespace blizzard::service {
namespace {

// A message costs this, and as much again for each kBytesOfMessage. So a student gets 20 small
// calls or 1.25 MiB a second, once the burst is used up.
constexpr std::chrono::milliseconds kCostOfMessage(25);
constexpr size_t kBytesOfMessage = 32 << 10;
constexpr std::chrono::seconds kBurst(10);

// So that a student whose script has run wild can hand in soon after stopping it.
constexpr std::chrono::seconds kLongestDelay(20);

}  // namespace

RateLimit::Clock::time_point RateLimit::Charge(const std::string& student, size_t bytes,
                                               Clock::time_point now) {
  const std::lock_guard lock(mutex_);
  if (empty_at_.size() > tidy_at_size_) {
    std::erase_if(empty_at_, [now](const auto& each) { return each.second < now; });
    tidy_at_size_ = 2 * empty_at_.size() + 100;
  }
  Clock::time_point& empty_at = empty_at_[student];
  const auto cost = kCostOfMessage * static_cast<int64_t>(1 + bytes / kBytesOfMessage);
  empty_at = std::min(std::max(empty_at, now) + cost, now + kBurst + kLongestDelay);
  return std::max(empty_at - kBurst, now);
}

}  // namespace blizzard::service
