#include <gmock/gmock.h>

#include <vector>

#include "engine/lab/mistakes.h"
#include "service/analysis/diagnosis.h"
#include "service/analysis/finding_words.h"

namespace blizzard::service {
namespace {

std::vector<v1::Mistake> AllThatCanBeDiagnosed() {
  std::vector<v1::Mistake> all;
  for (const Rules rules : {Rules::kBoj, Rules::kCodeTree}) {
    for (const lab::Mistake* known : lab::KnownMistakes(rules))
      all.push_back(MistakeMessage(*known));
  }
  for (int reading = 0; reading <= v1::RunFigures::Reading_MAX; ++reading) {
    v1::Attempt attempt;
    attempt.set_output("answer: 20");
    v1::CaseResult result;
    result.set_verdict(v1::VERDICT_WRONG_ANSWER);
    result.set_score(20);
    result.mutable_run()->set_reading(static_cast<v1::RunFigures::Reading>(reading));
    SetupCheck check;
    check.Add(attempt, result);
    all.push_back(check.Result().setup());
  }
  return all;
}

TEST(Advice, EveryMistakeAndItsFixAreInBothLanguages) {
  for (v1::Mistake mistake : AllThatCanBeDiagnosed()) {
    SCOPED_TRACE(mistake.name());
    AddWordings(mistake);
    ASSERT_EQ(mistake.wordings().size(), 2);
    const v1::Mistake::Wording& english = mistake.wordings().at("en");
    EXPECT_THAT(english.fix(), testing::MatchesRegex("[A-Z].*\\."));
    EXPECT_EQ(english.mistake().size() + 1 + english.fix().size(), mistake.advice().size());
    EXPECT_THAT(mistake.wordings().at("ko").mistake(), testing::EndsWith("니다."));
    EXPECT_THAT(mistake.wordings().at("ko").fix(), testing::EndsWith("세요."));
  }
}

}  // namespace
}  // namespace blizzard::service
