#include "service/worker/toolchains.h"

#include <absl/strings/str_cat.h>
#include <absl/strings/str_join.h>

#include <algorithm>
#include <vector>

#include "proto/support/status_macros.h"
#include "service/problem/answer_files.h"

namespace blizzard::service {
namespace {

// Each one has cost a trial build. More than this many are made afresh.
constexpr size_t kMaxRunners = 64;
constexpr size_t kMaxCheckers = 16;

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

absl::StatusOr<std::unique_ptr<SourceSolution>> Toolchains::SolutionFor(
    Sources sources, const v1::RunSettings& settings, BuildCache cache,
    const std::stop_token& stop) {
  const Language& language = sources.language;
  if (!trusted_) {
    RETURN_IF_ERROR(CheckProgramIsOnPath(language.build));
    RETURN_IF_ERROR(CheckProgramIsOnPath(language.run));
  }
  RunOptions options = RunOptions::From(settings, language.name);
  options.jobs = jobs_;
  const std::lock_guard lock(mutex_);
  if (runners_.size() > kMaxRunners) runners_.clear();
  Runner& runner = runners_.try_emplace(KeyOf(language, options), options, sandbox_).first->second;
  return runner.FromSources(std::move(sources), std::move(cache), stop);
}

absl::StatusOr<std::shared_ptr<Checker>> Toolchains::CheckerFor(const v1::Checker& checker,
                                                                const v1::RunSettings& settings) {
  absl::StatusOr<Sources> sources =
      ProgramIn(checker.files(), Languages(settings), ChoiceOf(checker));
  if (!sources.ok())
    return absl::FailedPreconditionError(absl::StrCat("the checker: ", sources.status().message()));
  const std::string key = DigestOf(checker) + KeyOf(sources->language, {});
  const std::lock_guard lock(checkers_mutex_);
  const auto known = std::ranges::find(checkers_, key, [](const auto& each) { return each.first; });
  if (known != checkers_.end()) {
    checkers_.splice(checkers_.begin(), checkers_, known);
    return known->second;
  }
  v1::RunSettings limits;
  limits.set_memory_mib(kStaffProgramMemoryMib);
  auto program = SolutionFor(*std::move(sources), limits, {}, {});
  if (!program.ok())
    return absl::Status(program.status().code(),
                        absl::StrCat("the checker: ", program.status().message()));
  if (checkers_.size() == kMaxCheckers) checkers_.pop_back();
  return checkers_.emplace_front(key, std::make_shared<Checker>(checker, *std::move(program)))
      .second;
}

absl::Status Toolchains::Try(const std::string& language) {
  const Languages built_in;
  const Language* const known = built_in.Named(language);
  if (known == nullptr) return absl::OkStatus();
  const RunOptions usual = {.jobs = jobs_};
  Runner runner(usual, sandbox_);
  RETURN_IF_ERROR(runner.Prepare(*known));
  const std::lock_guard lock(mutex_);
  runners_.try_emplace(KeyOf(*known, usual), std::move(runner));
  return absl::OkStatus();
}

std::string Toolchains::KeyOf(const Language& language, const RunOptions& options) {
  return absl::StrJoin({language.name, language.build, language.run, language.test_program,
                        options.Describe(language.cpu_seconds)},
                       std::string(1, '\0'));
}

}  // namespace blizzard::service
