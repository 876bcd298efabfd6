#ifndef BLIZZARD_ENGINE_LAB_CONDITIONS_H_
#define BLIZZARD_ENGINE_LAB_CONDITIONS_H_

#include <cstdint>
#include <vector>

#include "blizzard/reference.h"

// The boundaries at which programs go wrong: facts about a game just before one of its steps.
namespace blizzard::lab {

// A set of the bits below. service/analysis/pattern_words.cc says what each means.
using Conditions = uint64_t;

namespace when {

enum : Conditions {
  // In any phase.
  kFull = 1ULL << 0,
  kOneShort = 1ULL << 1,
  kTwoShort = 1ULL << 2,
  kEmpty = 1ULL << 3,
  kOneMarble = 1ULL << 4,
  kTwoMarbles = 1ULL << 5,
  kFirstSpell = 1ULL << 6,
  kLaterSpell = 1ULL << 7,
  kLastSpell = 1ULL << 8,

  // In a strike. The first four are in the order of Direction.
  kUp = 1ULL << 9,
  kDown = 1ULL << 10,
  kLeft = 1ULL << 11,
  kRight = 1ULL << 12,
  kToTheEdge = 1ULL << 13,
  kDistanceOne = 1ULL << 14,
  kHitsLast = 1ULL << 15,
  kHitsNextToLast = 1ULL << 16,
  kJustPastEnd = 1ULL << 17,
  kPastEnd = 1ULL << 18,

  // In a close-up. The first two are also in a transform.
  kNoExplosionYet = 1ULL << 19,
  kAfterExplosion = 1ULL << 20,
  kGapAtCentre = 1ULL << 21,
  kGapAtEnd = 1ULL << 22,
  kOneAfterGap = 1ULL << 23,
  kSeveralGaps = 1ULL << 24,
  kWideGap = 1ULL << 25,

  // In an explosion or a transform. Each three are in the order of their lengths.
  kFirstRunOne = 1ULL << 26,
  kFirstRunTwo = 1ULL << 27,
  kFirstRunThree = 1ULL << 28,
  kLastRunOne = 1ULL << 29,
  kLastRunTwo = 1ULL << 30,
  kLastRunThree = 1ULL << 31,
  kOneRun = 1ULL << 32,

  // In an explosion, where each exploding run is a step of its own.
  kExplodes = 1ULL << 33,
  kFirstExplodes = 1ULL << 34,
  kLastExplodes = 1ULL << 35,
  kNextToLastExplodes = 1ULL << 36,
  kFour = 1ULL << 37,
  kFive = 1ULL << 38,
  kSix = 1ULL << 39,
  kSevenOrMore = 1ULL << 40,
  kMarbleOne = 1ULL << 41,
  kMarbleTwo = 1ULL << 42,
  kMarbleThree = 1ULL << 43,
  kNeighbourBefore = 1ULL << 44,
  kNeighbourAfter = 1ULL << 45,
  kOneRunBetween = 1ULL << 46,
  kNotFirstInWave = 1ULL << 47,
  kThreeBefore = 1ULL << 48,
  kThreeAfter = 1ULL << 49,
  kOneAfter = 1ULL << 50,
  kLaterWave = 1ULL << 51,
  kThirdWave = 1ULL << 52,
  kFifthWave = 1ULL << 53,

  // In a transform.
  kOverflow = 1ULL << 54,
  kOnePairOver = 1ULL << 55,
  kExactFit = 1ULL << 56,
  kOnePairShort = 1ULL << 57,
  kShrinks = 1ULL << 58,
  kSameLength = 1ULL << 59,
};

}  // namespace when

inline constexpr int kConditionCount = 60;

struct Game;

// Those that hold for the step that `game` has planned and is about to take.
Conditions ConditionsOf(const Game& game, Phase phase);

// Those that can hold in a phase.
Conditions ConditionsIn(Phase phase);

// Each of those alone, and each pair of them.
std::vector<Conditions> SinglesAndPairsIn(Phase phase);

}  // namespace blizzard::lab

#endif  // BLIZZARD_ENGINE_LAB_CONDITIONS_H_
