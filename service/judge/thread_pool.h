#ifndef BLIZZARD_SERVICE_JUDGE_THREAD_POOL_H_
#define BLIZZARD_SERVICE_JUDGE_THREAD_POOL_H_

#include <absl/base/thread_annotations.h>

#include <chrono>
#include <condition_variable>
#include <deque>
#include <functional>
#include <mutex>
#include <thread>
#include <vector>

namespace blizzard::service {

// A fixed set of threads that callers share fairly.
//
// A caller's job is one entry however many items it has, so the pool holds no
// backlog of its own. Threads go round the jobs in short turns: a small job waits
// for one turn of each other job, never for a whole one.
//
// It uses std::mutex because ThreadSanitizer misreads the system's absl::Mutex.
class ThreadPool {
 public:
  explicit ThreadPool(int threads);

  // No ForEach may still be running.
  ~ThreadPool();

  // Calls `work` once for each of 0 to `count` - 1 on the pool's threads, and
  // returns true. Meanwhile this thread asks `cancelled` every few milliseconds;
  // on a yes, it drops the items not yet started and returns false. Either way no
  // call of `work` outlasts this one. `work` must not throw. Thread-safe.
  bool ForEach(int count, const std::function<void(int)>& work,
               const std::function<bool()>& cancelled);

  struct Load {
    int threads = 0;
    int busy_threads = 0;
    std::chrono::duration<double> busy_time{};  // Of all threads, since the start.
  };
  Load load() const;

 private:
  struct Job;

  void Serve();

  mutable std::mutex mutex_;
  Load load_ ABSL_GUARDED_BY(mutex_);
  std::condition_variable wake_;
  // The jobs with items still to start. The front one gets the next turn.
  std::deque<Job*> jobs_ ABSL_GUARDED_BY(mutex_);
  bool stopping_ ABSL_GUARDED_BY(mutex_) = false;
  std::vector<std::jthread> threads_;
};

}  // namespace blizzard::service

#endif  // BLIZZARD_SERVICE_JUDGE_THREAD_POOL_H_
