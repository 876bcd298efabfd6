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

IdleCalls::Ticket IdleCalls::Enter(const std::string& owner, std::function<void()> cancel,
                                   Clock::time_point deadline) {
  const std::lock_guard lock(mutex_);
  by_owner_[owner].emplace(next_ticket_, Entry{std::move(cancel), deadline});
  if (++total_ > most_) {
    auto& calls = std::ranges::max_element(by_owner_, {}, [](const auto& each) {
                    return each.second.size();
                  })->second;
    calls.begin()->second.cancel();
    calls.erase(calls.begin());
    --total_;
  }
  return next_ticket_++;
}

void IdleCalls::Leave(const std::string& owner, Ticket ticket) {
  const std::lock_guard lock(mutex_);
  auto& calls = by_owner_[owner];
  total_ -= static_cast<int>(calls.erase(ticket));
  if (calls.empty()) by_owner_.erase(owner);
}

void IdleCalls::CancelOverdue(Clock::time_point now) {
  const std::lock_guard lock(mutex_);
  for (auto& [owner, calls] : by_owner_) {
    total_ -= static_cast<int>(std::erase_if(calls, [now](const auto& call) {
      const bool overdue = call.second.deadline < now;
      if (overdue) call.second.cancel();
      return overdue;
    }));
  }
}

}  // namespace blizzard::service
