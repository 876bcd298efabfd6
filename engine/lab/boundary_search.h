#ifndef BLIZZARD_ENGINE_LAB_BOUNDARY_SEARCH_H_
#define BLIZZARD_ENGINE_LAB_BOUNDARY_SEARCH_H_

#include <cstdint>
#include <vector>

#include "engine/lab/editable_case.h"

namespace blizzard::lab {

// In the default set.
inline constexpr int kBoundaryCount = 76;

// The cases that a long search ended with. docs/contributing.md says how to search on.
std::vector<EditableCase> Corpus();

struct SearchOptions {
  uint64_t seed = 1;
  Rules rules = Rules::kBoj;
  Bounds bounds;
  double effort = 1;  // In proportion to the time that it takes.
};

// Up to kBoundaryCount small cases that together catch the known mistakes and the mutants that are
// not held out. Those that catch most come first, and at most three have the same score.
//
// It is a random walk from the corpus, or from random cases where the bounds rule that out. A step
// is kept only if every caught mutant stays caught, so each seed gives other cases that catch as
// many. The result does not depend on the machine's speed.
std::vector<EditableCase> BoundaryCases(const SearchOptions& options);

}  // namespace blizzard::lab

#endif  // BLIZZARD_ENGINE_LAB_BOUNDARY_SEARCH_H_
