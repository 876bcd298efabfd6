#include "service/analysis/diagnostic_runs.h"

#include <utility>

#include "service/analysis/diagnosis.h"
#include "service/grading/feedback.h"
#include "service/judge/judge_case.h"
#include "service/judge/wording.h"

namespace blizzard::service {

std::optional<v1::RunFigures::Location> SanitizerFinding(const Solution& solution,
                                                         const Bytes& input) {
  const std::optional<Execution> again = solution.RunAgain(input, Solution::Rerun::kSanitized);
  if (!again || !again->attempt.run().has_location()) return std::nullopt;
  return again->attempt.run().location();
}

std::function<void()> DiagnosticRerun::Plan(const Solution& solution, v1::Case& test) {
  const v1::Attempt& attempt = test.attempt();
  if (!WasRun(attempt.run())) return nullptr;
  const bool locate =
      attempt.end() == v1::Attempt::END_RUNTIME_ERROR && std::exchange(locate_crash_, false);
  // A program that misreads its input may well print 0.
  const int32_t score = saw_score_ ? 0 : JudgeCase(test, 0).score();
  saw_score_ = saw_score_ || score != 0;
  // One that only waits has not misread its input, and would hold its slot as long again.
  const bool waits = attempt.run().exceeded() == v1::RunFigures::LIMIT_WALL_TIME;
  const bool count = score != 0 && !waits && !ShowsScore(attempt.output(), score) &&
                     attempt.run().reading() == v1::RunFigures::READING_UNSPECIFIED;
  if (!locate && !count) return nullptr;
  return [this, &solution, &test, locate, count, score] {
    v1::RunFigures& run = *test.mutable_attempt()->mutable_run();
    const std::optional<Bytes> input = ProblemOf(test).InputFor(test, kit_).value_or(std::nullopt);
    if (!input) return;
    if (const auto found = locate ? SanitizerFinding(solution, *input) : std::nullopt)
      *run.mutable_location() = *found;
    const auto counted =
        count ? solution.RunAgain("1\n" + CleanInput(test), Solution::Rerun::kPlain) : std::nullopt;
    if (counted && counted->attempt.end() == v1::Attempt::END_FINISHED &&
        ShowsScore(counted->output.Start().value_or(""), score))
      run.set_reading(v1::RunFigures::READING_CASE_COUNT);
  };
}

}  // namespace blizzard::service
