#ifndef BLIZZARD_ENGINE_KERNEL_LINE_SOLVER_H_
#define BLIZZARD_ENGINE_KERNEL_LINE_SOLVER_H_

#include <optional>
#include <span>

#include "blizzard/puzzle.h"
#include "engine/kernel/kernel.h"

namespace blizzard::kernel {

// Solves the puzzle while keeping only the first horizons[i] marbles after spell i.
// Gives the right outcome, or nothing if a dropped marble might have mattered. Each
// horizon must be even and fit the board; with none, nothing is dropped.
std::optional<Outcome> SolveWithin(const Puzzle& puzzle, std::span<const int> horizons,
                                   const Loops& loops);

}  // namespace blizzard::kernel

#endif  // BLIZZARD_ENGINE_KERNEL_LINE_SOLVER_H_
