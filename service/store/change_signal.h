#ifndef BLIZZARD_SERVICE_STORE_CHANGE_SIGNAL_H_
#define BLIZZARD_SERVICE_STORE_CHANGE_SIGNAL_H_

#include <absl/base/thread_annotations.h>

#include <chrono>
#include <condition_variable>
#include <cstdint>
#include <mutex>
#include <stop_token>

namespace blizzard::store {

// Tells waiting threads that this process has changed the store. Take count()
// before looking at the store and wait with it afterwards, and no change is missed.
class ChangeSignal {
 public:
  uint64_t count() const {
    const std::lock_guard lock(mutex_);
    return count_;
  }

  void Notify() {
    const std::lock_guard lock(mutex_);
    ++count_;
    changed_.notify_all();
  }

  // Returns once count() is past `seen`, `limit` is up or `stop` is requested.
  void Wait(uint64_t seen, std::chrono::nanoseconds limit, const std::stop_token& stop = {}) const {
    std::unique_lock lock(mutex_);
    changed_.wait_for(lock, stop, limit, [&] { return count_ != seen; });
  }

 private:
  mutable std::mutex mutex_;
  mutable std::condition_variable_any changed_;
  uint64_t count_ ABSL_GUARDED_BY(mutex_) = 0;
};

}  // namespace blizzard::store

#endif  // BLIZZARD_SERVICE_STORE_CHANGE_SIGNAL_H_
