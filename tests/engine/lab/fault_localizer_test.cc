#include "engine/lab/fault_localizer.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <functional>

#include "engine/lab/boundary_search.h"

namespace blizzard::lab {
namespace {

FaultLocation LocalizeFault(const std::function<Ending(const EditableCase&)>& program) {
  FaultLocalizer localizer(Rules::kBoj, {}, 1);
  for (const EditableCase& draft : Corpus()) localizer.Add(draft, program(draft));
  for (int probes = 0; probes < FaultLocalizer::kProbes; probes += FaultLocalizer::kRound) {
    for (const EditableCase& draft : localizer.Probes()) localizer.Add(draft, program(draft));
  }
  return localizer.Conclude();
}

TEST(FaultLocalizer, FindsThePhaseAndTheConditionsOfAMutant) {
  const Mutation& mutation =
      *std::ranges::find(Mutations(), "misses the farthest cell", &Mutation::name);
  const Flaw flaw = mutation.When(when::kUp | when::kToTheEdge);
  const FaultLocation fault =
      LocalizeFault([&flaw](const EditableCase& draft) { return Play(draft, Rules::kBoj, flaw); });
  EXPECT_EQ(fault.phase, Phase::kStrike);
  const FaultLocation::Pattern when = fault.when.value_or(FaultLocation::Pattern());
  EXPECT_EQ(when.text, "the spell reaches the edge and the spell goes up");
  EXPECT_GT(when.failed, 30);
  EXPECT_GE(when.such, when.failed);
  EXPECT_GT(when.others, 100);
}

TEST(FaultLocalizer, FindsAThresholdAndNamesNoPhaseForIt) {
  const FaultLocation fault = LocalizeFault(
      [](const EditableCase& draft) { return Ending{Play(draft, Rules::kBoj).score % 64}; });
  EXPECT_FALSE(fault.phase);
  EXPECT_EQ(fault.when.value_or(FaultLocation::Pattern()).text, "the right answer is 64 or more");
}

TEST(FaultLocalizer, SaysNothingOfFailuresThatFollowNoRule) {
  for (const uint64_t one_in : {1, 3, 20}) {
    const FaultLocation fault = LocalizeFault([one_in](const EditableCase& draft) {
      const bool fails = Random(draft.Fingerprint()).Next() % one_in == 0;
      return Ending{Play(draft, Rules::kBoj).score + (fails ? 1000 : 0)};
    });
    EXPECT_FALSE(fault.phase) << one_in;
    EXPECT_FALSE(fault.when) << one_in;
  }
}

}  // namespace
}  // namespace blizzard::lab
