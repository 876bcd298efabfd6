#include "service/judge/thread_pool.h"

#include <algorithm>
#include <atomic>
#include <iterator>

namespace blizzard::service {
namespace {

// Long enough that locking costs little, and short enough not to delay a new call.
constexpr std::chrono::microseconds kTurn(200);
constexpr std::chrono::milliseconds kCancelCheck(5);

// While every core is judging, a thread with a call to read or answer would wait some milliseconds
// for a time slice. So a judging thread yields its core after each turn. In total it yields for no
// longer than it has worked, or other busy programs would starve it.
class Yielder {
 public:
  void Yield(std::chrono::nanoseconds worked) {
    credit_ = std::min<std::chrono::nanoseconds>(credit_ + worked, kMaxCredit);
    if (credit_.count() <= 0) return;
    const auto start = std::chrono::steady_clock::now();
    std::this_thread::yield();
    credit_ -= std::chrono::steady_clock::now() - start;
  }

 private:
  static constexpr std::chrono::milliseconds kMaxCredit{20};
  std::chrono::nanoseconds credit_{0};
};

}  // namespace

struct ThreadPool::Job {
  const int count;
  const std::function<void(int)>& work;
  std::atomic<int> next = 0;
  int threads_inside = 0;  // Guarded by the pool's mutex.
  std::condition_variable finished;

  bool exhausted() const { return next >= count; }
  bool done() const { return exhausted() && threads_inside == 0; }

  // Returns how long it took.
  std::chrono::nanoseconds TakeTurn() {
    const auto start = std::chrono::steady_clock::now();
    std::chrono::nanoseconds taken(0);
    for (int item = next++; item < count; item = next++) {
      work(item);
      taken = std::chrono::steady_clock::now() - start;
      if (taken >= kTurn) break;
    }
    return taken;
  }
};

ThreadPool::ThreadPool(int threads) : load_{.threads = threads} {
  for (int i = 0; i < threads; ++i) threads_.emplace_back([this] { Serve(); });
}

ThreadPool::~ThreadPool() {
  const std::lock_guard lock(mutex_);
  stopping_ = true;
  wake_.notify_all();
}

bool ThreadPool::ForEach(int count, const std::function<void(int)>& work,
                         const std::function<bool()>& cancelled) {
  if (cancelled()) return false;
  Job job = {count, work};
  std::unique_lock lock(mutex_);
  jobs_.push_back(&job);
  for (int i = 0; i < count && i < std::ssize(threads_); ++i) wake_.notify_one();

  bool completed = true;
  while (!job.finished.wait_for(lock, kCancelCheck, [&job] { return job.done(); })) {
    lock.unlock();
    if (completed && cancelled()) {
      completed = false;
      job.next = count;
    }
    lock.lock();
  }
  std::erase(jobs_, &job);
  return completed;
}

ThreadPool::Load ThreadPool::load() const {
  const std::lock_guard lock(mutex_);
  return load_;
}

void ThreadPool::Serve() {
  Yielder yielder;
  std::unique_lock lock(mutex_);
  while (true) {
    wake_.wait(lock, [this] { return stopping_ || !jobs_.empty(); });
    if (stopping_) return;
    Job& job = *jobs_.front();
    jobs_.pop_front();
    if (job.exhausted()) continue;
    jobs_.push_back(&job);
    ++job.threads_inside;
    ++load_.busy_threads;
    lock.unlock();
    const std::chrono::nanoseconds taken = job.TakeTurn();
    if (!job.exhausted()) yielder.Yield(taken);
    lock.lock();
    load_.busy_time += taken;
    --load_.busy_threads;
    --job.threads_inside;
    if (job.done()) job.finished.notify_one();
  }
}

}  // namespace blizzard::service
