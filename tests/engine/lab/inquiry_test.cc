#include "engine/lab/inquiry.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <functional>

#include "engine/lab/boundary_search.h"

namespace blizzard::lab {
namespace {

Placement Inquire(const std::function<Ending(const Draft&)>& program) {
  Inquiry inquiry(Rules::kBoj, {}, 1);
  for (const Draft& draft : Corpus()) inquiry.Add(draft, program(draft));
  for (int probes = 0; probes < Inquiry::kProbes; probes += Inquiry::kRound) {
    for (const Draft& draft : inquiry.Probes()) inquiry.Add(draft, program(draft));
  }
  return inquiry.Conclude();
}

TEST(Inquiry, FindsThePhaseAndTheConditionsOfAMutant) {
  const Mutation& mutation =
      *std::ranges::find(Mutations(), "misses the farthest cell", &Mutation::name);
  const Flaw flaw = mutation.When(when::kUp | when::kToTheEdge);
  const Placement placement =
      Inquire([&flaw](const Draft& draft) { return Play(draft, Rules::kBoj, flaw); });
  EXPECT_EQ(placement.phase, Phase::kStrike);
  const Placement::Pattern when = placement.when.value_or(Placement::Pattern());
  EXPECT_EQ(when.text, "the spell reaches the edge and the spell goes up");
  EXPECT_GT(when.failed, 30);
  EXPECT_GE(when.such, when.failed);
  EXPECT_GT(when.others, 100);
}

TEST(Inquiry, FindsAThresholdAndNamesNoPhaseForIt) {
  const Placement placement =
      Inquire([](const Draft& draft) { return Ending{Play(draft, Rules::kBoj).score % 64}; });
  EXPECT_FALSE(placement.phase);
  EXPECT_EQ(placement.when.value_or(Placement::Pattern()).text, "the right answer is 64 or more");
}

TEST(Inquiry, SaysNothingOfFailuresThatFollowNoRule) {
  for (const uint64_t one_in : {1, 3, 20}) {
    const Placement placement = Inquire([one_in](const Draft& draft) {
      const bool fails = Random(draft.Fingerprint()).Next() % one_in == 0;
      return Ending{Play(draft, Rules::kBoj).score + (fails ? 1000 : 0)};
    });
    EXPECT_FALSE(placement.phase) << one_in;
    EXPECT_FALSE(placement.when) << one_in;
  }
}

}  // namespace
}  // namespace blizzard::lab
