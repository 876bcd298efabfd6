#include "service/runner/process.h"

#include <absl/strings/ascii.h>
#include <poll.h>
#include <sys/socket.h>
#include <sys/wait.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <cerrno>
#include <chrono>
#include <csignal>
#include <shared_mutex>
#include <system_error>
#include <utility>

#include "proto/support/status_macros.h"
#include "service/base/sleep.h"
#include "service/runner/interrupt.h"
#include "service/runner/solution.h"
#include "service/runner/spawn.h"

namespace blizzard::service {
namespace {

// How long past its own deadline to wait for a supervisor's reply, or for one that its program has
// stopped with a signal.
constexpr double kGraceSeconds = 20;
constexpr int kMaxSpoiltRuns = 3;
constexpr std::chrono::seconds kLongestPauseToStart(1);
constexpr int kHangUpMilliseconds = 5000;

absl::Status CannotRun(const std::string& why) {
  return absl::UnavailableError("cannot run a program: " + why);
}

// Reads a supervisor's reply, and gives up at a deadline or an interrupt.
class ReplyReader {
 public:
  ReplyReader(const Supervisor& supervisor, const InterruptDelay& delay,
              const supervisor::Limits& limits)
      : id_(supervisor.id),
        events_{{{.fd = supervisor.control.get(), .events = POLLIN},
                 {.fd = delay.descriptor(), .events = POLLIN}}},
        deadline_(Now() + limits.starved_seconds() + kGraceSeconds),
        deadline_if_stopped_(Now() + limits.wall_seconds + kGraceSeconds) {}

  bool interrupted() const { return events_[1].revents != 0; }

  bool Receive(void* bytes, size_t size) {
    for (size_t done = 0; done < size;) {
      const int ready = poll(events_.data(), events_.size(), 1000);
      if (interrupted() || (ready == 0 && Now() > (IsStopped() ? deadline_if_stopped_ : deadline_)))
        return false;
      if (ready <= 0) continue;
      const ssize_t count = read(events_[0].fd, static_cast<char*>(bytes) + done, size - done);
      if (count <= 0) return false;
      done += count;
    }
    return true;
  }

  bool Receive(std::string& text, size_t size) {
    text.resize(size);
    return Receive(text.data(), size);
  }

 private:
  static double Now() {
    return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch())
        .count();
  }

  bool IsStopped() const {
    siginfo_t state = {};
    waitid(P_PID, id_, &state, WSTOPPED | WNOHANG | WNOWAIT);
    return state.si_pid != 0;
  }

  const pid_t id_;
  std::array<pollfd, 2> events_;
  const double deadline_;
  const double deadline_if_stopped_;
};

// A supervisor is first asked to kill any program and exit, and is killed itself only if it does
// not.
void StopAndReap(const Supervisor& supervisor) {
  shutdown(supervisor.control.get(), SHUT_WR);
  kill(supervisor.id, SIGCONT);
  pollfd gone = {.fd = supervisor.control.get(), .events = POLLRDHUP};
  if (TEMP_FAILURE_RETRY(poll(&gone, 1, kHangUpMilliseconds)) == 0) kill(supervisor.id, SIGKILL);
  TEMP_FAILURE_RETRY(waitpid(supervisor.id, nullptr, 0));
}

std::string StartupError(const Supervisor& supervisor) {
  std::string text(1024, '\0');
  text.resize(std::max<ssize_t>(pread(supervisor.log.get(), text.data(), text.size(), 0), 0));
  absl::StripAsciiWhitespace(&text);
  return text.empty() ? "it ended before the program began" : text;
}

struct Exchange {
  bool began = false;
  bool out_of_memory = false;  // It has met the cap of its cgroup.
  bool ended = false;          // Only then is the rest set.
  supervisor::Reply reply;
  std::string errors;
};

// Also stops the supervisor, unless its reply says that it can be used again.
Exchange AskForRun(const Supervisor& supervisor, const supervisor::Request& request,
                   const RunFiles& files, InterruptDelay& delay, const std::stop_token& stop) {
  const std::stop_callback hang_up(stop, [&] { shutdown(supervisor.control.get(), SHUT_WR); });
  ReplyReader reader(supervisor, delay, request.limits);
  char ready_byte = 0;
  // The cap leaves room for the supervisor and the outputs, so that it sees the limit first.
  constexpr int64_t kSupervisorBytes = 16 << 20;
  const int64_t cap = 1024 * request.limits.memory_kib + request.limits.output_bytes +
                      RunFiles::HeldOutputBytes() + kSupervisorBytes;
  Exchange run;
  run.began = (supervisor.cgroup == nullptr || supervisor.cgroup->LimitMemory(cap)) &&
              files.SendWith(request, supervisor) && reader.Receive(&ready_byte, 1);
  run.ended = run.began && reader.Receive(&run.reply, sizeof(run.reply)) &&
              reader.Receive(run.errors, run.reply.error_bytes);
  run.out_of_memory = supervisor.cgroup != nullptr && supervisor.cgroup->RanOutOfMemory();
  if (run.out_of_memory) run.reply.reusable = false;
  if (!run.ended || !run.reply.reusable) StopAndReap(supervisor);
  if (reader.interrupted()) delay.ReleaseAndAwaitExit();
  return run;
}

ProcessResult OutOfMemory(supervisor::Figures figures, const supervisor::Limits& limits) {
  figures.exceeded = supervisor::Exceeded::kMemory;
  figures.peak_memory_kib = std::max(figures.peak_memory_kib, limits.memory_kib);
  figures.wait_status = SIGKILL;
  figures.signalled = false;
  return {figures};
}

// Whether the machine could not execute the program just then. ETXTBSY is usual for a program that
// has just been written: a process that another thread is starting holds a copy of the descriptor.
bool StartWasRefused(const supervisor::Figures& figures) {
  constexpr std::array kErrors = {ETXTBSY, EAGAIN, ENOMEM, EMFILE, ENFILE, EIO};
  return figures.exceeded == supervisor::Exceeded::kNothing &&
         std::ranges::count(kErrors, figures.exec_error) > 0;
}

// A program that waited for a core half the time shared its caches too, and so used more CPU time.
bool TimedOutUnderLoad(const supervisor::Figures& figures) {
  return figures.exceeded == supervisor::Exceeded::kCpuTime &&
         figures.waited_seconds > figures.wall_seconds / 2;
}

// A place among this process's runs, or with `alone` the only one. Whoever waits to be alone goes
// before those who come later.
class MachineShare {
 public:
  explicit MachineShare(bool alone) {
    static std::mutex entrance;
    static std::shared_mutex machine;
    const std::lock_guard entering(entrance);
    if (alone) {
      alone_ = std::unique_lock(machine);
    } else {
      with_others_ = std::shared_lock(machine);
    }
  }

 private:
  std::shared_lock<std::shared_mutex> with_others_;
  std::unique_lock<std::shared_mutex> alone_;
};

// Over all launchers. Each holds two descriptors and two processes.
constexpr int kMaxIdleSandboxes = 64;
std::atomic<int> idle_sandboxes = 0;

}  // namespace

bool ProcessResult::succeeded() const {
  return figures.exceeded == supervisor::Exceeded::kNothing && figures.wait_status == 0;
}

bool ProcessResult::seems_signalled() const {
  return figures.signalled ||
         (figures.exceeded == supervisor::Exceeded::kNothing && WIFEXITED(figures.wait_status) &&
          supervisor::IsOutsideSignal(WEXITSTATUS(figures.wait_status) - 128));
}

std::vector<std::string> CallersEnvironment() {
  std::vector<std::string> environment;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    if (!std::string_view(*entry).starts_with("BLIZZARD_")) environment.emplace_back(*entry);
  }
  return environment;
}

Launcher::Launcher(Launch launch) : launch_(std::move(launch)) {}

Launcher::~Launcher() {
  while (const std::unique_ptr<Supervisor> idle = TakeIdle()) StopAndReap(*idle);
}

std::unique_ptr<Supervisor> Launcher::TakeIdle() const {
  const std::lock_guard lock(mutex_);
  if (idle_.empty()) return nullptr;
  std::unique_ptr<Supervisor> supervisor = std::move(idle_.back());
  idle_.pop_back();
  --idle_sandboxes;
  return supervisor;
}

void Launcher::KeepIdle(std::unique_ptr<Supervisor> supervisor) const {
  if (idle_sandboxes >= kMaxIdleSandboxes) return StopAndReap(*supervisor);
  ++idle_sandboxes;
  const std::lock_guard lock(mutex_);
  idle_.push_back(std::move(supervisor));
}

absl::StatusOr<ProcessResult> Launcher::RunOnce(const supervisor::Limits& limits,
                                                const Bytes& input, bool forbids_signals) const {
  for (std::chrono::milliseconds pause(5);; pause *= 2) {
    ASSIGN_OR_RETURN(ProcessResult result, TryToRun(limits, input, forbids_signals));
    if (!StartWasRefused(result.figures)) return result;
    if (pause > kLongestPauseToStart) {
      return Disturbed("cannot start a program: " +
                       std::generic_category().message(result.figures.exec_error));
    }
    SleepUnlessStopped(pause, launch_.stop);
  }
}

absl::StatusOr<ProcessResult> Launcher::TryToRun(const supervisor::Limits& limits,
                                                 const Bytes& input, bool forbids_signals) const {
  InterruptDelay delay;
  absl::StatusOr<RunFiles> files = RunFiles::For(input);
  if (!files.ok()) return CannotRun(std::string(files.status().message()));
  const supervisor::Request request = {limits, launch_.sandbox_file_bytes, launch_.as_nobody,
                                       launch_.is_build, forbids_signals};

  std::unique_ptr<Supervisor> supervisor = TakeIdle();
  Exchange run;
  if (supervisor != nullptr) run = AskForRun(*supervisor, request, *files, delay, launch_.stop);
  // An idle sandbox ends with the thread that started it, so one that does not answer is no fault.
  if (!run.began) {
    absl::StatusOr<Supervisor> started = StartSupervisor(launch_);
    if (!started.ok()) return CannotRun(std::string(started.status().message()));
    supervisor = std::make_unique<Supervisor>(*std::move(started));
    run = AskForRun(*supervisor, request, *files, delay, launch_.stop);
  }
  if (!run.began && !launch_.stop.stop_requested()) return CannotRun(StartupError(*supervisor));
  Bytes output = files->TakeOutput();
  if (run.ended && run.reply.reusable) KeepIdle(std::move(supervisor));
  if (launch_.stop.stop_requested()) return absl::CancelledError("the run was cancelled");
  if (run.out_of_memory) return OutOfMemory(run.reply.figures, limits);
  if (!run.ended) {
    return ProcessResult{.figures = {.wait_status = SIGKILL, .signalled = true},
                         .errors = "the process that watched this run was killed or stopped"};
  }
  if (run.reply.setup_error != 0)
    return CannotRun(std::generic_category().message(run.reply.setup_error));
  return ProcessResult{run.reply.figures, std::move(output), std::move(run.errors),
                       /*read_input=*/input.size() == 0 || files->InputWasRead()};
}

absl::StatusOr<bool> Launcher::IsOwnDoing(const ProcessResult& result,
                                          const supervisor::Limits& limits,
                                          const Bytes& input) const {
  if (result.figures.exceeded == supervisor::Exceeded::kStarved) return false;
  if (result.seems_signalled()) {
    ASSIGN_OR_RETURN(const ProcessResult probe, RunOnce(limits, input, /*forbids_signals=*/true));
    return !probe.figures.signalled;
  }
  // Load does not double the time that a program needs.
  supervisor::Limits doubled = limits;
  doubled.cpu_seconds *= 2;
  doubled.wall_seconds *= 2;
  ASSIGN_OR_RETURN(const ProcessResult probe, RunOnce(doubled, input));
  return probe.figures.exceeded == supervisor::Exceeded::kCpuTime;
}

absl::StatusOr<ProcessResult> Launcher::Run(const supervisor::Limits& limits,
                                            const Bytes& input) const {
  for (int spoilt = 0, own = 0;;) {
    // The other runs may be what has spoilt it. Builds take too long to wait for.
    std::optional<MachineShare> share;
    if (!launch_.is_build) share.emplace(/*alone=*/spoilt > 0);
    ASSIGN_OR_RETURN(ProcessResult result, RunOnce(limits, input));
    const supervisor::Figures& figures = result.figures;
    const bool signalled = result.seems_signalled();
    const bool in_doubt = !launch_.is_build && (signalled || TimedOutUnderLoad(figures));
    if (!in_doubt && figures.exceeded != supervisor::Exceeded::kStarved) return result;
    ASSIGN_OR_RETURN(const bool is_own, IsOwnDoing(result, limits, input));
    // One signal from outside looks like the program's own, so that must be seen twice.
    if (is_own && ++own == (signalled ? 2 : 1)) return result;
    if (is_own || ++spoilt < kMaxSpoiltRuns) continue;
    return Disturbed(signalled
                         ? "cannot run a program: something else keeps killing or stopping it, "
                           "as a machine that is short of memory does"
                         : "cannot run a program: the machine is too busy to time it; try "
                           "later, or with fewer --jobs");
  }
}

}  // namespace blizzard::service
