#ifndef BLIZZARD_SERVICE_RUNNER_SOLUTION_H_
#define BLIZZARD_SERVICE_RUNNER_SOLUTION_H_

#include <absl/status/statusor.h>
#include <absl/strings/cord.h>

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "blizzard/v1/case.pb.h"
#include "blizzard/v1/file.pb.h"
#include "proto/chunk.h"
#include "service/base/bytes.h"

// Grading uses only this interface, so it need not link the runner.
namespace blizzard::service {

// The keys of the labels that tell one solution's batch from another's.
inline constexpr const char* kSolutionLabel = "blizzard.solution";
inline constexpr const char* kLimitsLabel = "blizzard.limits";

// The error of a build or a run that the machine has spoilt each time, as by killing it. Unlike
// other faults, it need not keep other programs from running.
inline constexpr const char* kDisturbedPayload = "blizzard/disturbed";
inline absl::Status Disturbed(const std::string& why) {
  absl::Status status = absl::UnavailableError(why);
  status.SetPayload(kDisturbedPayload, {});
  return status;
}
inline bool IsDisturbed(const absl::Status& status) {
  return status.GetPayload(kDisturbedPayload).has_value();
}

// One run. The attempt has no output yet: the test's Problem decides what to keep of that.
struct Execution {
  v1::Attempt attempt;
  Bytes output;
  std::string errors;  // The start and the end of standard error: more than the attempt has.
};

// Something that answers cases: source code, a shell command, or outputs saved earlier.
//
// Whatever the solution itself does wrong, such as crashing or failing to compile, is reported in
// its attempts. An error status is never the solution's fault, and must not become a verdict.
class Solution {
 public:
  virtual ~Solution() = default;

  // Labels that change with anything that could change an attempt, such as the code or its limits.
  virtual Labels Identify() const = 0;

  // For source code: names its compiler or interpreter, and changes with the version of that.
  virtual std::string toolchain() const { return ""; }

  // Must be called before the first attempt. After one success, further calls do nothing.
  virtual absl::Status Build() { return absl::OkStatus(); }

  // The same while other solutions use the machine. RESOURCE_EXHAUSTED if they may be why it
  // failed; call Build once they are gone.
  virtual absl::Status BuildAmongOthers() { return Build(); }

  // After Build: the compiler's messages if the solution does not compile, and otherwise empty.
  virtual std::string build_failure() const { return ""; }

  // Runs the solution on one case. `input` is its standard input. A sample, whose output students
  // see, never shares a sandbox with a hidden case. Thread-safe.
  virtual absl::StatusOr<Execution> Attempt(const v1::Case& test, const Bytes& input) const = 0;

  // One more run of a built solution, which decides no verdict and has a sandbox to itself. Nothing
  // if it cannot be made: only C and C++ have sanitizers, and only those, Python and Java a tracer.
  // Thread-safe.
  enum class Rerun : uint8_t {
    kPlain,
    kSanitized,
    kTraced,  // The output is its recording, and what it prints goes to standard error.
  };
  virtual std::optional<Execution> RunAgain(const Bytes& /*input*/, Rerun /*how*/) const {
    return std::nullopt;
  }

  // The file that a recording has at that path, by its author's name for it. Empty if there is
  // none.
  virtual v1::File SourceFile(const std::string& /*path*/) const { return {}; }

  // After every case has had its attempt: anything that the user should be told.
  virtual std::vector<std::string> Notes() const { return {}; }
};

}  // namespace blizzard::service

#endif  // BLIZZARD_SERVICE_RUNNER_SOLUTION_H_
