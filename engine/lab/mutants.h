#ifndef BLIZZARD_ENGINE_LAB_MUTANTS_H_
#define BLIZZARD_ENGINE_LAB_MUTANTS_H_

#include <span>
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

std::span<const Mutation> Mutations();

// The conditions that a phase's mutants have: none, each one alone, and each together with one of
// the sharpest boundaries. Some can never hold together.
std::vector<Conditions> Combinations(Phase phase);

}  // namespace blizzard::lab

#endif  // BLIZZARD_ENGINE_LAB_MUTANTS_H_
