#ifndef BLIZZARD_SERVICE_WORKER_TOOLCHAINS_H_
#define BLIZZARD_SERVICE_WORKER_TOOLCHAINS_H_

#include <absl/base/thread_annotations.h>
#include <absl/status/status.h>
#include <absl/status/statusor.h>

#include <list>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <stop_token>
#include <string>
#include <utility>

#include "service/runner/runner.h"
#include "service/worker/checker.h"

namespace blizzard::service {

// The toolchains of this machine, under each assignment's settings. Thread-safe.
class Toolchains {
 public:
  // With `trusted`, the settings are the user's own, and may name a program by its path.
  Toolchains(std::optional<Sandbox> sandbox, int jobs, bool trusted)
      : sandbox_(std::move(sandbox)), jobs_(jobs), trusted_(trusted) {}

  int jobs() const { return jobs_; }

  // As Runner::FromSources.
  absl::StatusOr<std::unique_ptr<SourceSolution>> SolutionFor(Sources sources,
                                                              const v1::RunSettings& settings,
                                                              BuildCache cache,
                                                              const std::stop_token& stop);

  // With the commands in `settings`, but not their limits. The last few are kept, so that a class's
  // checker is built once.
  absl::StatusOr<std::shared_ptr<Checker>> CheckerFor(const v1::Checker& checker,
                                                      const v1::RunSettings& settings);

  // Tries a built-in language with the usual settings, whatever was found before. The tools of
  // kOtherLanguages are not known until a job names them, so those always pass.
  absl::Status Try(const std::string& language);

 private:
  static std::string KeyOf(const Language& language, const RunOptions& options);

  const std::optional<Sandbox> sandbox_;
  const int jobs_;
  const bool trusted_;

  std::mutex mutex_;
  std::map<std::string, Runner> runners_ ABSL_GUARDED_BY(mutex_);  // By KeyOf.

  std::mutex checkers_mutex_;
  std::list<std::pair<std::string, std::shared_ptr<Checker>>> checkers_
      ABSL_GUARDED_BY(checkers_mutex_);  // The one used last is first.
};

}  // namespace blizzard::service

#endif  // BLIZZARD_SERVICE_WORKER_TOOLCHAINS_H_
