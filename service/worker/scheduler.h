#ifndef BLIZZARD_SERVICE_WORKER_SCHEDULER_H_
#define BLIZZARD_SERVICE_WORKER_SCHEDULER_H_

#include <absl/status/status.h>

#include <memory>
#include <shared_mutex>

#include "proto/chunk.h"
#include "service/runner/solution.h"
#include "service/worker/run_slots.h"

namespace blizzard::service {

// Runs the built `solution` on `test`, and attaches the attempt. A case that has one, or is
// invalid, is not run. Thread-safe, and does not throw.
absl::Status AddAttempt(const Solution& solution, v1::Case& test);

// Builds and runs solutions in a fixed number of RunSlots. A build that finds no room is made again
// once no other solution is on the disk.
class Scheduler {
 public:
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
  ChunkSource Start(std::shared_ptr<Solution> solution, ChunkSource cases, int skip = 0);

  // The same for a caller who comes back with more cases, and keeps its slot meanwhile.
  std::shared_ptr<RunSlots::Client> KeepSlot() {
    return std::make_shared<RunSlots::Client>(slots_);
  }
  ChunkSource Start(std::shared_ptr<RunSlots::Client> slot, std::shared_ptr<Solution> solution,
                    ChunkSource cases, int skip = 0);

 private:
  class Job;

  // Stands for the disk that builds share. A solution holds it from its build until it is released.
  std::shared_mutex disk_;

  RunSlots slots_;
};

}  // namespace blizzard::service

#endif  // BLIZZARD_SERVICE_WORKER_SCHEDULER_H_
