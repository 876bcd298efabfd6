#include "service/worker/toolchains.h"

#include <vector>

#include "service/base/status_macros.h"

namespace blizzard::service {
namespace {

// Each one has cost a trial build. More than this many are made afresh.
constexpr size_t kMostRunners = 64;

// The sandbox shows a command's program with the libraries beside it, and a Python or Java is first
// asked where it lives, outside the sandbox. So a stranger must not be able to choose the path.
absl::Status CheckProgramIsOnPath(const std::string& command) {
  const std::vector<std::string> words = SplitCommand(command).value_or(std::vector<std::string>());
  if (words.empty() || words[0].starts_with('{') || words[0].find('/') == std::string::npos)
    return absl::OkStatus();
  return absl::FailedPreconditionError(
      "the assignment names the program " + words[0] +
      " by its path, but a worker takes programs only from its PATH");
}

}  // namespace

absl::Status Toolchains::Prepare(const Language& language, const v1::RunSettings& settings) {
  const std::lock_guard lock(mutex_);
  ASSIGN_OR_RETURN(Runner* const runner, RunnerFor(language, settings));
  return runner->Prepare(language);
}

absl::StatusOr<std::unique_ptr<Solution>> Toolchains::SolutionFor(Sources sources,
                                                                  const v1::RunSettings& settings) {
  const std::lock_guard lock(mutex_);
  ASSIGN_OR_RETURN(Runner* const runner, RunnerFor(*sources.language, settings));
  return runner->FromSources(std::move(sources));
}

absl::Status Toolchains::Recheck(const Language& language) const {
  return Runner({.jobs = jobs_}, sandbox_).Prepare(language);
}

absl::StatusOr<Runner*> Toolchains::RunnerFor(const Language& language,
                                              const v1::RunSettings& settings) {
  RunOptions options = RunOptions::From(settings).For(language);
  options.jobs = jobs_;
  if (!trusted_) {
    RETURN_IF_ERROR(CheckProgramIsOnPath(options.BuildCommand(language)));
    RETURN_IF_ERROR(CheckProgramIsOnPath(options.RunCommand(language)));
  }
  if (runners_.size() > kMostRunners) runners_.clear();
  return &runners_.try_emplace(options.ToSettings().SerializeAsString(), options, sandbox_)
              .first->second;
}

}  // namespace blizzard::service
