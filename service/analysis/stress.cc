#include "service/analysis/stress.h"

#include <absl/time/clock.h>
#include <absl/time/time.h>

#include <vector>

#include "proto/support/status_macros.h"
#include "service/analysis/diagnosis.h"
#include "service/analysis/diagnostic_runs.h"
#include "service/base/digest.h"
#include "service/judge/judge_case.h"
#include "service/judge/thread_pool.h"
#include "service/judge/wording.h"
#include "service/problem/answer_files.h"
#include "service/worker/scheduler.h"

namespace blizzard::service {
namespace {

// So many seeds in a row that give no smaller failure end the search early.
constexpr int64_t kSeedsWithoutGain = 300;

}  // namespace

Stress StressTester::state() const {
  const std::lock_guard lock(mutex_);
  return stress_;
}

bool StressTester::IsWorthTrying(const v1::Content& input) {
  const std::string digest = Sha256Of(input.digest() + input.data());
  const std::lock_guard lock(mutex_);
  ++stress_.seeds;
  return seen_.insert(digest).second &&
         (!stress_.failure || SizeOf(input) <= stress_.failure->input.size());
}

absl::Status StressTester::TrySeed(int64_t seed) {
  Stress::Failure tried = {seed};
  v1::Case& test = tried.test;
  ASSIGN_OR_RETURN(tried.input, options_.generate(seed));
  ASSIGN_OR_RETURN(*test.mutable_input_content(), ContentFrom(tried.input));
  if (!IsWorthTrying(test.input_content())) return absl::OkStatus();
  ASSIGN_OR_RETURN(tried.answer, options_.solve(seed, tried.input));
  ASSIGN_OR_RETURN(*test.mutable_answer_content(), ContentFrom(tried.answer));
  test.set_name("of seed " + std::to_string(seed));
  test.set_rules(v1::RULES_ANSWERS);
  *test.mutable_comparison() = options_.comparison;
  TestKit kit = options_.kit;
  kit.open = [&tried](const v1::Content& content) {
    return content.digest() == tried.test.input_content().digest() ? tried.input : tried.answer;
  };
  RETURN_IF_ERROR(AddAttempt(solution_, test, kit));
  tried.result = JudgeCase(test, 0);
  if (!HasValidInput(tried.result)) return absl::InvalidArgumentError(WhyFailed(tried.result));
  const std::lock_guard lock(mutex_);
  ++(Passed(tried.result.verdict()) ? stress_.passed : stress_.failed);
  const auto order = [](const Stress::Failure& each) {
    return std::pair(each.input.size(), each.seed);
  };
  if (!Passed(tried.result.verdict()) &&
      (!stress_.failure || order(tried) < order(*stress_.failure)))
    stress_.failure = std::move(tried);
  return absl::OkStatus();
}

absl::Status StressTester::Run(const Progress& progress) {
  ThreadPool pool(options_.jobs);
  absl::Time began = absl::Now();
  double allowed = options_.search_seconds;
  bool has_failed = false;
  for (int64_t seed = options_.first_seed;; seed += options_.jobs) {
    std::vector<absl::Status> ends(options_.jobs);
    pool.ForEach(options_.jobs, [&](int i) { ends[i] = TrySeed(seed + i); }, [] { return false; });
    for (const absl::Status& end : ends) RETURN_IF_ERROR(end);
    const Stress now = state();
    if (now.failure && !std::exchange(has_failed, true)) {
      began = absl::Now();
      allowed = options_.shrink_seconds;
    }
    const double used = absl::ToDoubleSeconds(absl::Now() - began);
    if (used >= allowed || (now.failure && seed - now.failure->seed >= kSeedsWithoutGain)) break;
    progress(used / allowed, now);
  }
  Explain();
  return absl::OkStatus();
}

// Where the failure crashes, and whether the program reads its input at all.
void StressTester::Explain() {
  std::optional<Stress::Failure> failure = state().failure;
  if (!failure) return;
  const TestKit kit = {.open = [input = failure->input](const v1::Content&) { return input; }};
  DiagnosticRerun(kit).Run(solution_, failure->test);
  failure->result = JudgeCase(failure->test, 0);
  SetupCheck setup;
  setup.Add(failure->test.attempt(), failure->result);
  const std::lock_guard lock(mutex_);
  stress_.failure = std::move(failure);
  stress_.diagnosis = setup.Result();
}

}  // namespace blizzard::service
