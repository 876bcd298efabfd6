#ifndef BLIZZARD_ENGINE_LAB_VARIATION_H_
#define BLIZZARD_ENGINE_LAB_VARIATION_H_

#include "engine/lab/draft.h"
#include "engine/lab/random.h"

// The moves of the searches among small cases. Both give legal cases within the bounds.
namespace blizzard::lab {

// Narrows `bounds` to the few smallest boards and the fewest spells on which all can happen.
Bounds SmallEnd(Bounds bounds);

// A case of any family, whose line often ends on a boundary.
Draft RandomCase(const Bounds& bounds, Random& random);

// A case that differs from `draft` in a marble, a run or some spells.
Draft Vary(const Draft& draft, const Bounds& bounds, Random& random);

}  // namespace blizzard::lab

#endif  // BLIZZARD_ENGINE_LAB_VARIATION_H_
