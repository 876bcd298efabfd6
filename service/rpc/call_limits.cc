#include "service/rpc/call_limits.h"

#include <absl/strings/str_cat.h>

#include <algorithm>
#include <utility>

namespace blizzard::service {

absl::Status CallLimit::Enter(const std::string& owner, std::chrono::milliseconds patience) {
  const auto refuse = [this](const char* who, int limit) {
    return absl::ResourceExhaustedError(
        absl::StrCat(who, " limit of ", limit, " ", kind_, "; try again later"));
  };
  std::unique_lock lock(mutex_);
  int& own = by_owner_[owner];
  left_.wait_for(lock, patience, [&] { return total_ < most_ && own < most_for_one_; });
  if (total_ >= most_) return refuse("the server is at its", most_);
  if (own >= most_for_one_) return refuse("you are at your", most_for_one_);
  ++own;
  ++total_;
  return absl::OkStatus();
}

void CallLimit::Leave(const std::string& owner) {
  const std::lock_guard lock(mutex_);
  --by_owner_[owner];
  --total_;
  left_.notify_all();
}

IdleCalls::Ticket IdleCalls::Enter(const std::string& owner, std::function<void()> cancel) {
  const std::lock_guard lock(mutex_);
  by_owner_[owner].emplace(next_ticket_, std::move(cancel));
  if (++total_ > most_) {
    auto& calls = std::ranges::max_element(by_owner_, {}, [](const auto& each) {
                    return each.second.size();
                  })->second;
    calls.begin()->second();
    calls.erase(calls.begin());
    --total_;
  }
  return next_ticket_++;
}

void IdleCalls::Leave(const std::string& owner, Ticket ticket) {
  const std::lock_guard lock(mutex_);
  total_ -= static_cast<int>(by_owner_[owner].erase(ticket));
}

}  // namespace blizzard::service
