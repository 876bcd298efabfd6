#include "service/local/case_count.h"

#include <absl/strings/str_cat.h>
#include <absl/strings/str_split.h>

#include <optional>
#include <utility>
#include <vector>

#include "blizzard/text.h"
#include "engine/lab/editable_case.h"
#include "proto/support/status_macros.h"
#include "service/judge/judge_case.h"
#include "service/problem/problem.h"
#include "service/runner/wrapped_solution.h"

namespace blizzard::service {
namespace {

// The last of `count` answers, each with its "#N" or each without. Nothing for any other output.
std::optional<std::string> LastAnswer(const std::string& output, int count) {
  const std::vector<std::string> words =
      absl::StrSplit(output, absl::ByAnyChar(" \t\r\n"), absl::SkipEmpty());
  bool labelled = std::ssize(words) == 2 * count;
  for (int i = 0; labelled && i < count; ++i) labelled = words[2 * i] == absl::StrCat("#", i + 1);
  return labelled || std::ssize(words) == count ? std::optional(words.back()) : std::nullopt;
}

class CaseCount final : public WrappedSolution {
 public:
  using WrappedSolution::WrappedSolution;

  Labels Identify() const override {
    Labels labels = inner().Identify();
    labels[kLimitsLabel] += ", with a count of cases";
    return labels;
  }

  absl::StatusOr<Execution> Attempt(const v1::Case& test, const Bytes& input) const override {
    ASSIGN_OR_RETURN(const Rules rules, EngineFor("--case-count", test.rules()));
    ASSIGN_OR_RETURN(const std::string text, input.Start());
    ASSIGN_OR_RETURN(Execution run, inner().Attempt(test, BeforeCountedCase(rules) + text));
    ASSIGN_OR_RETURN(const std::string output, run.output.Start());
    const std::optional<std::string> answer = LastAnswer(output, 2);
    // One number by itself is not the two that are due, even if it is right.
    if (!output.empty()) run.output = answer.value_or("not two answers: " + output);
    const std::string right = std::to_string(JudgeCase(test, 0).score());
    const bool finished = run.attempt.end() == v1::Attempt::END_FINISHED;
    if ((finished && (!answer || answer == right)) ||
        run.attempt.run().exceeded() != v1::RunFigures::LIMIT_UNSPECIFIED)
      return run;
    const std::optional<Execution> alone = inner().RunAgain("1\n" + text, Rerun::kPlain);
    if (alone && alone->attempt.end() == v1::Attempt::END_FINISHED &&
        LastAnswer(alone->output.Start().value_or(""), 1) == right)
      run.attempt.mutable_run()->set_reading(v1::RunFigures::READING_KEEPS_STATE);
    return run;
  }

  // A plain run would only try a count of cases, which this has already.
  std::optional<Execution> RunAgain(const Bytes& input, Rerun how) const override {
    if (how == Rerun::kPlain) return std::nullopt;
    return inner().RunAgain("1\n" + input.Start().value_or(""), how);
  }
};

}  // namespace

std::string BeforeCountedCase(Rules rules) {
  const lab::EditableCase first = {
      7,
      {3, 3, 2, 2, 1, 1, 2, 1, 1, 2, 2, 3, 3, 1, 2, 2, 3, 1, 1, 2, 3, 3, 2, 1, 3, 2, 2, 1, 3, 1},
      {{Direction::kUp, 1}}};
  return "2\n" + WriteCase(first.ToPuzzle(rules));
}

std::unique_ptr<Solution> WithCaseCount(std::unique_ptr<Solution> solution) {
  return std::make_unique<CaseCount>(std::move(solution));
}

}  // namespace blizzard::service
