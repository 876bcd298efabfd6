#include "service/runner/process.h"

#include <absl/strings/ascii.h>
#include <absl/strings/str_cat.h>
#include <poll.h>
#include <sys/socket.h>
#include <sys/wait.h>

#include <array>
#include <cerrno>
#include <chrono>
#include <csignal>
#include <optional>
#include <string>
#include <system_error>
#include <vector>

#include "service/base/status_macros.h"
#include "service/runner/interrupt.h"
#include "service/runner/spawn.h"

namespace blizzard::service {
namespace {

// How long past its own deadline to wait for a supervisor's reply, or for one that its program has
// stopped with a signal.
constexpr double kGraceSeconds = 20;
constexpr int kMostStarvedRuns = 3;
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

// A supervisor that has not replied is first asked to kill its program, and is killed itself only
// if it does not.
void StopAndReap(const Supervisor& supervisor, bool replied) {
  if (!replied) {
    shutdown(supervisor.control.get(), SHUT_WR);
    kill(supervisor.id, SIGCONT);
    pollfd gone = {.fd = supervisor.control.get(), .events = POLLRDHUP};
    if (TEMP_FAILURE_RETRY(poll(&gone, 1, kHangUpMilliseconds)) == 0) kill(supervisor.id, SIGKILL);
  }
  TEMP_FAILURE_RETRY(waitpid(supervisor.id, nullptr, 0));
}

std::string StartupError(const Supervisor& supervisor) {
  std::string text(1024, '\0');
  text.resize(std::max<ssize_t>(pread(supervisor.log.get(), text.data(), text.size(), 0), 0));
  absl::StripAsciiWhitespace(&text);
  return text.empty() ? "it ended before the program began" : text;
}

// Returns nothing if the supervisor died or stopped answering during the run.
absl::StatusOr<std::optional<ProcessResult>> RunOnce(const Launch& launch,
                                                     const supervisor::Limits& limits,
                                                     std::string_view input) {
  InterruptDelay delay;
  const absl::StatusOr<Supervisor> started = StartSupervisor(launch, limits, input);
  if (!started.ok()) return CannotRun(std::string(started.status().message()));

  ReplyReader reader(*started, delay, limits);
  char ready_byte = 0;
  supervisor::Reply reply;
  ProcessResult result;
  const bool ready = reader.Receive(&ready_byte, 1);
  const bool replied = ready && reader.Receive(&reply, sizeof(reply)) &&
                       reader.Receive(result.output, reply.output_bytes) &&
                       reader.Receive(result.errors, reply.error_bytes);
  StopAndReap(*started, replied);
  if (reader.interrupted()) delay.ReleaseAndAwaitExit();
  if (!ready) return CannotRun(StartupError(*started));
  if (!replied) return std::nullopt;
  if (reply.setup_error != 0) return CannotRun(std::generic_category().message(reply.setup_error));
  result.figures = reply.figures;
  result.read_input = started->InputWasRead();
  return result;
}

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

absl::StatusOr<ProcessResult> RunProcess(const Launch& launch, const supervisor::Limits& limits,
                                         std::string_view input) {
  // Retry once if the supervisor is lost or the program is killed from outside, because the machine
  // can cause that by chance, as when it is out of memory. A second time, it is the program's
  // doing.
  for (int killed = 0, starved = 0; killed < 2;) {
    ASSIGN_OR_RETURN(std::optional<ProcessResult> result, RunOnce(launch, limits, input));
    if (!result) {
      ++killed;
    } else if (result->figures.exceeded == supervisor::Exceeded::kStarved) {
      if (++starved < kMostStarvedRuns) continue;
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
