#ifndef BLIZZARD_SERVICE_RUNNER_RUNNER_H_
#define BLIZZARD_SERVICE_RUNNER_RUNNER_H_

#include <absl/status/status.h>
#include <absl/status/statusor.h>

#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <stop_token>
#include <string>
#include <utility>

#include "service/program/run_options.h"
#include "service/program/sources.h"
#include "service/runner/sandbox.h"
#include "service/runner/solution.h"
#include "service/runner/toolchain.h"

namespace blizzard::service {

// Where builds are kept from one grading to the next, under their toolchain's fingerprint. A build
// is the files that the compiler added to the source's folder. Either may be unset.
struct BuildCache {
  std::function<Files(const std::string& toolchain)> load;  // None if there is no such build.
  std::function<void(const std::string& toolchain, Files)> save;
};

// One run of a program of the staff's own, such as a checker.
struct Invocation {
  std::vector<std::string> arguments;  // One that is a name in `files` stands for that file's path.
  std::map<std::string, Bytes> files;  // It can only read them.
  Bytes input;
  supervisor::Limits limits;
  std::stop_token stop;
};

struct Invoked {
  Execution run;
  std::map<std::string, std::string> written;  // The files that it has left in its working folder.
};

class SourceSolution : public Solution {
 public:
  // Requires a build that has succeeded. Each run has a sandbox to itself. Thread-safe.
  virtual absl::StatusOr<Invoked> Invoke(const Invocation& invocation) const = 0;
};

// Turns source code or a command into a Solution that runs on this machine, under the limits in
// `options` and inside `sandbox` if there is one. The solutions may outlive it. Not thread-safe.
class Runner {
 public:
  Runner(RunOptions options, std::optional<Sandbox> sandbox)
      : options_(options), sandbox_(std::move(sandbox)) {}

  // Finds a language's toolchain, and tries it once on a program that is known to be right. So a
  // missing or broken toolchain is FAILED_PRECONDITION here, and never a student's verdict later.
  absl::Status Prepare(const Language& language);

  // The solution is built once, in a folder of its own. This calls Prepare. `stop` ends its builds
  // and runs, as in Launch.
  absl::StatusOr<std::unique_ptr<SourceSolution>> FromSources(Sources sources,
                                                              BuildCache cache = {},
                                                              const std::stop_token& stop = {});

  // A shell command, run in the working folder. The sandbox shows it the programs and files that
  // it names. Its attempts fail with FAILED_PRECONDITION if the command cannot start.
  absl::StatusOr<std::unique_ptr<Solution>> FromCommand(const std::string& command) const;

 private:
  struct Prepared {
    std::shared_ptr<const Toolchain> tools;
    std::shared_ptr<PrecompiledHeader> header;
  };

  const RunOptions options_;
  const std::optional<Sandbox> sandbox_;
  std::map<std::string, Prepared> toolchains_;  // By the language's name.
};

}  // namespace blizzard::service

#endif  // BLIZZARD_SERVICE_RUNNER_RUNNER_H_
