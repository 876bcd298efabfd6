#ifndef BLIZZARD_SERVICE_STORE_SQL_CHANGE_SIGNAL_H_
#define BLIZZARD_SERVICE_STORE_SQL_CHANGE_SIGNAL_H_

#include <absl/base/thread_annotations.h>

#include <chrono>
#include <condition_variable>
#include <map>
#include <mutex>
#include <stop_token>
#include <string>
#include <utility>

namespace blizzard::store {

// Wakes the threads that wait for a change to one topic, and no others. Thread-safe.
class ChangeSignal {
 public:
  // Notifying a topic that ends in this wakes all the topics that start with it.
  static constexpr char kAllBelow = '\t';

  // Subscribe before looking at the store, and no change is missed.
  class Subscription {
   public:
    Subscription(ChangeSignal& signal, const std::string& topic) : signal_(signal) {
      const std::lock_guard lock(signal_.mutex_);
      entry_ = signal_.subscriptions_.emplace(topic, this);
    }

    ~Subscription() {
      const std::lock_guard lock(signal_.mutex_);
      signal_.subscriptions_.erase(entry_);
    }

    // Returns true once the topic may have changed since the last call, or false once `limit` is up
    // or `stop` is requested.
    bool Wait(std::chrono::nanoseconds limit, const std::stop_token& stop = {}) {
      std::unique_lock lock(signal_.mutex_);
      woken_.wait_for(lock, stop, limit, [this] { return changed_; });
      return std::exchange(changed_, false);
    }

   private:
    friend ChangeSignal;

    void Wake() {
      changed_ = true;
      woken_.notify_one();
    }

    ChangeSignal& signal_;
    std::multimap<std::string, Subscription*>::iterator entry_;
    std::condition_variable_any woken_;
    bool changed_ = false;  // Guarded by the signal's mutex.
  };

  void Notify(const std::string& topic) {
    const std::lock_guard lock(mutex_);
    const auto end =
        subscriptions_.upper_bound(topic.ends_with(kAllBelow) ? topic + '\xFF' : topic);
    for (auto each = subscriptions_.lower_bound(topic); each != end; ++each) each->second->Wake();
  }

  // For when changes may have gone unnoticed.
  void NotifyAll() {
    const std::lock_guard lock(mutex_);
    for (const auto& [topic, subscription] : subscriptions_) subscription->Wake();
  }

 private:
  std::mutex mutex_;
  std::multimap<std::string, Subscription*> subscriptions_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace blizzard::store

#endif  // BLIZZARD_SERVICE_STORE_SQL_CHANGE_SIGNAL_H_
