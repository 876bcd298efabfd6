#include "engine/lab/conditions.h"

#include <algorithm>
#include <iterator>

#include "engine/lab/game.h"

namespace blizzard::lab {
namespace {

// Two runs that a gap kept apart make at most six.
constexpr int kLongRunLength = 7;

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

}  // namespace blizzard::lab
