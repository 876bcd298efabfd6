#include "service/rpc/call_limits.h"

#include <absl/strings/str_cat.h>

#include <algorithm>
#include <set>
#include <string_view>
#include <utility>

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

absl::Status CallLimit::Await(const std::string& owner, int amount,
                              const std::function<bool()>& gives_up) {
  constexpr std::chrono::milliseconds kPoll(200);
  Waiter waiter = {owner, amount};
  std::unique_lock lock(mutex_);
  waiters_.push_back(&waiter);
  AdmitWaiters();
  while (!waiter.admitted) {
    lock.unlock();
    const bool is_over = gives_up();
    lock.lock();
    if (is_over) break;
    waiter.woken.wait_for(lock, kPoll, [&waiter] { return waiter.admitted; });
  }
  if (waiter.admitted) return absl::OkStatus();
  waiters_.remove(&waiter);
  const bool is_full = total_ + amount > most_;
  AdmitWaiters();
  return absl::ResourceExhaustedError(
      absl::StrCat(is_full ? "the server is at its" : "you are at your", " limit of ",
                   is_full ? most_ : most_for_one_, " ", kind_, "; try again later"));
}

void CallLimit::Leave(const std::string& owner, int amount) {
  const std::lock_guard lock(mutex_);
  by_owner_[owner] -= amount;
  if (by_owner_[owner] == 0) by_owner_.erase(owner);
  total_ -= amount;
  AdmitWaiters();
}

int CallLimit::HeldBy(const std::string& owner) const {
  const auto held = by_owner_.find(owner);
  return held == by_owner_.end() ? 0 : held->second;
}

void CallLimit::AdmitWaiters() {
  std::set<std::string_view> held_up;
  for (auto next = waiters_.begin(); next != waiters_.end() && total_ < most_;) {
    Waiter& waiter = **next;
    if (held_up.contains(waiter.owner) || total_ + waiter.amount > most_ ||
        HeldBy(waiter.owner) + waiter.amount > most_for_one_) {
      held_up.insert(waiter.owner);
      ++next;
      continue;
    }
    by_owner_[waiter.owner] += waiter.amount;
    total_ += waiter.amount;
    waiter.admitted = true;
    waiter.woken.notify_one();
    next = waiters_.erase(next);
  }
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
