#ifndef BLIZZARD_ENGINE_LAB_MISTAKES_H_
#define BLIZZARD_ENGINE_LAB_MISTAKES_H_

#include <array>
#include <optional>
#include <string_view>
#include <vector>

#include "engine/lab/game.h"

namespace blizzard::lab {

// A way in which solutions go wrong: a flaw that has a name.
struct Mistake {
  std::string_view name;    // Programs depend on it: never change one.
  std::string_view advice;  // What is wrong, and what to do.
  Flaw flaw;
  std::optional<Rules> only_under;
};

// One known mistake, or two that a program makes together.
struct Suspect {
  const Mistake* first = nullptr;
  const Mistake* second = nullptr;

  Ending Play(const EditableCase& draft, Rules rules) const {
    const std::array flaws = {first ? first->flaw : Flaw(), second ? second->flaw : Flaw()};
    return Game{rules}.Play(draft, flaws);
  }

  auto operator<=>(const Suspect&) const = default;
};

// Those that can be made under these rules. Where a program has several, they act in this order.
const std::vector<const Mistake*>& KnownMistakes(Rules rules);

// Null if there is none.
const Mistake* MistakeNamed(std::string_view name, Rules rules);

}  // namespace blizzard::lab

#endif  // BLIZZARD_ENGINE_LAB_MISTAKES_H_
