#ifndef BLIZZARD_ENGINE_LAB_FAULT_LOCALIZER_H_
#define BLIZZARD_ENGINE_LAB_FAULT_LOCALIZER_H_

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <unordered_set>
#include <vector>

#include "engine/lab/mutants.h"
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
};

// Where a program goes wrong, as far as its runs show.
struct FaultLocation {
  struct Pattern {
    Guess guess;
    std::string text;  // "the outermost cell holds a marble".
    int failed = 0;    // Of the `such` cases that match the guess. None of the `others` failed.
    int such = 0;
    int others = 0;
  };

  std::optional<Phase> phase;
  std::optional<Pattern> when;
};

// Finds the phase in which a program goes wrong, and on which cases, from its scores alone. It
// compares the cases that the program passes with those that it fails, and proposes more to run.
class FaultLocalizer {
 public:
  // Enough probes for a conclusion, in rounds of kRound.
  static constexpr int kProbes = 320;
  static constexpr int kRound = 16;

  FaultLocalizer(Rules rules, const Bounds& bounds, uint64_t seed,
                 std::span<const Mutation> mutations = Mutations());

  // `ending` is nothing if the program gave no score and did not crash.
  void Add(EditableCase draft, std::optional<Ending> ending);

  // New cases that could refute or confirm the best guesses, among them some on smaller
  // boards than any that failed. None before the first failure.
  std::vector<EditableCase> Probes();

  // A phase is named only if one of its mutations gives exactly the program's scores, and no other
  // phase comes close.
  FaultLocation Conclude() const;

 private:
  struct Run {
    EditableCase draft;
    Steps steps;
    Ending right;
    std::optional<Ending> ending;

    bool Has(const Guess& guess) const { return guess.HoldsFor(draft, steps, right.score); }
  };

  // A guess that holds for every failure, and for how many passes it holds too.
  struct Rated {
    Guess guess;
    int passes = 0;
  };

  Run Trace(EditableCase draft) const;
  std::vector<Rated> Ranking() const;
  EditableCase Candidate(int turn, const Guess& guess);
  std::optional<Flaw> WiderMutation(const Guess& guess);
  EditableCase Probe(const Guess& guess, bool holding);
  double Fit(const Flaw& flaw, Phase phase) const;
  std::optional<Phase> PhaseThatFits(const std::vector<Rated>& ranking) const;

  const Rules rules_;
  const Bounds bounds_;
  const std::span<const Mutation> mutations_;
  Random random_;
  std::vector<Run> passed_;
  std::vector<Run> failed_;  // The cheapest first.
  std::vector<Rated> unrefuted_;
  std::unordered_set<uint64_t> seen_;
};

}  // namespace blizzard::lab

#endif  // BLIZZARD_ENGINE_LAB_FAULT_LOCALIZER_H_
