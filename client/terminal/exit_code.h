#ifndef BLIZZARD_CLIENT_TERMINAL_EXIT_CODE_H_
#define BLIZZARD_CLIENT_TERMINAL_EXIT_CODE_H_

#include <absl/status/status.h>

#include <cstdint>

#include "blizzard/v1/report.pb.h"

// Exit codes are chosen here and in the commands. The code below them returns statuses whose codes
// have their usual meaning, because a server passes those on to its callers.
namespace blizzard::client {

// A fault in what is judged never shares a code with a fault in judging it.
enum class ExitCode : uint8_t {
  kPassed = 0,      // Every case is solved or accepted.
  kFailed = 1,      // A case failed or is invalid.
  kUsage = 2,       // The command line or the machine's set-up must change first.
  kUnfinished = 3,  // Judging did not finish, or its results could not be written.
};

// For a command that ended with `error`.
inline ExitCode ExitCodeFor(const absl::Status& error) {
  switch (error.code()) {
    case absl::StatusCode::kInvalidArgument:     // A bad flag, path or archive.
    case absl::StatusCode::kAlreadyExists:       // An id or a file that holds something else.
    case absl::StatusCode::kFailedPrecondition:  // No compiler, sandbox or writable output file.
      return ExitCode::kUsage;
    default:
      return ExitCode::kUnfinished;
  }
}

inline ExitCode ExitCodeFor(v1::Outcome outcome) {
  if (outcome == v1::OUTCOME_PASSED) return ExitCode::kPassed;
  return outcome == v1::OUTCOME_FAILED ? ExitCode::kFailed : ExitCode::kUnfinished;
}

}  // namespace blizzard::client

#endif  // BLIZZARD_CLIENT_TERMINAL_EXIT_CODE_H_
