#ifndef BLIZZARD_ENGINE_KERNEL_SMALLEST_BOARD_H_
#define BLIZZARD_ENGINE_KERNEL_SMALLEST_BOARD_H_

#include "blizzard/puzzle.h"

namespace blizzard::kernel {

// Requires N = 3, and a puzzle that starts at rest.
Outcome SolveSmallestBoard(const Puzzle& puzzle);

}  // namespace blizzard::kernel

#endif  // BLIZZARD_ENGINE_KERNEL_SMALLEST_BOARD_H_
