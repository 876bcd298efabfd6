#ifndef BLIZZARD_SERVICE_BASE_SLEEP_H_
#define BLIZZARD_SERVICE_BASE_SLEEP_H_

#include <chrono>
#include <condition_variable>
#include <mutex>
#include <stop_token>

namespace blizzard {

inline void SleepUnlessStopped(std::chrono::milliseconds time, const std::stop_token& stop) {
  std::mutex mutex;  // Guards nothing: waiting on a stop token needs one.
  std::unique_lock lock(mutex);
  std::condition_variable_any().wait_for(lock, stop, time, [] { return false; });
}

}  // namespace blizzard

#endif  // BLIZZARD_SERVICE_BASE_SLEEP_H_
