#include "service/grading/second_look.h"

#include <utility>

#include "service/grading/feedback.h"
#include "service/grading/setup.h"
#include "service/judge/judge_case.h"
#include "service/judge/wording.h"

namespace blizzard::service {

std::optional<v1::RunFigures::Location> SanitizerFinding(const Solution& solution,
                                                         const std::string& input) {
  const std::optional<v1::Attempt> again = solution.RunAgain(input, Solution::Rerun::kSanitized);
  if (!again || !again->run().has_location()) return std::nullopt;
  return again->run().location();
}

bool SecondLook::Wants(const v1::Case& test) const {
  const v1::Attempt& attempt = test.attempt();
  return WasRun(attempt.run()) &&
         (!saw_score_ || (!saw_crash_ && attempt.end() == v1::Attempt::END_RUNTIME_ERROR));
}

void SecondLook::Take(const Solution& solution, v1::Case& test) {
  if (!Wants(test)) return;
  const v1::CaseResult result = JudgeCase(test, 0);
  v1::RunFigures& run = *test.mutable_attempt()->mutable_run();
  if (result.verdict() == v1::VERDICT_RUNTIME_ERROR && !std::exchange(saw_crash_, true)) {
    if (const auto found = SanitizerFinding(solution, CleanInput(test)))
      *run.mutable_location() = *found;
  }
  // A program that misreads its input may well print 0.
  if (result.score() == 0 || std::exchange(saw_score_, true)) return;
  if (Passed(result.verdict()) || run.reading() != v1::RunFigures::READING_UNSPECIFIED) return;
  const std::optional<v1::Attempt> counted =
      solution.RunAgain("1\n" + CleanInput(test), Solution::Rerun::kPlain);
  if (counted && counted->end() == v1::Attempt::END_FINISHED &&
      ShowsScore(counted->output(), result.score()) &&
      !ShowsScore(test.attempt().output(), result.score())) {
    run.set_reading(v1::RunFigures::READING_CASE_COUNT);
  }
}

}  // namespace blizzard::service
