#include "service/judge/cores.h"

#include <sched.h>

#include <algorithm>
#include <cstdint>
#include <fstream>
#include <thread>

namespace blizzard::service {
namespace {

// No limit is written as "max" in version 2, and as -1 in version 1.
std::optional<int> QuotaIn(const std::string& folder) {
  int64_t quota = 0;
  int64_t period = 0;
  if (!(std::ifstream(folder + "/cpu.max") >> quota >> period)) {
    std::ifstream(folder + "/cpu/cpu.cfs_quota_us") >> quota;
    std::ifstream(folder + "/cpu/cpu.cfs_period_us") >> period;
  }
  if (quota <= 0 || period <= 0) return std::nullopt;
  return static_cast<int>((quota + period - 1) / period);
}

std::string OwnControlGroup() {
  std::ifstream groups("/proc/self/cgroup");
  for (std::string line; std::getline(groups, line);) {
    if (line.starts_with("0::/")) return line.substr(3);
  }
  return "";
}

int VisibleCores() {
  cpu_set_t allowed;
  if (sched_getaffinity(0, sizeof(allowed), &allowed) == 0) return CPU_COUNT(&allowed);
  return std::max(1, static_cast<int>(std::thread::hardware_concurrency()));
}

}  // namespace

std::optional<int> CpuQuota(const std::string& top, std::string group) {
  std::optional<int> least = QuotaIn(top);
  for (; group.starts_with('/'); group.erase(group.rfind('/'))) {
    const std::optional<int> quota = QuotaIn(top + group);
    if (quota && (!least || *quota < *least)) least = quota;
  }
  return least;
}

std::optional<int> MemoryQuotaMib() {
  // No limit is written as "max" in version 2, and as a huge number in version 1.
  for (const char* path :
       {"/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes"}) {
    if (int64_t bytes = 0; std::ifstream(path) >> bytes && (bytes >> 20) <= INT32_MAX)
      return static_cast<int>(bytes >> 20);
  }
  return std::nullopt;
}

int Cores() {
  static const int kCores = [] {
    const int visible = VisibleCores();
    return std::min(visible, CpuQuota("/sys/fs/cgroup", OwnControlGroup()).value_or(visible));
  }();
  return kCores;
}

}  // namespace blizzard::service
