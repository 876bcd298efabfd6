#ifndef BLIZZARD_ENGINE_LAB_FAMILIES_H_
#define BLIZZARD_ENGINE_LAB_FAMILIES_H_

#include <optional>
#include <span>
#include <string_view>

#include "engine/lab/events.h"
#include "engine/lab/random.h"

namespace blizzard::lab {

// What a case must be like; what is not set is the family's choice.
struct Shape {
  std::optional<int> size;
  std::optional<int> spells;
};

// A kind of case, aimed at an event.
struct Family {
  std::string_view name;  // Programs depend on it: never change one.
  int usual_count;        // In the default set.
  int least_size;
  int most_spells;  // Unless the shape says otherwise.
  std::optional<Event> aim;

  // A board, with the first spell if that matters. `turn` counts the family's cases.
  Draft (*start)(int size, int turn, Random& random);

  std::string_view foil;  // A known mistake that its cases should expose, if they can.
  Shape fixed;
};

std::span<const Family> Families();

// A legal case in which the family's event happens, or nothing if the shape hardly allows one.
// Every fourth turn is on the largest board.
std::optional<Draft> MakeCase(const Family& family, const Shape& shape, int turn, Random& random);

}  // namespace blizzard::lab

#endif  // BLIZZARD_ENGINE_LAB_FAMILIES_H_
