#ifndef BLIZZARD_ENGINE_LAB_EDITABLE_CASE_H_
#define BLIZZARD_ENGINE_LAB_EDITABLE_CASE_H_

#include <cstdint>
#include <vector>

#include "blizzard/puzzle.h"
#include "engine/bounds.h"

namespace blizzard::lab {

// Marbles in spiral order, without the empty cells after the last. A mistaken program may
// hold numbers above 3, or more marbles than the board has cells.
using Line = std::vector<int>;

constexpr int Capacity(int size) { return size * size - 1; }

// A case that can be edited, and so may be illegal.
struct EditableCase {
  int size = kMinSize;
  Line line;
  std::vector<Spell> spells;

  static EditableCase Of(const Puzzle& puzzle);

  // Within all of the contest's guarantees.
  bool IsLegal() const;

  // Requires IsLegal().
  Puzzle ToPuzzle(Rules rules) const;

  // Roughly how long a plain solution takes.
  int64_t Cost() const { return int64_t{size} * size * static_cast<int64_t>(spells.size()); }

  uint64_t Fingerprint() const;

  bool operator==(const EditableCase&) const = default;
};

// Cases as the source code spells them, in three words each: N; a 0 for the shark and then the
// marbles in spiral order; and each spell's direction and distance.
std::vector<EditableCase> CompactCases(const char* words);

// A position on the spiral is the same on any board, so the inner part of a case carries over.
EditableCase OnBoard(EditableCase draft, int size);

inline bool Allows(const Bounds& bounds, const EditableCase& draft) {
  return bounds.size.Has(draft.size) && bounds.spells.Has(static_cast<int>(draft.spells.size()));
}

}  // namespace blizzard::lab

#endif  // BLIZZARD_ENGINE_LAB_EDITABLE_CASE_H_
