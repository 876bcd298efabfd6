#include "service/runner/process.h"

#include <absl/strings/ascii.h>
#include <poll.h>
#include <sys/socket.h>
#include <sys/wait.h>

#include <array>
#include <atomic>
#include <cerrno>
#include <chrono>
#include <csignal>
#include <optional>
#include <string>
#include <system_error>
#include <utility>
#include <vector>

#include "service/base/status_macros.h"
#include "service/runner/interrupt.h"
#include "service/runner/spawn.h"

namespace blizzard::service {
namespace {

// How long past its own deadline to wait for a supervisor's reply, or for one that its program has
// stopped with a signal.
constexpr double kGraceSeconds = 20;
constexpr int kMaxStarvedRuns = 3;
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
  bool ended = false;  // Only then is the rest set.
  supervisor::Reply reply;
  ProcessResult result;
};

// Also stops the supervisor, unless its reply says that it can be used again.
Exchange AskForRun(const Supervisor& supervisor, const supervisor::Request& request,
                   const Descriptor& input_file, InterruptDelay& delay) {
  ReplyReader reader(supervisor, delay, request.limits);
  char ready_byte = 0;
  Exchange run;
  run.began = SendRequest(supervisor, request, input_file) && reader.Receive(&ready_byte, 1);
  run.ended = run.began && reader.Receive(&run.reply, sizeof(run.reply)) &&
              reader.Receive(run.result.output, run.reply.output_bytes) &&
              reader.Receive(run.result.errors, run.reply.error_bytes);
  if (!run.ended || !run.reply.reusable) StopAndReap(supervisor);
  if (reader.interrupted()) delay.ReleaseAndAwaitExit();
  return run;
}

// Over all launchers. Each holds two descriptors and two processes.
constexpr int kMaxIdleSandboxes = 64;
std::atomic<int> idle_sandboxes = 0;

}  // namespace

bool ProcessResult::succeeded() const {
  return figures.exceeded == supervisor::Exceeded::kNothing && figures.wait_status == 0;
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

absl::StatusOr<std::optional<ProcessResult>> Launcher::RunOnce(const supervisor::Limits& limits,
                                                               std::string_view input) const {
  InterruptDelay delay;
  const absl::StatusOr<Descriptor> input_file = InputFile(input);
  if (!input_file.ok()) return CannotRun(std::string(input_file.status().message()));
  const supervisor::Request request = {limits, launch_.sandbox_file_bytes, launch_.as_nobody};

  std::unique_ptr<Supervisor> supervisor = TakeIdle();
  Exchange run;
  if (supervisor != nullptr) run = AskForRun(*supervisor, request, *input_file, delay);
  // An idle sandbox ends with the thread that started it, so one that does not answer is no fault.
  if (!run.began) {
    absl::StatusOr<Supervisor> started = StartSupervisor(launch_);
    if (!started.ok()) return CannotRun(std::string(started.status().message()));
    supervisor = std::make_unique<Supervisor>(*std::move(started));
    run = AskForRun(*supervisor, request, *input_file, delay);
  }
  if (!run.began) return CannotRun(StartupError(*supervisor));
  if (!run.ended) return std::nullopt;
  if (run.reply.reusable) KeepIdle(std::move(supervisor));
  if (run.reply.setup_error != 0)
    return CannotRun(std::generic_category().message(run.reply.setup_error));
  run.result.figures = run.reply.figures;
  run.result.read_input = WasRead(*input_file);
  return std::move(run.result);
}

absl::StatusOr<ProcessResult> Launcher::Run(const supervisor::Limits& limits,
                                            std::string_view input) const {
  // Retry once if the supervisor is lost or the program is killed from outside, because the machine
  // can cause that by chance, as when it is out of memory. A second time, it is the program's
  // doing.
  for (int killed = 0, starved = 0; killed < 2;) {
    ASSIGN_OR_RETURN(std::optional<ProcessResult> result, RunOnce(limits, input));
    if (!result) {
      ++killed;
    } else if (result->figures.exceeded == supervisor::Exceeded::kStarved) {
      if (++starved < kMaxStarvedRuns) continue;
      return CannotRun(
          "the machine is too busy to give it a core; try later, or with fewer --jobs");
    } else if (result->figures.exceeded != supervisor::Exceeded::kNothing ||
               result->figures.wait_status != SIGKILL || ++killed == 2) {
      return *std::move(result);
    }
  }
  return ProcessResult{.figures = {.wait_status = SIGKILL},
                       .errors = "the process that watched this run was killed or stopped"};
}

}  // namespace blizzard::service
