#ifndef BLIZZARD_SERVICE_INPUT_PAIRING_H_
#define BLIZZARD_SERVICE_INPUT_PAIRING_H_

#include <compare>
#include <cstdint>
#include <deque>

#include "service/input/search.h"

namespace blizzard::service {

// An input and one of its answer files, as indices into Candidates.
struct Pair {
  uint32_t input;
  uint32_t answer;

  auto operator<=>(const Pair&) const = default;
};

// Pairs each answer file with the input in its folder that has the same stem, or else with the most
// similar input that has the same key (see FileRole). An input whose role is not certain gets only
// an answer that no certain input matches. The pairs are sorted.
std::deque<Pair> PairUp(const Candidates& found);

}  // namespace blizzard::service

#endif  // BLIZZARD_SERVICE_INPUT_PAIRING_H_
