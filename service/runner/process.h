#ifndef BLIZZARD_SERVICE_RUNNER_PROCESS_H_
#define BLIZZARD_SERVICE_RUNNER_PROCESS_H_

#include <absl/status/statusor.h>

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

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
};

struct ProcessResult {
  supervisor::Figures figures;
  std::string output;  // Standard output, up to the limit.
  std::string errors;  // The start and the end of standard error.
  bool read_input = true;

  // Whether it kept within the limits and exited with 0.
  bool succeeded() const;
};

// This process's environment without the BLIZZARD_ variables, which may hold a token.
std::vector<std::string> CallersEnvironment();

// Runs a program with `input` as its standard input. None of its processes outlives the call, or
// this process. Whatever the program does, there is a result. An error is UNAVAILABLE, and means
// that the machine or the sandbox failed, or is too busy. Thread-safe.
absl::StatusOr<ProcessResult> RunProcess(const Launch& launch, const supervisor::Limits& limits,
                                         std::string_view input);

}  // namespace blizzard::service

#endif  // BLIZZARD_SERVICE_RUNNER_PROCESS_H_
