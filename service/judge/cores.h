#ifndef BLIZZARD_SERVICE_JUDGE_CORES_H_
#define BLIZZARD_SERVICE_JUDGE_CORES_H_

#include <optional>
#include <string>

namespace blizzard::service {

// How many cores this process may keep busy: a container may see many and be allowed few.
int Cores();

// How much memory the container allows, if this is in one that has a limit.
std::optional<int> MemoryQuotaMib();

// The least CPU quota, in cores and rounded up, of the control group `group` and of those above
// it. `top` is where they are mounted. Both versions of cgroups are read.
std::optional<int> CpuQuota(const std::string& top, std::string group);

}  // namespace blizzard::service

#endif  // BLIZZARD_SERVICE_JUDGE_CORES_H_
