#ifndef BLIZZARD_ENGINE_LAB_TRAPS_H_
#define BLIZZARD_ENGINE_LAB_TRAPS_H_

#include <vector>

#include "engine/lab/mistakes.h"

// Small cases that expose known mistakes. They are the same on every call.
namespace blizzard::lab {

struct Trap {
  const Mistake* mistake;
  EditableCase draft;
};

// One for each known mistake, as small as a search could make it.
const std::vector<Trap>& Traps(Rules rules);

// Cases on which a program must behave as a suspect does to be called consistent with it: some
// that each suspect gets wrong, and for each pair, one on which the two differ.
std::vector<EditableCase> DistinguishingCases(const std::vector<Suspect>& suspects, Rules rules);

}  // namespace blizzard::lab

#endif  // BLIZZARD_ENGINE_LAB_TRAPS_H_
