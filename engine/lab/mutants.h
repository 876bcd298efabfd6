#ifndef BLIZZARD_ENGINE_LAB_MUTANTS_H_
#define BLIZZARD_ENGINE_LAB_MUTANTS_H_

#include <string_view>
#include <vector>

#include "engine/lab/game.h"

// Mechanical mutants of the rules. Each has one mutation: a small bug, such as an off-by-one or a
// dropped step, whenever certain conditions hold. They stand for the mistakes that nobody has named
// yet.
namespace blizzard::lab {

struct Mutation {
  Phase phase;
  std::string_view name;
  Flaw::Edit edit;

  // The search for the default set never sees it, so it measures what that set does for mutations
  // that nobody thought of.
  bool held_out = false;

  Flaw When(Conditions conditions) const;
};

struct Mutant {
  const Mutation* mutation;
  Flaw flaw;
};

// Each mutation under no condition, under each one alone, and under each together with one of the
// sharpest boundaries. Some of those can never hold together.
std::vector<Mutant> Mutants();

}  // namespace blizzard::lab

#endif  // BLIZZARD_ENGINE_LAB_MUTANTS_H_
