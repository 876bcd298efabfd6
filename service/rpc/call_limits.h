#ifndef BLIZZARD_SERVICE_RPC_CALL_LIMITS_H_
#define BLIZZARD_SERVICE_RPC_CALL_LIMITS_H_

#include <absl/base/thread_annotations.h>
#include <absl/status/status.h>

#include <chrono>
#include <condition_variable>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <list>
#include <map>
#include <mutex>
#include <string>

// Each call has a thread, so each state that a call can be in has a limit. All are thread-safe.
namespace blizzard::service {

// Counts calls of one kind, or the memory that they hold, in all and for each owner.
class CallLimit {
 public:
  // `kind` is for messages: "waiting calls".
  CallLimit(const char* kind, int most, int most_for_one)
      : kind_(kind), most_(most), most_for_one_(most_for_one) {}

  // RESOURCE_EXHAUSTED, with nothing counted, if there is no room.
  absl::Status Enter(const std::string& owner) {
    return Await(owner, 1, [] { return true; });
  }

  // The same, but it waits for room until `gives_up`, which it asks a few times a second. Each
  // owner's waiting calls get in by the order in which they came.
  absl::Status Await(const std::string& owner, int amount, const std::function<bool()>& gives_up);

  void Leave(const std::string& owner, int amount = 1);

 private:
  struct Waiter {
    const std::string& owner;
    int amount;
    bool admitted = false;
    std::condition_variable woken;
  };

  // Both need the mutex.
  int HeldBy(const std::string& owner) const;
  void AdmitWaiters();

  const char* const kind_;
  const int most_;
  const int most_for_one_;

  std::mutex mutex_;
  int total_ ABSL_GUARDED_BY(mutex_) = 0;
  std::map<std::string, int> by_owner_ ABSL_GUARDED_BY(mutex_);
  std::list<Waiter*> waiters_ ABSL_GUARDED_BY(mutex_);
};

// The calls that wait for their callers to send or to read. Every call starts so, and turning new
// ones away would let silent ones lock them out. So past the limit, the owner with the most loses
// the one that has been idle longest.
class IdleCalls {
 public:
  using Ticket = uint64_t;
  using Clock = std::chrono::steady_clock;

  explicit IdleCalls(int most) : most_(most) {}

  // `cancel` may be called, on another thread, until Leave returns.
  Ticket Enter(const std::string& owner, std::function<void()> cancel,
               Clock::time_point deadline = Clock::time_point::max());
  void Leave(const std::string& owner, Ticket ticket);

  // Cancels those whose deadline is before `now`.
  void CancelOverdue(Clock::time_point now);

 private:
  struct Entry {
    std::function<void()> cancel;
    Clock::time_point deadline;
  };

  const int most_;

  std::mutex mutex_;
  int total_ ABSL_GUARDED_BY(mutex_) = 0;
  Ticket next_ticket_ ABSL_GUARDED_BY(mutex_) = 0;
  std::map<std::string, std::map<Ticket, Entry>> by_owner_ ABSL_GUARDED_BY(mutex_);
};

// Before a student's call is refused, so that a loop cannot keep the server busy with refusals.
inline constexpr std::chrono::seconds kPauseBeforeRefusal(1);

// Spaces out the calls of a student who makes many or large ones: a leaky bucket for each.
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

// What keeps one student's link from crowding out the others. A class hands in all at once, so its
// calls queue, and only a student who has too many under way is refused.
struct StudentCalls {
  // From a call's start to its end, whether it is sending, queued, working or waiting.
  CallLimit under_way{"calls by links", 4096, 12};

  RateLimit rate;

  // By owner. More would only queue for the database, ahead of the staff and the workers.
  CallLimit working{"calls", 16, 8};
};

}  // namespace blizzard::service

#endif  // BLIZZARD_SERVICE_RPC_CALL_LIMITS_H_
