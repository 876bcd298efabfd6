#ifndef BLIZZARD_ENGINE_LAB_FAMILIES_H_
#define BLIZZARD_ENGINE_LAB_FAMILIES_H_

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

#include "engine/lab/events.h"
#include "engine/lab/random.h"

namespace blizzard::lab {

// A kind of case, aimed at an event.
struct Family {
  // Whether N or M is held at one end of its bounds.
  enum class End : uint8_t { kNeither, kLeast, kMost };

  std::string_view name;  // Programs depend on it: never change one.
  int usual_count;        // If it is asked for by name.
  int default_count;      // In the default set.
  int least_size;
  int most_spells;  // Unless the bounds say otherwise.
  std::optional<Event> aim;

  // A board, with the first spell if that matters. `turn` counts the family's cases.
  EditableCase (*start)(int size, int turn, Random& random);

  std::string_view target_mistake;  // A known mistake that its cases should expose, if they can.
  End size = End::kNeither;
  End spells = End::kNeither;
};

std::span<const Family> Families();

// A legal case in which the family's event happens, or nothing if the bounds hardly allow one.
// The sizes go round in four turns: the least, a small one, a middling one and the largest.
std::optional<EditableCase> MakeCase(const Family& family, const Bounds& bounds, int turn,
                                     Random& random);

int OtherMarble(int marble, Random& random);
Spell AnySpell(int size, Random& random);

// Adds spells until there are `count`, with a leaning to those that score.
void AddSpells(EditableCase& draft, int count, Random& random);

}  // namespace blizzard::lab

#endif  // BLIZZARD_ENGINE_LAB_FAMILIES_H_
