#include "blizzard/solver.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <cstdlib>
#include <limits>
#include <optional>
#include <string>
#include <vector>

#include "blizzard/reference.h"
#include "blizzard/text.h"
#include "engine/kernel/line_solver.h"
#include "engine/spiral.h"
#include "tests/support/puzzles.h"

namespace blizzard {
namespace {

std::vector<const kernel::Loops*> AvailableLoops() {
  std::vector all = {&kernel::PortableLoops(), kernel::VectorLoops(), kernel::Avx512Loops()};
  std::erase(all, nullptr);
  return all;
}

testing::AssertionResult EveryKernelGives(const Puzzle& puzzle, const Outcome& expected) {
  for (const Kernel kernel : AvailableKernels()) {
    if (const Outcome got = Solve(puzzle, kernel); got != expected) {
      return testing::AssertionFailure()
             << KernelName(kernel) << " scores " << got.score << ", not " << expected.score
             << ", or counts wrongly, on\n"
             << WriteCase(puzzle).substr(0, 6000);
    }
  }
  // Solve keeps the smallest boards from the kernels, and drops marbles from the larger.
  for (const kernel::Loops* loops : AvailableLoops()) {
    if (SolveWithin(puzzle, {}, *loops) != expected)
      return testing::AssertionFailure() << loops->name << " gives another outcome on whole lines";
  }
  return testing::AssertionSuccess();
}

testing::AssertionResult AgreesWithReference(const Puzzle& puzzle) {
  return EveryKernelGives(puzzle, Simulate(puzzle));
}

Rules EitherRules(int i) { return i % 4 == 0 ? Rules::kCodeTree : Rules::kBoj; }

TEST(Solver, OffersThePortableKernelAlwaysAndTheOthersWhereTheyRun) {
  EXPECT_EQ(KernelName(AvailableKernels().back()), "portable");
#if defined(__x86_64__)
  if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2")) {
    EXPECT_EQ(KernelName(AvailableKernels().rbegin()[1]), "avx2");
    EXPECT_EQ(KernelName(AvailableKernels().front()),
              __builtin_cpu_supports("avx512vbmi2") ? "avx512" : "avx2");
  }
#endif
}

// A second and third spell turn any error in the transform into one in the score.
TEST(Solver, AgreesOnEveryBoardOfSizeThree) {
  test::Random random(3);
  for (int board = 0; board < 1 << 16; ++board) {
    std::vector<uint8_t> line(8);
    for (int i = 0; i < 8; ++i) line[i] = board >> (2 * i) & 3;
    for (int first = 1; first <= 4; ++first) {
      std::vector<Spell> spells = {{static_cast<Direction>(first), 1}};
      while (spells.size() < 3) spells.push_back({static_cast<Direction>(random.Between(1, 4)), 1});
      ASSERT_TRUE(AgreesWithReference(test::FromLine(3, line, spells, EitherRules(board / 7))));
    }
  }
}

TEST(Solver, AgreesOnLegalBoardsOfEveryContestSize) {
  test::Random random(1);
  for (int size = 3; size <= kContestMaxSize; size += 2) {
    for (int i = 0; i < 20'000 / (size * size) + 10; ++i) {
      const int capacity = size * size - 1;
      const int marbles = i % 2 == 0 ? capacity : random.Between(0, capacity);
      const Puzzle puzzle =
          test::Legal(random, size, marbles, random.Between(1, 30), EitherRules(i));
      ASSERT_TRUE(puzzle.warnings().empty());
      ASSERT_TRUE(AgreesWithReference(puzzle));
    }
  }
}

// Every length, so that the line ends at every place in a vector.
TEST(Solver, AgreesOnLinesOfEveryLength) {
  test::Random random(2);
  for (int marbles = 0; marbles < 15 * 15; ++marbles) {
    for (int i = 0; i < 10; ++i)
      ASSERT_TRUE(AgreesWithReference(test::Legal(random, 15, marbles, 8)));
  }
}

TEST(Solver, AgreesOnLargestCases) {
  test::Random random(49);
  for (int i = 0; i < 20; ++i) ASSERT_TRUE(AgreesWithReference(test::Largest(random)));
  ASSERT_TRUE(AgreesWithReference(test::Legal(random, kMaxSize, kMaxSize * kMaxSize - 1, 5)));
  ASSERT_TRUE(AgreesWithReference(test::Legal(random, 21, 21 * 21 - 1, kMaxSpells)));
}

TEST(Solver, AgreesOnGapsLongRunsAndStrikesPastTheEdge) {
  test::Random random(4);
  for (int i = 0; i < 20'000; ++i) {
    const int size = 2 * random.Between(1, 7) + 1;
    ASSERT_TRUE(
        AgreesWithReference(test::Restless(random, size, random.Between(0, 4), EitherRules(i))));
  }
}

TEST(Solver, StopsTheLongestPossibleStrikeAtTheEdge) {
  const Spell spell = {Direction::kUp, std::numeric_limits<int32_t>::max()};
  EXPECT_TRUE(AgreesWithReference(test::FromLine(3, {2, 2, 3, 1, 1, 1, 2, 1}, {spell, spell})));
  EXPECT_TRUE(AgreesWithReference(test::FromLine(3, {0, 2, 2, 2, 2, 1, 2, 1}, {spell, spell})));
}

// The first spell's score if runs wrongly exploded one after another, from the left.
int ScoreOneAtATime(const Puzzle& puzzle) {
  std::vector<uint8_t> line(puzzle.line().begin(), puzzle.line().end());
  const Spell spell = puzzle.spells()[0];
  for (int k = 1; k <= spell.distance; ++k) line[PositionToward(spell.direction, k)] = 0;
  std::erase(line, 0);
  int score = 0;
  for (auto begin = line.begin(); begin != line.end();) {
    const auto end = std::find_if(begin, line.end(), [&](uint8_t m) { return m != *begin; });
    if (end - begin < kExplodingRun) {
      begin = end;
      continue;
    }
    score += static_cast<int>(*begin * (end - begin));
    line.erase(begin, end);
    begin = line.begin();
  }
  return score;
}

TEST(Solver, AgreesWhereChainReactionsMeet) {
  test::Random random(5);
  int order_matters = 0;
  for (int i = 0; i < 20'000; ++i) {
    const Puzzle puzzle = test::MeetingChains(random, 2 * random.Between(2, 7) + 1, i % 2 * 3 + 1);
    ASSERT_TRUE(puzzle.warnings().empty());
    const Outcome expected = Simulate(puzzle);
    ASSERT_TRUE(EveryKernelGives(puzzle, expected));
    if (puzzle.spells().size() == 1 && ScoreOneAtATime(puzzle) != expected.score) ++order_matters;
  }
  EXPECT_GT(order_matters, 500) << "these boards no longer test that runs explode together";
}

// The solver drops the far end of a line, counting on it to grow as random ones do.
TEST(Solver, AgreesOnLinesThatShrinkOrChainPastItsHorizon) {
  test::Random random(6);
  for (int i = 0; i < 6000; ++i) {
    const int size = 2 * random.Between(4, 12) + 1;
    ASSERT_TRUE(AgreesWithReference(test::Periodic(random, size, random.Between(2, 12))));
  }
}

Puzzle OfAnyFamily(test::Random& random, int i) {
  // Mostly small, since the reference is slow. One in a hundred may reach the contest's limits.
  const bool large = random.Between(0, 99) == 0;
  const int size = 2 * random.Between(2, large ? kContestMaxSize / 2 : 8) + 1;
  const int capacity = size * size - 1;
  const int spells = random.Between(1, large ? kContestMaxSpells : 8);
  switch (i % 5) {
    case 0:
      return test::Legal(random, size, capacity, spells, EitherRules(i));
    case 1:
      return test::Legal(random, size, random.Between(0, capacity), spells, EitherRules(i));
    case 2:
      return test::Restless(random, size, spells, EitherRules(i));
    case 3:
      return test::MeetingChains(random, size, spells);
    default:
      return test::Periodic(random, size, spells);
  }
}

// After a change to a kernel, run this with BLIZZARD_TEST_CASES=10000000.
TEST(Solver, AgreesOnAMixOfAllFamilies) {
  const char* const asked = std::getenv("BLIZZARD_TEST_CASES");
  const int count = asked != nullptr ? std::stoi(asked) : 5000;
  test::Random random(8);
  for (int i = 0; i < count; ++i) ASSERT_TRUE(AgreesWithReference(OfAnyFamily(random, i)));
}

// Real horizons leave room to spare. These lie right where the next strike ends.
TEST(Solver, IsRightOrGivesUpWithAnyHorizon) {
  test::Random random(7);
  int solved = 0;
  constexpr int kTries = 60'000;
  for (int i = 0; i < kTries; ++i) {
    const int size = 2 * random.Between(2, 4) + 1;
    const int capacity = size * size - 1;
    const Puzzle puzzle = i % 2 == 0 ? test::Legal(random, size, random.Between(4, capacity), 3)
                                     : test::Periodic(random, size, 3);
    std::vector<int> horizons(3);
    for (int spell = 0; spell < 2; ++spell) {
      const Spell next = puzzle.spells()[spell + 1];
      const int near = PositionToward(next.direction, next.distance) + random.Between(0, 12);
      horizons[spell] = random.Between(0, 2) == 0 ? capacity : std::min(near / 2 * 2, capacity);
    }
    const Outcome expected = Simulate(puzzle);
    for (const kernel::Loops* loops : AvailableLoops()) {
      const std::optional<Outcome> outcome = SolveWithin(puzzle, horizons, *loops);
      ASSERT_EQ(outcome.value_or(expected), expected) << loops->name << '\n' << WriteCase(puzzle);
      solved += outcome && loops == &kernel::PortableLoops() ? 1 : 0;
    }
  }
  EXPECT_GT(solved, kTries / 4);
  EXPECT_LT(solved, kTries * 3 / 4);
}

TEST(Solver, PlaysAChainThroughTheWholeBoard) {
  ASSERT_TRUE(AgreesWithReference(test::WholeBoardChain(21)));
  // 62,248 rounds are too many for the reference.
  constexpr int kHalf = (kMaxSize * kMaxSize - 9) / 2;
  EXPECT_TRUE(EveryKernelGives(test::WholeBoardChain(kMaxSize), {3 * kHalf, {kHalf, kHalf, 0}}));
}

}  // namespace
}  // namespace blizzard
