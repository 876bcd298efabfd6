#ifndef BLIZZARD_SERVICE_WORKER_WORKER_H_
#define BLIZZARD_SERVICE_WORKER_WORKER_H_

#include <absl/base/thread_annotations.h>
#include <absl/status/status.h>

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <functional>
#include <latch>
#include <list>
#include <memory>
#include <mutex>
#include <optional>
#include <stop_token>
#include <string>
#include <thread>
#include <vector>

#include "blizzard/v1/worker_service.pb.h"
#include "service/runner/interrupt.h"
#include "service/worker/scheduler.h"
#include "service/worker/server_calls.h"
#include "service/worker/test_cache.h"
#include "service/worker/toolchains.h"

namespace blizzard::service {

struct WorkerSetUp {
  std::vector<std::string> languages;
  bool reserved_only = false;  // Take only the submissions that are handed in with its name.
  std::string assignment_id;   // Take only this assignment's, if it is set.

  // After a fault, offer only the languages that still pass their trial, until the others do again.
  bool rechecks = false;

  // Fail a submission at once if its language's tools are missing or broken, or if the machine
  // keeps disturbing its runs. This is for when there is no other worker to try it.
  bool gives_up = false;

  // Let a slow program give way to those that wait.
  bool takes_turns = false;
  std::chrono::seconds longest_turn{10};

  // Store builds on the server, for regrades.
  bool keeps_builds = true;

  // The bound of its TestCache.
  int64_t cache_bytes = 0;

  // Is told when a job ends, and when a claim or a trial fails, for which `job` is null. An error
  // other than ABORTED is a fault of this machine or of the server. Called on any thread; may be
  // unset.
  std::function<void(const v1::Job* job, const absl::Status&)> on_end;
};

// Claims submissions from WorkerService, runs them and reports the attempts, until it is destroyed.
// It holds as many at a time as its toolchains have jobs, and they share that many runs.
//
// When it is destroyed, or the process is interrupted, it hands back the submissions that it holds.
class Worker {
 public:
  // `toolchains` must outlive it.
  Worker(ServerCalls server, Toolchains& toolchains, WorkerSetUp set_up);
  ~Worker();

  // The machine's name and a random number.
  const std::string& name() const { return name_; }

  // Returns once it has asked for work. The server then knows of it, and has queued again what had
  // failed because no worker had its languages.
  void AwaitFirstClaim() const { first_claim_.wait(); }

  // Whether it has failed a submission under `gives_up` for its tools.
  bool lacked_a_toolchain() const { return lacked_a_toolchain_; }

 private:
  // One submission that is held. Its two threads end once `done` is requested, and its runs once
  // `lost` is.
  struct Task {
    v1::Job job;
    std::stop_source done;
    std::stop_source lost;
    std::chrono::steady_clock::time_point turn_began;
    std::jthread renewing;
    std::jthread running;
  };

  void ClaimJobs(const std::stop_token& stop);
  std::vector<std::string> WorkingLanguages() const;
  void Begin(v1::Job job, const std::stop_token& stop);

  // Waits until at most `most` tasks are left. False if `stop` comes first.
  bool AwaitTasks(size_t most, const std::stop_token& stop);

  void KeepLease(Task& task) const;
  void RunTask(Task& task);
  absl::Status RunJob(Task& task);

  absl::Status RunHunt(Task& task, Scheduler::Seat& seat, Solution& solution) const;
  absl::StatusOr<TestKit> KitFor(Task& task);

  // Runs the inputs that are wanted now. OUT_OF_RANGE if there are none.
  absl::Status RunRound(Task& task, const std::shared_ptr<Scheduler::Seat>& seat,
                        const std::shared_ptr<Solution>& solution, const TestKit& kit);
  void HandBackAll();

  const ServerCalls server_;
  Toolchains& toolchains_;
  const WorkerSetUp set_up_;
  const std::string name_;
  TestCache cache_;
  Scheduler scheduler_;
  std::atomic<bool> lacked_a_toolchain_ = false;
  std::latch first_claim_{1};
  std::atomic<bool> had_fault_ = false;  // Since the last claim.
  std::atomic<bool> last_was_disturbed_ = false;

  std::mutex mutex_;
  std::condition_variable_any task_ended_;
  std::list<Task> tasks_ ABSL_GUARDED_BY(mutex_);

  std::jthread claiming_;
  std::optional<OnInterrupt> on_interrupt_;
};

}  // namespace blizzard::service

#endif  // BLIZZARD_SERVICE_WORKER_WORKER_H_
