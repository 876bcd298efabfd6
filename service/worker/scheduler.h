#ifndef BLIZZARD_SERVICE_WORKER_SCHEDULER_H_
#define BLIZZARD_SERVICE_WORKER_SCHEDULER_H_

#include <absl/base/thread_annotations.h>
#include <absl/status/status.h>

#include <condition_variable>
#include <functional>
#include <memory>
#include <mutex>

#include "proto/chunk.h"
#include "service/problem/problem.h"
#include "service/runner/solution.h"
#include "service/worker/run_slots.h"

namespace blizzard::service {

// Runs the built `solution` on `test`, and attaches the attempt. A case that has one, or is
// invalid, is not run. Thread-safe, and does not throw.
absl::Status AddAttempt(const Solution& solution, v1::Case& test, const TestKit& kit = {});

// Builds and runs solutions in a fixed number of RunSlots. A build that finds no room is made again
// once no other solution is on the disk.
class Scheduler {
 public:
  // One solution's place: a slot, and its share of the disk. Keep it until the solution is gone.
  class Seat {
   public:
    // Waits while a solution is being built alone, or waits to be.
    explicit Seat(Scheduler& scheduler);
    ~Seat();

    // Runs `build` once every other seat is gone, or is waiting for the same.
    void Alone(const std::function<void()>& build);

    RunSlots::Client slot;

   private:
    Scheduler& scheduler_;
  };

  explicit Scheduler(int jobs) : slots_(jobs) {}

  // Starts to build `solution` and run it on `cases`, in the background. The returned source gives
  // the same cases in order, with their attempts, and never one whose run failed with an error.
  //
  // The first `skip` cases pass through without being run. Finished cases are handed over every
  // quarter second, and the next chunk starts once they have all been read, which bounds the
  // memory.
  //
  // The source must not outlive this object. Destroying it waits for the runs in progress and drops
  // the rest. `solution` is released after its last run, so that its files need not stay on disk.
  ChunkSource Start(std::shared_ptr<Solution> solution, ChunkSource cases, int skip = 0,
                    TestKit kit = {});

  // The same for a caller who comes back with more cases, and keeps the solution meanwhile.
  static ChunkSource Start(std::shared_ptr<Seat> seat, std::shared_ptr<Solution> solution,
                           ChunkSource cases, int skip = 0, TestKit kit = {});

 private:
  class Job;

  std::mutex mutex_;
  std::condition_variable disk_changed_;
  int on_disk_ ABSL_GUARDED_BY(mutex_) = 0;      // Seats, other than those that wait to be alone.
  int lone_builds_ ABSL_GUARDED_BY(mutex_) = 0;  // Waiting or under way.

  RunSlots slots_;
};

}  // namespace blizzard::service

#endif  // BLIZZARD_SERVICE_WORKER_SCHEDULER_H_
