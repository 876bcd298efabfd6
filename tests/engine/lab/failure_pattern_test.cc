#include "engine/lab/failure_pattern.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <functional>

#include "engine/lab/boundary_search.h"
#include "engine/lab/mistakes.h"
#include "engine/lab/mutants.h"

namespace blizzard::lab {
namespace {

using FailsOn = std::function<bool(const EditableCase&)>;

std::optional<FailurePattern> PatternOf(const FailsOn& fails, uint64_t seed = 1) {
  PatternFinder finder(Rules::kBoj, {}, seed);
  for (std::vector<EditableCase> cases = Corpus(); !cases.empty(); cases = finder.Probes()) {
    for (const EditableCase& draft : cases) finder.Add(draft, fails(draft));
  }
  return finder.Conclude();
}

FailsOn With(const Flaw& flaw) {
  return [flaw](const EditableCase& draft) {
    return Play(draft, Rules::kBoj, flaw) != Play(draft, Rules::kBoj);
  };
}

TEST(PatternFinder, FindsTheConditionsOfAMutant) {
  static constexpr Conditions kBoth = when::kUp | when::kToTheEdge;
  const std::vector<Mutant> mutants = Mutants();
  const Mutant& mutant = *std::ranges::find_if(mutants, [](const Mutant& each) {
    return each.mutation->name == "misses the farthest cell" && each.flaw.when == kBoth;
  });
  const FailurePattern pattern = PatternOf(With(mutant.flaw)).value_or(FailurePattern());
  EXPECT_EQ(pattern.guess.conditions, kBoth);
  EXPECT_GT(pattern.failed, 12);
  EXPECT_GE(pattern.such, pattern.failed);
  EXPECT_GT(pattern.others, 96);
}

TEST(PatternFinder, FindsAThreshold) {
  const auto pattern =
      PatternOf([](const EditableCase& draft) { return Play(draft, Rules::kBoj).score >= 64; });
  EXPECT_EQ(pattern.value_or(FailurePattern()).guess,
            (Guess{.kind = Guess::Kind::kScore, .least = 64}));
}

TEST(PatternFinder, BlamesNoNumberOfMarbleForAMistakeThatAnyCanShow) {
  for (uint64_t seed = 1; seed <= 5; ++seed) {
    const auto pattern = PatternOf(With(MistakeNamed("last-run-late", Rules::kBoj)->flaw), seed);
    EXPECT_EQ(pattern.value_or(FailurePattern()).guess.conditions &
                  (when::kMarbleOne | when::kMarbleTwo | when::kMarbleThree),
              0);
  }
}

TEST(PatternFinder, DoesNotStateWhatNearlyEveryMistakeNeeds) {
  EXPECT_FALSE(PatternOf([](const EditableCase& draft) { return draft.spells.size() >= 2; }));
  EXPECT_FALSE(
      PatternOf([](const EditableCase& draft) { return Play(draft, Rules::kBoj).score > 0; }));
}

TEST(PatternFinder, SaysNothingOfFailuresThatFollowNoRule) {
  for (const uint64_t one_in : {1, 3, 20}) {
    EXPECT_FALSE(PatternOf([one_in](const EditableCase& draft) {
      return Random(draft.Fingerprint()).Next() % one_in == 0;
    })) << one_in;
  }
}

}  // namespace
}  // namespace blizzard::lab
