#include "engine/lab/conditions.h"

#include <algorithm>
#include <iterator>

#include "engine/lab/game.h"

namespace blizzard::lab {
namespace {

// Two runs that a gap kept apart make at most six.
constexpr int kLongRunLength = 7;

// In the order of the bits.
constexpr std::array<std::string_view, kConditionCount> kConditionTexts = {
    "the outermost cell holds a marble",
    "the line is one short of full",
    "the line is two short of full",
    "no marble is left",
    "one marble is left",
    "two marbles are left",
    "it is the first spell",
    "it is not the first spell",
    "it is the last spell",

    "the spell goes up",
    "the spell goes down",
    "the spell goes left",
    "the spell goes right",
    "the spell reaches the edge",
    "the spell's distance is 1",
    "the last marble is struck",
    "the last marble but one is struck",
    "the cell just after the last marble is struck",
    "the spell reaches past the last marble",

    "nothing has exploded in this spell",
    "something has exploded in this spell",
    "the cell beside the shark has been emptied",
    "the last marble has just gone",
    "just one marble follows the last gap",
    "there are several gaps",
    "a gap is 7 or more cells wide",

    "the first run has one marble",
    "the first run has two marbles",
    "the first run has three marbles",
    "the last run has one marble",
    "the last run has two marbles",
    "the last run has three marbles",
    "the whole line is one run",

    "a run explodes",
    "the first run explodes",
    "the last run explodes",
    "the last run but one explodes",
    "a run of exactly 4 explodes",
    "a run of exactly 5 explodes",
    "a run of exactly 6 explodes",
    "a run of 7 or more explodes",
    "a run of 1s explodes",
    "a run of 2s explodes",
    "a run of 3s explodes",
    "a run explodes together with the one just before it",
    "a run explodes together with the one just after it",
    "two runs explode with one run between them",
    "a run explodes together with one nearer the centre",
    "a run of three stands just before an exploding run",
    "a run of three follows an exploding run",
    "a lone marble follows an exploding run",
    "an explosion sets off another",
    "a chain reaction reaches its third wave",
    "a chain reaction reaches its fifth wave",

    "the new pairs do not fit the board",
    "there is one pair more than fits",
    "the new pairs fill the board exactly",
    "the new pairs leave two cells empty",
    "the line gets shorter",
    "the line keeps its length",
};

constexpr Conditions If(bool holds, Conditions conditions) { return holds ? conditions : 0; }

// The bits from `first` to `last`.
constexpr Conditions Span(Conditions first, Conditions last) { return 2 * last - first; }

// One of the three conditions that start at `first`, for a `number` from 1 to 3.
constexpr Conditions OneOfThree(Conditions first, int number) {
  return number >= 1 && number <= 3 ? first << (number - 1) : 0;
}

Conditions OfLine(const Game& game, int end) {
  return OneOfThree(when::kFull, Capacity(game.size) - end + 1) |
         OneOfThree(when::kEmpty, end + 1) |
         (game.spells_cast == 1 ? when::kFirstSpell : when::kLaterSpell) |
         If(game.spells_cast == game.spell_count, when::kLastSpell);
}

Conditions OfStrike(const Game& game) {
  const int end = static_cast<int>(game.line.size());
  Conditions held = OfLine(game, end) | when::kUp << (static_cast<int>(game.spell.direction) - 1) |
                    If(game.spell.distance >= game.size / 2, when::kToTheEdge) |
                    If(game.spell.distance == 1, when::kDistanceOne);
  for (const int target : game.targets) {
    held |= If(target == end - 1, when::kHitsLast) | If(target == end - 2, when::kHitsNextToLast) |
            If(target == end, when::kJustPastEnd) | If(target >= end && end > 0, when::kPastEnd);
  }
  return held;
}

Conditions OfCloseUp(const Game& game) {
  const Line& line = game.line;
  int end = 0;
  int gaps = 0;
  int widest = 0;
  for (int i = 0; i < std::ssize(line); ++i) {
    if (line[i] != 0) end = i + 1;
    if (line[i] == 0 && end == i) ++gaps;
    widest = std::max(widest, i + 1 - end);
  }
  const Conditions by_count = Span(when::kEmpty, when::kTwoMarbles);
  return (OfLine(game, end) & ~by_count) |
         OneOfThree(when::kEmpty, static_cast<int>(game.next.size()) + 1) |
         (game.waves == 0 ? when::kNoExplosionYet : when::kAfterExplosion) |
         If(!line.empty() && line.front() == 0, when::kGapAtCentre) |
         If(end < std::ssize(line), when::kGapAtEnd) |
         If(end >= 2 && line[end - 2] == 0, when::kOneAfterGap) | If(gaps > 1, when::kSeveralGaps) |
         If(widest >= kLongRunLength, when::kWideGap);
}

Conditions OfRuns(const Game& game) {
  const std::vector<MarbleRun>& runs = game.runs;
  if (runs.empty()) return OfLine(game, 0);
  return OfLine(game, runs.back().end()) | OneOfThree(when::kFirstRunOne, runs.front().length) |
         OneOfThree(when::kLastRunOne, runs.back().length) | If(runs.size() == 1, when::kOneRun);
}

Conditions OfExplodingRun(const Game& game) {
  const MarbleRun& run = game.blasts[game.blast];
  const auto length_at = [&game, &run](int offset) {
    const int index = run.index + offset;
    return index >= 0 && index < std::ssize(game.runs) ? game.runs[index].length : 0;
  };
  const auto explodes = [&length_at](int offset) { return length_at(offset) >= kExplodingRun; };
  const int runs_after = static_cast<int>(game.runs.size()) - 1 - run.index;
  return when::kExplodes | If(run.index == 0, when::kFirstExplodes) |
         If(runs_after == 0, when::kLastExplodes) | If(runs_after == 1, when::kNextToLastExplodes) |
         OneOfThree(when::kFour, run.length - 3) |
         If(run.length >= kLongRunLength, when::kSevenOrMore) |
         OneOfThree(when::kMarbleOne, run.marble) | If(explodes(-1), when::kNeighbourBefore) |
         If(explodes(1), when::kNeighbourAfter) |
         If(explodes(-2) && !explodes(-1), when::kOneRunBetween) |
         If(game.blast > 0, when::kNotFirstInWave) | If(length_at(-1) == 3, when::kThreeBefore) |
         If(length_at(1) == 3, when::kThreeAfter) | If(length_at(1) == 1, when::kOneAfter) |
         If(game.waves >= 1, when::kLaterWave) | If(game.waves >= 2, when::kThirdWave) |
         If(game.waves >= 4, when::kFifthWave);
}

Conditions OfTransform(const Game& game) {
  const int spare = Capacity(game.size) - static_cast<int>(game.next.size());
  return OfRuns(game) | (game.waves == 0 ? when::kNoExplosionYet : when::kAfterExplosion) |
         If(spare < 0, when::kOverflow) | If(spare == -2, when::kOnePairOver) |
         If(spare == 0, when::kExactFit) | If(spare == 2, when::kOnePairShort) |
         If(game.next.size() < game.line.size(), when::kShrinks) |
         If(game.next.size() == game.line.size() && !game.line.empty(), when::kSameLength);
}

}  // namespace

Conditions ConditionsOf(const Game& game, Phase phase) {
  switch (phase) {
    case Phase::kStrike:
      return OfStrike(game);
    case Phase::kCloseUp:
      return OfCloseUp(game);
    case Phase::kExplode:
      return OfRuns(game) | (game.blast < std::ssize(game.blasts) ? OfExplodingRun(game) : 0);
    default:
      return OfTransform(game);
  }
}

Conditions ConditionsIn(Phase phase) {
  constexpr std::array kOwn = {
      Span(when::kUp, when::kPastEnd), Span(when::kNoExplosionYet, when::kWideGap),
      Span(when::kFirstRunOne, when::kFifthWave),
      Span(when::kNoExplosionYet, when::kAfterExplosion) | Span(when::kFirstRunOne, when::kOneRun) |
          Span(when::kOverflow, when::kSameLength)};
  return Span(when::kFull, when::kLastSpell) | kOwn[static_cast<size_t>(phase)];
}

std::vector<Conditions> SinglesAndPairsIn(Phase phase) {
  std::vector<Conditions> all;
  for (int i = 0; i < kConditionCount; ++i) {
    for (int j = 0; j <= i; ++j) {
      const Conditions both = 1ULL << i | 1ULL << j;
      if ((both & ~ConditionsIn(phase)) == 0) all.push_back(both);
    }
  }
  return all;
}

std::string DescribeConditions(Conditions conditions) {
  std::string text;
  for (int bit = kConditionCount - 1; bit >= 0; --bit) {
    if ((conditions >> bit & 1) == 0) continue;
    text += (text.empty() ? "" : " and ") + std::string(kConditionTexts[bit]);
  }
  return text;
}

}  // namespace blizzard::lab
