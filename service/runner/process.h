#ifndef BLIZZARD_SERVICE_RUNNER_PROCESS_H_
#define BLIZZARD_SERVICE_RUNNER_PROCESS_H_

#include <absl/base/thread_annotations.h>
#include <absl/status/statusor.h>

#include <cstdint>
#include <memory>
#include <mutex>
#include <optional>
#include <stop_token>
#include <string>
#include <string_view>
#include <vector>

#include "service/base/bytes.h"
#include "service/runner/supervisor/protocol.h"

namespace blizzard::service {

// What to run, and where.
struct Launch {
  std::vector<std::string> command;  // The first word is a path.
  std::vector<std::string> environment;
  std::string folder;  // Where it runs outside a sandbox. Empty for the working folder.
  std::vector<std::string> sandbox;  // Bubblewrap and its options, or empty.
  int64_t sandbox_file_bytes = 0;
  bool as_nobody = false;  // Outside a sandbox, for root: run it as the user nobody.
  bool is_build = false;   // It is then traced, and the caller deals with its signals.
  std::stop_token stop;    // Kills the runs in progress. They and any later ones are CANCELLED.
};

struct ProcessResult {
  supervisor::Figures figures;
  Bytes output;        // Standard output, up to the limit.
  std::string errors;  // The start and the end of standard error.
  bool read_input = true;

  // Whether it kept within the limits and exited with 0.
  bool succeeded() const;

  // As Figures::signalled, or it exited with the code by which a shell or a JVM passes that on.
  bool seems_signalled() const;
};

// This process's environment without the BLIZZARD_ variables, which may hold a token.
std::vector<std::string> CallersEnvironment();

struct Supervisor;

// Runs one program any number of times, each as a new process. Making a sandbox costs ten times as
// much as a small run, so one that a run has left just as it found it serves the next. Thread-safe.
class Launcher {
 public:
  explicit Launcher(Launch launch);
  ~Launcher();

  const Launch& launch() const { return launch_; }

  // `input` is its standard input. None of its processes outlives the call, or this process.
  // Whatever the program does, there is a result. A run that the machine has spoilt is made again
  // by itself, and never returned. An error is UNAVAILABLE, and means that the machine or the
  // sandbox failed, is too busy, or keeps killing the program.
  absl::StatusOr<ProcessResult> Run(const supervisor::Limits& limits, const Bytes& input) const;

 private:
  // Tries again after a pause, while the machine refuses to start the program.
  absl::StatusOr<ProcessResult> RunOnce(const supervisor::Limits& limits, const Bytes& input,
                                        bool forbids_signals = false) const;

  // A supervisor that dies or stops answering during the run counts as a signal to the program.
  absl::StatusOr<ProcessResult> TryToRun(const supervisor::Limits& limits, const Bytes& input,
                                         bool forbids_signals) const;

  // Runs it again, to tell whether a suspicious end was the program's doing or the machine's.
  absl::StatusOr<bool> IsOwnDoing(const ProcessResult& result, const supervisor::Limits& limits,
                                  const Bytes& input) const;

  // Null if none is idle.
  std::unique_ptr<Supervisor> TakeIdle() const;
  void KeepIdle(std::unique_ptr<Supervisor> supervisor) const;

  const Launch launch_;
  mutable std::mutex mutex_;
  mutable std::vector<std::unique_ptr<Supervisor>> idle_ ABSL_GUARDED_BY(mutex_);
};

// One run, in a sandbox of its own if it has one.
inline absl::StatusOr<ProcessResult> RunProcess(const Launch& launch,
                                                const supervisor::Limits& limits,
                                                const Bytes& input) {
  return Launcher(launch).Run(limits, input);
}

}  // namespace blizzard::service

#endif  // BLIZZARD_SERVICE_RUNNER_PROCESS_H_
