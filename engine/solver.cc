#include "blizzard/solver.h"

#include <algorithm>

#include "engine/kernel/line_solver.h"
#include "engine/kernel/smallest_board.h"
#include "engine/spiral.h"

namespace blizzard {
namespace {

// For each spell, how many cells its transform should keep for the later spells.
// engine/kernel/line_solver.cc explains why a guess will do.
std::vector<int> GuessHorizons(const Puzzle& puzzle) {
  constexpr int kRoomForChains = 48;
  const std::span<const Spell> spells = puzzle.spells();
  const int capacity = static_cast<int>(puzzle.line().size());
  std::vector<int> horizons(spells.size());
  const int reach = puzzle.size() / 2;
  int horizon = 0;
  for (size_t i = spells.size(); i > 1; --i) {
    const Spell& spell = spells[i - 1];
    const int distance = std::min(spell.distance, reach);
    const int struck = PositionToward(spell.direction, distance) + kRoomForChains;
    // As in the look-and-say sequence, a transform lengthens most lines by about 30%.
    // Counting on 23% makes a second try rare.
    const int carried = (horizon * 13 >> 4) + distance + kRoomForChains / 4;
    horizon = std::max(struck, carried);
    horizons[i - 2] = std::min(horizon, capacity) & ~1;
  }
  return horizons;
}

// Null if this processor or this build lacks them.
const kernel::Loops* FindLoops(Kernel kernel) {
  if (kernel == Kernel::kAvx512) return kernel::Avx512Loops();
  return kernel == Kernel::kVector ? kernel::VectorLoops() : &kernel::PortableLoops();
}

const kernel::Loops& LoopsOf(Kernel kernel) {
  const kernel::Loops* const loops = FindLoops(kernel);
  return loops != nullptr ? *loops : kernel::PortableLoops();
}

}  // namespace

std::span<const Kernel> AvailableKernels() {
  static std::array kernels = {Kernel::kAvx512, Kernel::kVector, Kernel::kPortable};
  static const size_t kMissing = std::ranges::remove(kernels, nullptr, FindLoops).size();
  return std::span(kernels).first(kernels.size() - kMissing);
}

std::string_view KernelName(Kernel kernel) { return LoopsOf(kernel).name; }

Outcome Solve(const Puzzle& puzzle, Kernel kernel) {
  if (puzzle.size() == kMinSize && puzzle.starts_at_rest())
    return kernel::SolveSmallestBoard(puzzle);
  const kernel::Loops& loops = LoopsOf(kernel);
  // Dropping marbles from a short line saves less than the guess costs.
  if (std::ssize(puzzle.line()) > 2 * kernel::kStep) {
    if (const auto outcome = SolveWithin(puzzle, GuessHorizons(puzzle), loops)) return *outcome;
  }
  return *SolveWithin(puzzle, {}, loops);
}

}  // namespace blizzard
