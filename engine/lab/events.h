#ifndef BLIZZARD_ENGINE_LAB_EVENTS_H_
#define BLIZZARD_ENGINE_LAB_EVENTS_H_

#include <bitset>
#include <cstdint>
#include <string>
#include <string_view>

#include "engine/lab/editable_case.h"

namespace blizzard::lab {

// The limits that a case can reach, and what can happen in it. A good test set has them all.
enum class Event : uint8_t {
  kSmallestBoard,
  kLargestBoard,
  kOneSpell,
  kMostSpells,
  kLargestCase,
  kFarthestUp,  // These four are in the order of Direction.
  kFarthestDown,
  kFarthestLeft,
  kFarthestRight,
  kEmptyBoard,
  kOneMarble,
  kBoardEmpties,
  kStrikeMisses,
  kLineShrinks,
  kOverflow,
  kLastCellExplodes,
  kLastSpellScores,
  kEveryMarbleExplodes,
  kLongRun,
  kDeepChain,
  kChainsMeet,
};

inline constexpr int kEventCount = static_cast<int>(Event::kChainsMeet) + 1;

using Events = std::bitset<kEventCount>;

// Programs depend on it: never change one.
std::string_view NameOf(Event event);

// The limits are those of `bounds`. A case that passes one has reached it.
std::string MeaningOf(Event event, const Bounds& bounds);

// Requires a legal case.
Events EventsOf(const EditableCase& draft, const Bounds& bounds = {});

inline bool Has(const Events& events, Event event) { return events[static_cast<int>(event)]; }

}  // namespace blizzard::lab

#endif  // BLIZZARD_ENGINE_LAB_EVENTS_H_
