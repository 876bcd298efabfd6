#ifndef BLIZZARD_SERVICE_RUNNER_CGROUP_H_
#define BLIZZARD_SERVICE_RUNNER_CGROUP_H_

#include <absl/status/statusor.h>

#include <cstdint>
#include <memory>
#include <string>
#include <utility>

namespace blizzard::service {

// A control group (version 2) for one sandbox. The supervisor decides verdicts, so that they are
// the same on every machine. This adds a cap that the kernel enforces at once, on all kinds of
// memory.
class Cgroup {
 public:
  // Whether this process has a cgroup with the memory controller to itself, as systemd's
  // Delegate=yes gives. The first call moves it into a child of that, and so must come while it has
  // no child processes.
  static bool IsDelegated();

  // Null unless IsDelegated.
  static absl::StatusOr<std::unique_ptr<Cgroup>> Create();

  Cgroup(const Cgroup&) = delete;
  Cgroup& operator=(const Cgroup&) = delete;

  // Its processes must have ended.
  ~Cgroup();

  const std::string& path() const { return path_; }

  // False if that has failed.
  bool LimitMemory(int64_t bytes) const;

  // Whether a process has met that limit. A lack of memory in the machine does not count.
  bool RanOutOfMemory() const;

 private:
  explicit Cgroup(std::string path) : path_(std::move(path)) {}

  const std::string path_;
};

}  // namespace blizzard::service

#endif  // BLIZZARD_SERVICE_RUNNER_CGROUP_H_
