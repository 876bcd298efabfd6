#include "service/runner/supervisor/process_tree.h"

#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <set>
#include <string_view>

#include "service/runner/supervisor/folders.h"
#include "service/runner/supervisor/protocol.h"

namespace blizzard::supervisor {
namespace {

// The integers in `text`, up to the first word that is not one.
std::vector<int64_t> Numbers(const std::string& text, size_t from = 0) {
  std::vector<int64_t> numbers;
  const char* next = text.c_str() + std::min(from, text.size());
  for (char* end = nullptr;; next = end) {
    const int64_t number = std::strtoll(next, &end, 10);
    if (end == next) return numbers;
    numbers.push_back(number);
  }
}

std::optional<std::vector<pid_t>> ChildrenOf(const std::string& thread_folder) {
  const std::optional<std::string> text = ReadProcFile(thread_folder + "/children");
  if (!text) return std::nullopt;
  const std::vector<int64_t> numbers = Numbers(*text);
  return std::vector<pid_t>(numbers.begin(), numbers.end());
}

std::optional<std::vector<pid_t>> OwnChildren() {
  return ChildrenOf("/proc/self/task/" + std::to_string(getpid()));
}

// Includes the time of the children that it has reaped.
double CpuSeconds(const std::string& process_folder) {
  // The name in brackets may hold anything. A letter follows it, and then field 4.
  const std::string stat = ReadProcFile(process_folder + "/stat").value_or("");
  const std::vector<int64_t> fields = Numbers(stat, stat.rfind(')') + 3);
  if (fields.size() < 14) return 0;
  return static_cast<double>(fields[10] + fields[11] + fields[12] + fields[13]) /
         static_cast<double>(sysconf(_SC_CLK_TCK));
}

std::optional<int64_t> MappedKib(const std::string& process_folder, std::string_view label) {
  const std::string text = ReadProcFile(process_folder + "/smaps_rollup").value_or("");
  const size_t found = text.find(label);
  if (found == std::string::npos) return std::nullopt;
  return std::strtoll(text.c_str() + found + label.size(), nullptr, 10);
}

double Seconds(const timeval& time) {
  return static_cast<double>(time.tv_sec * 1'000'000 + time.tv_usec) / 1e6;
}

}  // namespace

// Parents are read before children, so one that is reaped meanwhile is never counted twice.
std::optional<ProcessTree> ProcessTree::Sample(const Reaper& reaper) {
  ProcessTree tree;
  tree.cpu_seconds_ = reaper.cpu_seconds();
  std::optional<std::vector<pid_t>> found = OwnChildren();
  if (!found) return std::nullopt;
  for (size_t i = 0; i < found->size() && tree.processes() <= kMaxProcesses; ++i) {
    const auto here = found->begin() + static_cast<ptrdiff_t>(i);
    if (std::find(found->begin(), here, *here) == here) tree.Add(*here, *found);
  }
  return tree;
}

void ProcessTree::Add(pid_t process, std::vector<pid_t>& children) {
  const std::string folder = "/proc/" + std::to_string(process);
  cpu_seconds_ += CpuSeconds(folder);
  Member member = {folder, 0};
  for (const std::string& thread : PathsIn(folder + "/task")) {
    if (const auto own = ChildrenOf(thread)) {
      children.insert(children.end(), own->begin(), own->end());
    }
    const std::vector<int64_t> times = Numbers(ReadProcFile(thread + "/schedstat").value_or(""));
    if (times.size() > 1) threads_[thread] = {times[0], times[1]};
    // The first thread shows no memory once it has ended, though others run on.
    if (member.resident_kib > 0) continue;
    const std::vector<int64_t> pages = Numbers(ReadProcFile(thread + "/statm").value_or(""));
    if (pages.size() > 1) member = {thread, pages[1] * (getpagesize() / 1024)};
  }
  members_.push_back(member);
}

ProcessTree::ThreadTimes ProcessTree::TimesOf(const std::string& thread) const {
  const auto found = threads_.find(thread);
  return found == threads_.end() ? ThreadTimes() : found->second;
}

double ProcessTree::WaitedSince(const ProcessTree& earlier) const {
  int64_t longest = 0;
  for (const auto& [thread, times] : threads_) {
    longest = std::max(longest, times.waited - earlier.TimesOf(thread).waited);
  }
  return static_cast<double>(longest) / 1e9;
}

bool ProcessTree::StalledSince(const ProcessTree& earlier) const {
  return std::ranges::any_of(threads_, [&earlier](const auto& thread) {
    if (thread.second.ran != earlier.TimesOf(thread.first).ran) return false;
    const std::string stat = ReadProcFile(thread.first + "/stat").value_or("");
    return stat.compare(stat.rfind(')') + 1, 2, " R") == 0;
  });
}

int64_t ProcessTree::resident_kib() const {
  int64_t total = 0;
  for (const Member& member : members_) total += member.resident_kib;
  return total;
}

int64_t ProcessTree::proportional_kib() const {
  int64_t total = 0;
  for (const Member& member : members_)
    total += MappedKib(member.folder, "\nPss:").value_or(member.resident_kib);
  return total;
}

int64_t ProcessTree::proportional_shared_kib() const {
  int64_t total = 0;
  for (const Member& member : members_)
    total += MappedKib(member.folder, "\nPss_Shmem:").value_or(0);
  return total;
}

std::optional<int64_t> ProcessTree::CountSharedMappings() const {
  constexpr std::string_view kName = " /dev/zero (deleted)\n";  // Its inode stands before that.
  std::set<std::string> inodes;
  for (const Member& member : members_) {
    if (member.resident_kib == 0) continue;
    const std::optional<std::string> maps = ReadProcFile(member.folder + "/maps");
    if (!maps && errno == EACCES) return std::nullopt;
    for (size_t at = 0; maps && (at = maps->find(kName, at)) != std::string::npos; ++at) {
      const size_t end = maps->find_last_not_of(' ', at);
      const size_t start = maps->rfind(' ', end);
      inodes.insert(maps->substr(start, end + 1 - start));
    }
  }
  return std::ssize(inodes);
}

pid_t Reaper::Reap(pid_t child, int options, int* status) {
  rusage usage = {};
  const pid_t reaped = wait4(child, status, options | __WALL, &usage);
  // A tracer is told of processes whose own parents will count them again.
  if (reaped <= 0 || (traced_ && reaped != leader_)) return reaped;
  cpu_seconds_ += Seconds(usage.ru_utime) + Seconds(usage.ru_stime);
  largest_process_kib_ = std::max<int64_t>(largest_process_kib_, usage.ru_maxrss);
  return reaped;
}

// Only our own children and their groups are killed, because a child's id cannot be reused by an
// unrelated process until we reap it. Their children then become ours, and the loop repeats.
int Reaper::EndProcessTree(bool sandboxed) {
  const auto kill_with_group = [](pid_t child) {
    kill(-child, SIGKILL);
    kill(child, SIGKILL);
  };
  // To the first process of a PID namespace, -1 means just the others in it.
  if (sandboxed && getpid() == 1) kill(-1, SIGKILL);
  kill_with_group(leader_);
  // A traced leader ends only once its threads have been reaped.
  int status = 0;
  for (pid_t reaped = 0; reaped >= 0 && (reaped != leader_ || WIFSTOPPED(status));)
    reaped = Reap(traced_ ? -1 : leader_, 0, &status);
  while (true) {
    const pid_t reaped = Reap(-1, WNOHANG);
    if (reaped < 0) return status;
    for (const pid_t child : OwnChildren().value_or(std::vector<pid_t>())) kill_with_group(child);
    if (reaped == 0) usleep(200);
  }
}

}  // namespace blizzard::supervisor
