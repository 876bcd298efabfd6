#include "service/runner/supervisor/watch.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/ptrace.h>
#include <sys/signalfd.h>
#include <sys/stat.h>
#include <sys/types.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <chrono>
#include <csignal>
#include <string_view>
#include <utility>

#include "service/runner/supervisor/process_tree.h"
#include "service/runner/supervisor/restrictions.h"

namespace blizzard::supervisor {
namespace {

struct Child {
  pid_t id;  // Also that of its session and its group.
  std::chrono::steady_clock::time_point began;
  int output;  // The reading ends of two pipes.
  int errors;
  int exec_error;
};

// Starts `command`, whose first word is a path. Gives nothing, and sets errno, if the
// machine has no room for a process.
std::optional<Child> StartChild(char** command, const Request& request) {
  std::array<int, 2> output;
  std::array<int, 2> errors;
  std::array<int, 2> failure;
  for (int* const ends : {output.data(), errors.data(), failure.data()}) {
    if (pipe2(ends, O_CLOEXEC) != 0) return std::nullopt;
  }
  // A compiler that is told to include /dev/stdout would wait on it for ever.
  for (const int end : {output[1], errors[1]}) {
    if (request.traced) fchmod(end, S_IWUSR);
  }
  const auto began = std::chrono::steady_clock::now();
  Child child = {.id = fork(), .began = began, .output = output[0], .errors = errors[0]};
  if (child.id < 0) return std::nullopt;
  if (child.id == 0) {
    setsid();
    // This comes first, because it resets the two settings after it.
    const bool may_start = !request.as_nobody || BecomeNobody();
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    prctl(PR_SET_DUMPABLE, 1);  // Otherwise it could not write its own files in /proc.
    if (request.as_nobody) prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0);
    PreferForOomKiller();
    dup2(output[1], STDOUT_FILENO);
    dup2(errors[1], STDERR_FILENO);
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, nullptr);
    RestrictSelf(request);
    if (may_start) execv(command[0], command);
    const int error = errno;
    _exit(write(failure[1], &error, sizeof(error)) > 0 ? 127 : 126);
  }
  for (const int end : {output[1], errors[1], failure[1]}) close(end);
  if (read(failure[0], &child.exec_error, sizeof(child.exec_error)) <= 0) child.exec_error = 0;
  close(failure[0]);
  return child;
}

using Clock = std::chrono::steady_clock;

constexpr std::chrono::milliseconds kSampleInterval(10);
constexpr std::chrono::milliseconds kPipeFillTime(2);

// Drains a pipe, so that the program never blocks on it.
class Drain {
 public:
  explicit Drain(int pipe) : pipe_(pipe) { fcntl(pipe_, F_SETFL, O_NONBLOCK); }
  virtual ~Drain() = default;

  pollfd waiting() const { return {.fd = pipe_, .events = POLLIN}; }

  // Bounded, in case the pipe was handed to a process outside the tree. Returns the bytes read.
  int64_t Read(int most_blocks) {
    static std::array<char, 64 << 10> block;
    int64_t total = 0;
    for (int i = 0; i < most_blocks && pipe_ >= 0; ++i) {
      const ssize_t count = read(pipe_, block.data(), block.size());
      if (count == 0) pipe_ = -1;
      if (count <= 0) break;
      Keep({block.data(), static_cast<size_t>(count)});
      total += count;
    }
    return total;
  }

 private:
  virtual void Keep(std::string_view block) = 0;

  int pipe_;
};

// Keeps the start of the text, and the end, where a crash is reported.
class ErrorDrain final : public Drain {
 public:
  using Drain::Drain;

  std::string Take() { return std::move(text_); }

 private:
  void Keep(std::string_view block) override {
    text_ += block;
    if (text_.size() > kKeptErrorBytes)
      text_.erase(kKeptErrorBytes / 2, text_.size() - kKeptErrorBytes);
  }

  std::string text_;
};

// Copies up to `limit` bytes to a file.
class OutputDrain final : public Drain {
 public:
  OutputDrain(int pipe, int file, int64_t limit) : Drain(pipe), file_(file), limit_(limit) {}

  int64_t total() const { return total_; }
  int error() const { return error_; }

  // Programs write a few KiB at a time, and waking for each costs more than the copy. So once there
  // is much output the pipe gets larger, and may fill for a moment between reads. Returns whether
  // to let it.
  bool ReadSome() {
    constexpr int kMuch = 32 << 10;
    constexpr int kLargePipeBytes = 1 << 20;
    const int64_t count = Read(kLargePipeBytes >> 16);
    if (total_ >= kMuch && total_ - count < kMuch)
      is_large_ = fcntl(waiting().fd, F_SETPIPE_SZ, kLargePipeBytes) > 0;
    return is_large_ && count < kLargePipeBytes / 2;
  }

 private:
  void Keep(std::string_view block) override {
    const int64_t room = std::max<int64_t>(limit_ - total_, 0);
    total_ += std::ssize(block);
    for (block = block.substr(0, room); !block.empty() && error_ == 0;) {
      const ssize_t count = write(file_, block.data(), block.size());
      count < 0 ? static_cast<void>(error_ = errno) : block.remove_prefix(count);
    }
  }

  const int file_;
  const int64_t limit_;
  int64_t total_ = 0;
  int error_ = 0;
  bool is_large_ = false;
};

class Watcher {
 public:
  Watcher(const Request& request, const Child& child, int output_file, int child_signals,
          SandboxMeter* meter)
      : request_(request),
        meter_(meter),
        child_(child),
        child_signals_(child_signals),
        output_(child.output, output_file, request.limits.output_bytes),
        errors_(child.errors) {}

  std::optional<Watched> Run() {
    const bool followed = Follow();
    if (figures_.exceeded == Exceeded::kWallTime && LeaderIsStopped()) figures_.signalled = true;
    figures_.wait_status = reaper_.EndProcessTree(request_.sandbox_file_bytes > 0);
    if (!followed) return std::nullopt;
    output_.Read(/*most_blocks=*/1024);
    errors_.Read(/*most_blocks=*/1024);
    Record(reaper_.cpu_seconds(), reaper_.largest_process_kib());
    figures_.exec_error = child_.exec_error;
    if (figures_.exceeded == Exceeded::kNothing && WIFSIGNALED(figures_.wait_status))
      NoteSignal(WTERMSIG(figures_.wait_status));
    return Watched{{.figures = figures_, .setup_error = output_.error()}, errors_.Take()};
  }

 private:
  bool Follow() {
    bool is_filling = false;
    for (auto next_sample = began_ + kSampleInterval; figures_.exceeded == Exceeded::kNothing;) {
      std::array<pollfd, 5> events = {
          {is_filling ? pollfd{.fd = -1} : output_.waiting(),
           errors_.waiting(),
           {.fd = child_signals_, .events = POLLIN},
           {.fd = kControlDescriptor, .events = POLLIN},
           {.fd = meter_ != nullptr ? meter_->descriptor() : -1, .events = POLLIN}}};
      const auto wait =
          std::min(is_filling ? kPipeFillTime : kSampleInterval,
                   std::chrono::ceil<std::chrono::milliseconds>(next_sample - Clock::now()));
      const int ready = poll(events.data(), events.size(), std::max<int>(wait.count(), 0));
      if ((ready < 0 && errno != EINTR) || events[3].revents != 0) return false;
      figures_.wall_seconds = std::chrono::duration<double>(Clock::now() - began_).count();
      is_filling = events[0].revents != 0 && output_.ReadSome();
      if (events[1].revents != 0) errors_.Read(/*most_blocks=*/1);
      if (events[4].revents != 0) Record(0, meter_->Answer(reaper_));
      const bool due = Clock::now() >= next_sample;
      if ((due || events[2].revents != 0) && LeaderEnded()) break;
      if (due) {
        if (!TakeSample(Clock::now() - next_sample)) return false;
        next_sample = Clock::now() + kSampleInterval;
      }
      CheckLimits();
    }
    return true;
  }

  // Reaps orphans, and lets traced processes go on. The leader is left unreaped, so that its id
  // cannot be reused before its group is killed.
  bool LeaderEnded() {
    signalfd_siginfo signal;
    [[maybe_unused]] const ssize_t taken = read(child_signals_, &signal, sizeof(signal));
    for (int orphans = 0; orphans < kMaxProcesses; ++orphans) {
      siginfo_t ended = {};
      waitid(P_ALL, 0, &ended, WEXITED | WNOHANG | WNOWAIT | __WALL);
      if (ended.si_pid != 0 && ended.si_code == CLD_TRAPPED) {
        Resume(ended.si_pid, ended.si_status & 0x7F);
        continue;
      }
      if (ended.si_pid == 0 || ended.si_pid == child_.id) return ended.si_pid != 0;
      if (request_.traced && ended.si_code != CLD_EXITED) NoteSignal(ended.si_status);
      reaper_.Reap(ended.si_pid, 0);
    }
    return false;
  }

  // A traced process stops at each signal. Tracing itself causes SIGTRAP and SIGSTOP.
  void Resume(pid_t process, int signal) {
    constexpr intptr_t kFollowAll =
        PTRACE_O_TRACECLONE | PTRACE_O_TRACEEXEC | PTRACE_O_TRACEFORK | PTRACE_O_TRACEVFORK;
    if (signal == SIGTRAP || signal == SIGSTOP) signal = 0;
    if (request_.traced) {
      NoteSignal(signal);
      ptrace(PTRACE_SETOPTIONS, process, nullptr, kFollowAll);
    }
    ptrace(PTRACE_CONT, process, nullptr, intptr_t{signal});
  }

  void NoteSignal(int signal) {
    if (IsOutsideSignal(signal)) figures_.signalled = true;
    if (signal == SIGXFSZ) figures_.file_too_large = true;
  }

  bool LeaderIsStopped() const {
    siginfo_t state = {};
    waitid(P_PID, child_.id, &state, WSTOPPED | WNOHANG | WNOWAIT);
    return state.si_pid != 0 && state.si_code == CLD_STOPPED;
  }

  bool TakeSample(std::chrono::duration<double> lateness) {
    std::optional<ProcessTree> tree = ProcessTree::Sample(reaper_);
    if (!tree) return false;
    // A sample that is long overdue means that the whole run was held up, as in a paused machine.
    figures_.waited_seconds += std::max(tree->WaitedSince(last_tree_),
                                        lateness > 10 * kSampleInterval ? lateness.count() : 0);
    int64_t memory = tree->resident_kib();
    if (tree->processes() > 1) {
      // Between vfork and exec a child shows all of its parent's memory, so a total counts only if
      // two samples in a row show it.
      if (memory > figures_.peak_memory_kib) memory = tree->proportional_kib();
      memory = std::min(memory, std::exchange(last_sum_kib_, memory));
    }
    if (meter_ != nullptr) {
      // The same goes for pages that are unmapped between the two readings, and so seen in both.
      const int64_t total = memory + meter_->UnmappedKib(*tree);
      memory = std::max(memory, std::min(total, std::exchange(last_total_kib_, total)));
    }
    if (tree->processes() > kMaxProcesses) figures_.exceeded = Exceeded::kProcesses;
    Record(tree->cpu_seconds(), memory);
    CheckWallTime(*tree);
    last_tree_ = *std::move(tree);
    return true;
  }

  void Record(double cpu_seconds, int64_t memory_kib) {
    figures_.cpu_seconds = std::max(figures_.cpu_seconds, cpu_seconds);
    figures_.peak_memory_kib = std::max(figures_.peak_memory_kib, memory_kib);
    CheckLimits();
  }

  // Records the first limit that is exceeded.
  void CheckLimits() {
    const Limits& limits = request_.limits;
    for (const auto& [over, limit] :
         {std::pair(output_.total() > limits.output_bytes, Exceeded::kOutput),
          std::pair(figures_.peak_memory_kib > limits.memory_kib, Exceeded::kMemory),
          std::pair(figures_.cpu_seconds > limits.cpu_seconds, Exceeded::kCpuTime)}) {
      if (over && figures_.exceeded == Exceeded::kNothing) figures_.exceeded = limit;
    }
  }

  // Only right after a sample, which brings the time spent waiting up to date.
  void CheckWallTime(const ProcessTree& tree) {
    if (figures_.exceeded != Exceeded::kNothing) return;
    // The kernel counts a wait only once it is over, so one that may be under way must end first.
    if (figures_.wall_seconds - figures_.waited_seconds > request_.limits.wall_seconds &&
        !tree.StalledSince(last_tree_)) {
      figures_.exceeded = Exceeded::kWallTime;
    } else if (figures_.wall_seconds > request_.limits.starved_seconds()) {
      figures_.exceeded = Exceeded::kStarved;
    }
  }

  const Request request_;
  SandboxMeter* const meter_;
  const Child child_;
  const int child_signals_;
  const Clock::time_point began_ = child_.began;
  OutputDrain output_;
  ErrorDrain errors_;
  Figures figures_;
  Reaper reaper_{child_.id, request_.traced};
  ProcessTree last_tree_;
  int64_t last_sum_kib_ = 0;
  int64_t last_total_kib_ = 0;
};

}  // namespace

std::optional<Watched> Watch(char** command, const Request& request, int output_file,
                             SandboxMeter* meter) {
  if (meter != nullptr) meter->BeginRun();
  sigset_t signals;
  sigemptyset(&signals);
  sigaddset(&signals, SIGCHLD);
  const int child_signals = signalfd(-1, &signals, SFD_CLOEXEC | SFD_NONBLOCK);
  const std::optional<Child> child =
      child_signals < 0 ? std::nullopt : StartChild(command, request);
  if (!child) return Watched{{.setup_error = errno}};
  std::optional<Watched> watched =
      Watcher(request, *child, output_file, child_signals, meter).Run();
  for (const int descriptor : {child->output, child->errors, child_signals}) close(descriptor);
  return watched;
}

}  // namespace blizzard::supervisor
