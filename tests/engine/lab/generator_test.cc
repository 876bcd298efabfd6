#include "engine/lab/generator.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "blizzard/solver.h"
#include "engine/lab/boundary_search.h"
#include "engine/lab/mistakes.h"
#include "engine/lab/mutants.h"
#include "engine/lab/shrinker.h"

namespace blizzard::lab {
namespace {

TEST(Generator, TheDefaultSetIsLegalReachesEveryEventAndExposesEveryMistake) {
  for (uint64_t seed = 0; seed < 3; ++seed) {
    const Rules rules = seed % 3 == 2 ? Rules::kCodeTree : Rules::kBoj;
    const std::vector<Generated> cases = Generator({seed, rules}).Take(1000);
    EXPECT_LE(cases.size(), 100U);
    Events events;
    std::vector<const Mistake*> unexposed = KnownMistakes(rules);
    for (const Generated& made : cases) {
      const Puzzle puzzle = made.draft.ToPuzzle(rules);
      ASSERT_TRUE(puzzle.warnings().empty()) << made.name;
      events |= EventsOf(made.draft, Bounds::Under(rules));
      const Ending right = {Solve(puzzle).score};
      std::erase_if(unexposed, [&](const Mistake* one) {
        return Play(made.draft, rules, one->flaw) != right;
      });
    }
    EXPECT_TRUE(events.all()) << events << " with seed " << seed;
    EXPECT_THAT(unexposed, testing::IsEmpty()) << seed;
  }
}

bool Catches(const std::vector<EditableCase>& cases, const Flaw& flaw) {
  return std::ranges::any_of(cases, [&flaw](const EditableCase& draft) {
    return Play(draft, Rules::kBoj, flaw) != Play(draft, Rules::kBoj);
  });
}

// A sample of the mutants; the benchmark has them all.
TEST(Generator, ASeedKeepsWhatTheCorpusCatchesAndCatchesMutationsThatItNeverSaw) {
  const std::vector<EditableCase> corpus = Corpus();
  ASSERT_EQ(corpus.size(), size_t{kBoundaryCount});
  ASSERT_TRUE(std::ranges::all_of(corpus, &EditableCase::IsLegal));
  const std::vector<EditableCase> cases = BoundaryCases({.seed = 9});
  int caught = 0;
  int held_out_missed = 0;
  for (int turn = 0; const auto& [mutation, flaw] : Mutants()) {
    if (++turn % 7 != 0 || !Catches(corpus, flaw)) continue;
    const bool kept = Catches(cases, flaw);
    EXPECT_TRUE(kept || mutation->held_out) << mutation->name << " when " << *flaw.when;
    ++(kept ? caught : held_out_missed);
  }
  EXPECT_GT(caught, 450);
  EXPECT_LE(held_out_missed, 2);
}

// As memset does, if it is given the count of 2,500 ints in place of their size.
TEST(Generator, TheDefaultSetCatchesABufferOfWhichOnlyTheStartIsCleared) {
  const Flaw flaw = {.transform = [](Game& game) {
    std::fill_n(game.leftover.begin(), std::min<size_t>(game.leftover.size(), 625), 0);
    MistakeNamed("stale-tail-in-buffer", Rules::kBoj)->flaw.transform(game);
  }};
  for (uint64_t seed = 0; seed < 3; ++seed) {
    std::vector<EditableCase> cases;
    for (const Generated& made : Generator({seed}).TakeDefaultSet()) cases.push_back(made.draft);
    EXPECT_TRUE(Catches(cases, flaw)) << seed;
  }
}

TEST(Generator, NoConstantEarnsMuchAndSeedsShareLittle) {
  std::set<uint64_t> inputs;
  for (const uint64_t seed : {1, 2}) {
    std::map<int64_t, int> alike;
    const std::vector<Generated> cases = Generator({seed}).TakeDefaultSet();
    EXPECT_GE(cases.size(), 98U);
    for (const auto& [name, draft] : cases) {
      EXPECT_LE(++alike[Play(draft, Rules::kBoj).score], 4) << name;
      inputs.insert(draft.Fingerprint());
    }
  }
  EXPECT_GE(inputs.size(), 192U);
}

TEST(Generator, NoSeedCanMakeTheDefaultSetTooLarge) {
  size_t most = kBoundaryCount;
  for (const Family& family : Families()) {
    most += family.default_count;
    EXPECT_TRUE(family.target_mistake.empty() || MistakeNamed(family.target_mistake, Rules::kBoj))
        << family.target_mistake;
  }
  EXPECT_LE(most, 100U);
}

// GCC and Clang evaluate arguments in opposite orders, and both give this.
TEST(Generator, ASeedGivesTheSameCasesEverywhere) {
  const auto digest = [](uint64_t seed) {
    uint64_t all = 0;
    for (const Generated& made : Generator({seed}).TakeDefaultSet()) {
      all = all * 31 + made.draft.Fingerprint();
    }
    return all;
  };
  EXPECT_EQ(digest(1), 5533466019975114847U);
  EXPECT_NE(digest(2), digest(1));
}

TEST(Generator, KeepsToItsBoundsAndEndsWhenItHasNoMore) {
  Generator generator({.families = {"empty"}, .bounds = {{3, 3}, {1, 1}}});
  std::set<uint64_t> seen;
  for (std::vector<Generated> cases; !(cases = generator.Take(10)).empty();) {
    for (const auto& [name, draft] : cases) {
      EXPECT_EQ(draft, (EditableCase{3, {}, {draft.spells.front()}}));
      EXPECT_TRUE(seen.insert(draft.Fingerprint()).second);
    }
  }
  EXPECT_EQ(seen.size(), 4U);  // One for each direction.
}

TEST(Events, AreThoseThatHappen) {
  const auto names = [](const EditableCase& draft) {
    std::string text;
    const Events events = EventsOf(draft);
    for (int i = 0; i < kEventCount; ++i) {
      if (events[i]) text += std::string(NameOf(static_cast<Event>(i))) + ' ';
    }
    return text;
  };
  using enum Direction;
  EXPECT_EQ(names({5, {}, {{kUp, 1}, {kUp, 1}}}), "empty-board ");
  EXPECT_EQ(names({5, {1, 2}, {{kLeft, 2}}}), "one-spell one-marble strike-misses ");
  EXPECT_EQ(names({5, {1, 1, 1, 2, 2, 2, 3}, {{kUp, 1}}}), "one-spell line-shrinks ");
  EXPECT_EQ(names({3, {1, 2, 3, 1, 2, 3, 1}, {{kUp, 1}}}), "smallest-board one-spell overflow ");
  EXPECT_EQ(names({3, {2, 1, 1, 3, 3, 3, 2, 3}, {{kUp, 1}}}),
            "smallest-board one-spell last-cell-explodes ");
  EXPECT_EQ(names({5, {3, 3, 2, 2, 1, 1, 3, 1, 1, 2, 2, 3, 3}, {{kUp, 1}}}),
            "one-spell board-empties every-marble-explodes ");
}

TEST(Shrinker, OffersOnlyNewLegalCasesAndReachesASmallOne) {
  const EditableCase large = Generator({.families = {"largest"}}).Take(1).front().draft;
  for (const char* name : {"four-stay", "length-number-swapped", "strike-while-shifting"}) {
    const Flaw& flaw = MistakeNamed(name, Rules::kBoj)->flaw;
    std::set<uint64_t> offered;
    const auto fails = [&](const EditableCase& draft) {
      EXPECT_TRUE(draft.ToPuzzle(Rules::kBoj).warnings().empty());
      EXPECT_TRUE(offered.insert(draft.Fingerprint()).second);
      return Play(draft, Rules::kBoj, flaw) != Play(draft, Rules::kBoj);
    };
    ASSERT_TRUE(fails(large));
    const EditableCase small = Shrink(large, fails, [] { return false; });
    EXPECT_NE(Play(small, Rules::kBoj, flaw), Play(small, Rules::kBoj)) << name;
    EXPECT_LE(small.size, 7) << name;
    EXPECT_LE(small.spells.size(), 3U) << name;
    EXPECT_LT(offered.size(), 400U) << name;
  }
}

TEST(Shrinker, KeepsWhatTheFailureNeedsAndStopsWhenTold) {
  const EditableCase large = Generator({.families = {"largest"}}).Take(1).front().draft;
  const auto never = [] { return false; };
  const EditableCase wide =
      Shrink(large, [](const EditableCase& draft) { return draft.size == 49; }, never);
  EXPECT_EQ(wide, (EditableCase{49, {}, {{wide.spells[0].direction, 1}}}));
  const EditableCase lengthy =
      Shrink(large, [](const EditableCase& draft) { return draft.spells.size() == 100; }, never);
  EXPECT_EQ(lengthy.Cost(), 3 * 3 * 100);
  int tries = 0;
  EXPECT_EQ(
      Shrink(
          large, [&tries](const EditableCase&) { return ++tries < 0; }, [&] { return tries == 5; }),
      large);
  EXPECT_EQ(tries, 5);
}

}  // namespace
}  // namespace blizzard::lab
