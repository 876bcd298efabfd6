#ifndef BLIZZARD_ENGINE_LAB_FAILURE_PATTERN_H_
#define BLIZZARD_ENGINE_LAB_FAILURE_PATTERN_H_

#include <cstdint>
#include <optional>
#include <unordered_set>
#include <vector>

#include "engine/lab/game.h"
#include "engine/lab/random.h"

namespace blizzard::lab {

// A property of a case that may be what makes a program fail, such as "N is 9 or more".
struct Guess {
  enum class Kind : uint8_t { kConditions, kSize, kSpells, kDistance, kScore };

  Kind kind = Kind::kConditions;
  Phase phase = {};  // These two are for kConditions.
  Conditions conditions = 0;
  int64_t least = 0;  // For the other kinds.

  bool HoldsFor(const EditableCase& draft, const Steps& steps, int64_t score) const;
  bool operator==(const Guess&) const = default;
};

struct FailurePattern {
  Guess guess;
  int failed = 0;  // Of the `such` cases that match the guess. None of the `others` failed.
  int such = 0;
  int others = 0;
};

// Finds what the cases that a program fails have in common, and tries hard to refute it.
//
// Much is common to them by chance, or because it comes with the true cause. So a guess is stated
// only once the program has passed many *near misses*: failed cases with a small change, such as
// other numbers on their marbles, after which the guess no longer holds.
class PatternFinder {
 public:
  PatternFinder(Rules rules, const Bounds& bounds, uint64_t seed);

  void Add(EditableCase draft, bool failed);

  // The cases to run and add next. None once there is a conclusion, or no hope of one.
  std::vector<EditableCase> Probes();

  std::optional<FailurePattern> Conclude() const;

 private:
  struct Run {
    EditableCase draft;
    Steps steps;
    int64_t score = 0;

    bool Has(const Guess& guess) const { return guess.HoldsFor(draft, steps, score); }
  };

  // A guess that holds for every failure, and for how many passes it holds too.
  struct Rated {
    Guess guess;
    int passes = 0;
  };

  Run Trace(EditableCase draft) const;
  std::optional<Rated> Best() const;
  std::optional<EditableCase> Variation(const Guess& guess, bool holding);

  const Rules rules_;
  const Bounds bounds_;
  Random random_;
  std::vector<Run> passed_;
  std::vector<Run> failed_;  // The cheapest first.
  std::vector<Rated> unrefuted_;
  std::unordered_set<uint64_t> seen_;
  int rounds_ = 0;

  // The guess under test, the near misses that have been asked for, and how many have passed.
  Guess tested_;
  std::unordered_set<uint64_t> near_misses_;
  int survived_ = 0;
};

}  // namespace blizzard::lab

#endif  // BLIZZARD_ENGINE_LAB_FAILURE_PATTERN_H_
