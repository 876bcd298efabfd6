#ifndef BLIZZARD_SERVICE_RUNNER_SUPERVISOR_SANDBOX_METER_H_
#define BLIZZARD_SERVICE_RUNNER_SUPERVISOR_SANDBOX_METER_H_

#include <cstdint>
#include <functional>
#include <set>

#include "service/runner/supervisor/process_tree.h"

namespace blizzard::supervisor {

// Accounts for what a sandboxed program can use without its processes showing it:
//
// * Memory in its files, in its sockets, and in shared anonymous mappings, whose pages stay after
//   they are unmapped. Only the kernel knows how much of such a mapping is in use, so each counts
//   in full.
// * The CPU time of its children, which the kernel forgets if SIGCHLD is ignored. A request to
//   ignore it succeeds, but has no effect.
//
// It learns of those mappings and requests by seccomp notifications. syscall_filter.cc forbids
// memory files and System V segments.
class SandboxMeter {
 public:
  // Starts to follow this process's future children. There can be only one.
  SandboxMeter();

  // Readable when a call waits for Answer. Negative if the kernel gives no notifications; those
  // calls then fail.
  int descriptor() const { return listener_; }

  // Lets a waiting call go on. Returns the size of the mapping that it makes, if any.
  int64_t Answer(const Reaper& reaper);

  // What the run holds beyond the memory that `tree` has mapped.
  int64_t UnmappedKib(const ProcessTree& tree) const;

  void BeginRun() { mapping_kib_.clear(); }

 private:
  void ForgetClosedMappings(const Reaper& reaper);
  int64_t MappingsKib(const ProcessTree& tree) const;

  int listener_;
  std::multiset<int64_t, std::greater<>> mapping_kib_;  // Of the largest that the run has made.
};

}  // namespace blizzard::supervisor

#endif  // BLIZZARD_SERVICE_RUNNER_SUPERVISOR_SANDBOX_METER_H_
