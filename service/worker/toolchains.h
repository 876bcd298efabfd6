#ifndef BLIZZARD_SERVICE_WORKER_TOOLCHAINS_H_
#define BLIZZARD_SERVICE_WORKER_TOOLCHAINS_H_

#include <absl/base/thread_annotations.h>
#include <absl/status/status.h>
#include <absl/status/statusor.h>

#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <utility>

#include "service/runner/runner.h"

namespace blizzard::service {

// The toolchains of this machine, under each assignment's settings. Thread-safe.
class Toolchains {
 public:
  // With `trusted`, the settings are the user's own, and may name a program by its path.
  Toolchains(std::optional<Sandbox> sandbox, int jobs, bool trusted)
      : sandbox_(std::move(sandbox)), jobs_(jobs), trusted_(trusted) {}

  int jobs() const { return jobs_; }

  // As Runner's methods.
  absl::Status Prepare(const Language& language, const v1::RunSettings& settings);
  absl::StatusOr<std::unique_ptr<Solution>> SolutionFor(Sources sources,
                                                        const v1::RunSettings& settings);

  // Tries a language again with the usual settings, whatever was found before.
  absl::Status Recheck(const Language& language) const;

 private:
  absl::StatusOr<Runner*> RunnerFor(const Language& language, const v1::RunSettings& settings);

  const std::optional<Sandbox> sandbox_;
  const int jobs_;
  const bool trusted_;

  std::mutex mutex_;
  std::map<std::string, Runner> runners_ ABSL_GUARDED_BY(mutex_);  // By their settings.
};

}  // namespace blizzard::service

#endif  // BLIZZARD_SERVICE_WORKER_TOOLCHAINS_H_
