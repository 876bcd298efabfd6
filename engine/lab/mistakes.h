#ifndef BLIZZARD_ENGINE_LAB_MISTAKES_H_
#define BLIZZARD_ENGINE_LAB_MISTAKES_H_

#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "engine/lab/game.h"

namespace blizzard::lab {

// A way in which solutions go wrong: the game with one phase replaced.
struct Mistake {
  std::string_view name;    // Programs depend on it: never change one.
  std::string_view advice;  // What is wrong, and what to do.
  Phases phases;
  std::optional<Rules> only_under;
};

// Those that can be made under these rules.
const std::vector<const Mistake*>& KnownMistakes(Rules rules);

// Null if there is none.
const Mistake* MistakeNamed(std::string_view name, Rules rules);

// The parts of the list, each in a file of its own.
std::span<const Mistake> StrikeMistakes();
std::span<const Mistake> ExplosionMistakes();
std::span<const Mistake> TransformMistakes();

}  // namespace blizzard::lab

#endif  // BLIZZARD_ENGINE_LAB_MISTAKES_H_
