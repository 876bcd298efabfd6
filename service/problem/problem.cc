#include "service/problem/problem.h"

#include <algorithm>
#include <limits>
#include <utility>

#include "service/problem/answer_files.h"
#include "service/problem/puzzle.h"

namespace blizzard::service {

const Problem& ProblemOf(v1::Rules rules) {
  if (rules == v1::RULES_ANSWERS) return AnswerFilesProblem();
  return PuzzleProblem(rules == v1::RULES_CODETREE ? Rules::kCodeTree : Rules::kBoj);
}

absl::StatusOr<Rules> EngineFor(const std::string& what, v1::Rules rules) {
  if (const std::optional<Rules> engine = ProblemOf(rules).engine()) return *engine;
  return absl::InvalidArgumentError(
      what + " is only for the built-in puzzle, and not for a problem with answer files");
}

absl::Status NoEngineFor(const std::string& what, v1::Rules rules) {
  if (!ProblemOf(rules).engine()) return absl::OkStatus();
  return absl::InvalidArgumentError(what + " needs the rules answers, and is not for the puzzle");
}

void Refuse(v1::Diagnostic error, v1::CaseResult& result) {
  result.set_verdict(v1::VERDICT_INVALID_INPUT);
  *result.mutable_error() = std::move(error);
}

void Warn(v1::Diagnostic warning, v1::CaseResult& result) {
  for (v1::Diagnostic& earlier : *result.mutable_warnings()) {
    if (earlier.code() != warning.code()) continue;
    const int32_t room = std::numeric_limits<int32_t>::max() - earlier.count();
    earlier.set_count(earlier.count() + std::min(warning.count(), room));
    return;
  }
  *result.add_warnings() = std::move(warning);
}

}  // namespace blizzard::service
