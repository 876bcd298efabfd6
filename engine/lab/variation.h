#ifndef BLIZZARD_ENGINE_LAB_VARIATION_H_
#define BLIZZARD_ENGINE_LAB_VARIATION_H_

#include "engine/lab/editable_case.h"
#include "engine/lab/random.h"

// The random steps of the searches among small cases. They give legal cases.
namespace blizzard::lab {

// Narrows `bounds` to the few smallest boards and the fewest spells on which all can happen.
Bounds SmallEnd(Bounds bounds);

// A case of any family within the bounds, whose line often ends on a boundary.
EditableCase RandomCase(const Bounds& bounds, Random& random);

// A case that differs from `draft` in a marble, a run or some spells. It has the same N, and
// another M only within the bounds.
EditableCase Vary(const EditableCase& draft, const Bounds& bounds, Random& random);

}  // namespace blizzard::lab

#endif  // BLIZZARD_ENGINE_LAB_VARIATION_H_
