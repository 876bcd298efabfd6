#ifndef BLIZZARD_SERVICE_RUNNER_SUPERVISOR_PROCESS_TREE_H_
#define BLIZZARD_SERVICE_RUNNER_SUPERVISOR_PROCESS_TREE_H_

#include <sys/types.h>

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

// All descendants of this process. It is a subreaper, so orphans become its children and none can
// escape.
namespace blizzard::supervisor {

// Reaps the processes of one run, and adds up what they and their own reaped children used.
class Reaper {
 public:
  // `leader` is the run's first process.
  Reaper(pid_t leader, bool traced) : leader_(leader), traced_(traced) {}

  // As waitpid.
  pid_t Reap(pid_t child, int options, int* status = nullptr);

  // Kills and reaps them all, and returns the wait status of the leader, which is not reaped yet.
  int EndProcessTree(bool sandboxed);

  double cpu_seconds() const { return cpu_seconds_; }
  int64_t largest_process_kib() const { return largest_process_kib_; }

 private:
  const pid_t leader_;
  const bool traced_;
  double cpu_seconds_ = 0;
  int64_t largest_process_kib_ = 0;
};

class ProcessTree {
 public:
  // Reads their current state. Returns nothing if /proc cannot be read.
  static std::optional<ProcessTree> Sample(const Reaper& reaper);

  int processes() const { return static_cast<int>(members_.size()); }
  int threads() const { return static_cast<int>(threads_.size()); }

  // Includes the processes that have already ended.
  double cpu_seconds() const { return cpu_seconds_; }

  // The longest that any one thread has waited for a core since `earlier` was sampled.
  double WaitedSince(const ProcessTree& earlier) const;

  // Whether some thread is ready to run, but has not been given a core since then. Slow to read.
  bool StalledSince(const ProcessTree& earlier) const;

  int64_t resident_kib() const;

  // The proportional set size, which counts a shared page only once. Slow to read.
  int64_t proportional_kib() const;

  // The part of that which is in shared anonymous mappings or in files of a tmpfs.
  int64_t proportional_shared_kib() const;

  // Counts the shared anonymous mappings that any process has a part of. Nothing if one hides them.
  std::optional<int64_t> CountSharedMappings() const;

 private:
  struct Member {
    std::string folder;  // The /proc folder of one of its threads.
    int64_t resident_kib;
  };

  struct ThreadTimes {
    int64_t ran = 0;  // In nanoseconds, as is the next.
    int64_t waited = 0;
  };

  ThreadTimes TimesOf(const std::string& thread) const;
  void Add(pid_t process, std::vector<pid_t>& children);

  std::vector<Member> members_;
  std::map<std::string, ThreadTimes> threads_;  // By folder.
  double cpu_seconds_ = 0;
};

}  // namespace blizzard::supervisor

#endif  // BLIZZARD_SERVICE_RUNNER_SUPERVISOR_PROCESS_TREE_H_
