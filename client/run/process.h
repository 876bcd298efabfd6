#ifndef BLIZZARD_CLIENT_RUN_PROCESS_H_
#define BLIZZARD_CLIENT_RUN_PROCESS_H_

#include <absl/status/statusor.h>

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "client/run/supervisor/protocol.h"

namespace blizzard::client {

using Words = std::vector<std::string>;

struct Launch {
  Words command;  // The first word is a path.
  Words environment;
  std::string folder;  // Where it runs outside a sandbox. Empty for the working folder.
  Words sandbox;       // Bubblewrap and its options, or empty.
  int64_t sandbox_file_bytes = 0;
};

struct ProcessResult {
  supervisor::Figures figures;
  std::string output;  // Up to the limit.
  std::string errors;  // The start of standard error.

  // Within the limits, and with exit code 0.
  bool succeeded() const;
};

// The caller's environment, without the variables that are meant for this program.
Words CallersEnvironment();

// Runs a program on `input`. None of its processes outlives the call, or this process.
// Whatever the program does, there is a result: an error is the machine's or the sandbox's.
// Thread-safe.
absl::StatusOr<ProcessResult> RunProcess(const Launch& launch, const supervisor::Limits& limits,
                                         std::string_view input);

}  // namespace blizzard::client

#endif  // BLIZZARD_CLIENT_RUN_PROCESS_H_
