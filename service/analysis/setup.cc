#include "service/analysis/setup.h"

#include <algorithm>
#include <string>

#include "service/judge/wording.h"

namespace blizzard::service {
namespace {

v1::Diagnosis SetupMistake(const char* code, const char* advice) {
  v1::Diagnosis diagnosis;
  diagnosis.mutable_setup()->set_name(code);
  diagnosis.mutable_setup()->set_advice(advice);
  return diagnosis;
}

}  // namespace

bool ShowsScore(std::string_view output, int32_t score) {
  constexpr std::string_view kDigits = "0123456789";
  const size_t start = output.find_first_of(kDigits);
  if (start == std::string_view::npos) return false;
  output = output.substr(start, output.find_last_of(kDigits) + 1 - start);
  const std::string digits = std::to_string(score);
  return output.substr(0, output.find_first_not_of(kDigits)) == digits ||
         output.substr(output.find_last_not_of(kDigits) + 1) == digits;
}

void SetupCheck::Add(const v1::Attempt& attempt, const v1::CaseResult& result) {
  if (!Passed(result.verdict())) reading_ = std::max(reading_, result.run().reading());
  if (result.has_claimed()) {
    first_claimed_ = first_claimed_.value_or(result.claimed());
    answers_vary_ = answers_vary_ || first_claimed_ != result.claimed();
  } else if (result.verdict() == v1::VERDICT_WRONG_ANSWER && result.score() != 0) {
    ++(ShowsScore(attempt.output(), result.score()) ? with_score_ : without_score_);
  }
}

v1::Diagnosis SetupCheck::Result() const {
  if (reading_ == v1::RunFigures::READING_CASE_COUNT) {
    return SetupMistake(
        "expects_case_count",
        "The program expects a number of cases first. The input is one case, and starts "
        "with N and M: remove the loop over cases, and print only the score.");
  }
  if (reading_ == v1::RunFigures::READING_FILE && !answers_vary_) {
    return SetupMistake("reads_file",
                        "The program reads a file, such as input.txt, that is not there when it is "
                        "judged. Remove the line that opens it, and read standard input.");
  }
  if (reading_ == v1::RunFigures::READING_NOTHING && !answers_vary_) {
    return SetupMistake(
        "ignores_input",
        "The program never reads its input. Read N, M, the board and the spells from "
        "standard input, and check that the code which does so is called.");
  }
  if (with_score_ > without_score_) {
    return SetupMistake(
        "extra_output",
        "The program prints the right score with other text around it. Print the one "
        "integer alone: remove prompts and labels, and send debug text to standard error.");
  }
  return {};
}

}  // namespace blizzard::service
