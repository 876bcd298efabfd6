#ifndef BLIZZARD_CLIENT_RUN_SUPERVISOR_PROCESS_TREE_H_
#define BLIZZARD_CLIENT_RUN_SUPERVISOR_PROCESS_TREE_H_

#include <sys/types.h>

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

// Every process below this one. As a subreaper this one adopts orphans, so none can leave.
namespace blizzard::supervisor {

class ProcessTree {
 public:
  // As they stand now. Gives nothing if /proc cannot be read.
  static std::optional<ProcessTree> Look();

  int processes() const { return static_cast<int>(members_.size()); }

  // Of those that have ended too.
  double cpu_seconds() const { return cpu_seconds_; }

  int64_t resident_kib() const;

  // Counts a shared page once in all. This is slow.
  int64_t proportional_kib() const;

 private:
  struct Member {
    std::string folder;  // In /proc, that of one of its threads.
    int64_t resident_kib;
  };

  void Add(pid_t process, std::vector<pid_t>& children);

  std::vector<Member> members_;
  double cpu_seconds_ = 0;
};

struct Spent {
  double cpu_seconds;
  int64_t largest_process_kib;
};

// What the processes that have been reaped used.
Spent SpentByReaped();

// Kills and reaps them all, and returns the wait status of `leader`, an unreaped child.
int EndProcessTree(pid_t leader, bool sandboxed);

}  // namespace blizzard::supervisor

#endif  // BLIZZARD_CLIENT_RUN_SUPERVISOR_PROCESS_TREE_H_
