#ifndef BLIZZARD_SERVICE_WORKER_RUN_SLOTS_H_
#define BLIZZARD_SERVICE_WORKER_RUN_SLOTS_H_

#include <absl/base/thread_annotations.h>

#include <condition_variable>
#include <functional>
#include <list>
#include <mutex>
#include <thread>
#include <utility>
#include <vector>

namespace blizzard::service {

// A fixed number of threads for building and running programs, where one step may take seconds.
//
// Each Client has one slot kept for it, even between its steps, and borrows those that are kept for
// nobody. So a quick program waits for one run of a slow one, and not for one after each of its
// own. If there are more clients than slots, they take turns.
class RunSlots {
 public:
  class Client {
   public:
    explicit Client(RunSlots& slots);
    Client(const Client&) = delete;
    Client& operator=(const Client&) = delete;
    ~Client();

    // As ThreadPool::ForEach. `cancelled` may itself call this, and those items then go first.
    bool ForEach(int count, const std::function<void(int)>& work,
                 const std::function<bool()>& cancelled);

   private:
    friend RunSlots;

    struct Items {
      int count;
      const std::function<void(int)>& work;
      int next = 0;
      int running = 0;
    };

    RunSlots& slots_;
    std::condition_variable item_ended_;

    // These two are under the slots' mutex.
    std::vector<Items*> calls_;  // The newest is last.
    int running_ = 0;
  };

  explicit RunSlots(int count);

  // No Client may be left.
  ~RunSlots();

 private:
  void Serve();

  // The client whose turn it is, and the call that it has an item of. Null if no item may start.
  std::pair<Client*, Client::Items*> Next();

  const int count_;
  std::mutex mutex_;
  std::condition_variable changed_;
  std::list<Client*> clients_ ABSL_GUARDED_BY(mutex_);  // The one served last is last.
  bool stopping_ ABSL_GUARDED_BY(mutex_) = false;

  // They last as long as this does, since a sandbox ends with the thread that started it.
  std::vector<std::jthread> threads_;
};

}  // namespace blizzard::service

#endif  // BLIZZARD_SERVICE_WORKER_RUN_SLOTS_H_
