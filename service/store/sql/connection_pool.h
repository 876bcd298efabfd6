#ifndef BLIZZARD_SERVICE_STORE_SQL_CONNECTION_POOL_H_
#define BLIZZARD_SERVICE_STORE_SQL_CONNECTION_POOL_H_

#include <absl/base/thread_annotations.h>

#include <condition_variable>
#include <cstdint>
#include <memory>
#include <mutex>
#include <utility>
#include <vector>

namespace blizzard::store {

// A fixed set of database handles. Threads get them in the order of asking, so that a long series
// of transactions, as in a large upload, cannot starve another thread. The handle released last is
// reused first. Thread-safe.
template <typename Handle>
class ConnectionPool {
 public:
  std::unique_ptr<Handle> Acquire() {
    std::unique_lock lock(mutex_);
    const uint64_t ticket = tickets_++;
    changed_.wait(lock, [&] { return served_ == ticket && !idle_.empty(); });
    ++served_;
    std::unique_ptr<Handle> handle = std::move(idle_.back());
    idle_.pop_back();
    changed_.notify_all();
    return handle;
  }

  void Release(std::unique_ptr<Handle> handle) {
    const std::lock_guard lock(mutex_);
    idle_.push_back(std::move(handle));
    changed_.notify_all();
  }

 private:
  std::mutex mutex_;
  std::condition_variable changed_;
  std::vector<std::unique_ptr<Handle>> idle_ ABSL_GUARDED_BY(mutex_);
  uint64_t tickets_ ABSL_GUARDED_BY(mutex_) = 0;
  uint64_t served_ ABSL_GUARDED_BY(mutex_) = 0;
};

}  // namespace blizzard::store

#endif  // BLIZZARD_SERVICE_STORE_SQL_CONNECTION_POOL_H_
