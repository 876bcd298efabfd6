#ifndef BLIZZARD_ENGINE_KERNEL_SMALLEST_BOARD_H_
#define BLIZZARD_ENGINE_KERNEL_SMALLEST_BOARD_H_

#include <bit>
#include <cstdint>

#include "blizzard/puzzle.h"
#include "engine/kernel/word.h"
#include "engine/spiral.h"

namespace blizzard::kernel {

// Solves a puzzle with N = 3 that starts at rest. Its line fits one register, where a kernel would
// spend its time waiting to read what it has just written. At most seven marbles are left after a
// strike, so only one run can explode, and there is no chain.
inline Outcome SolveSmallestBoard(const Puzzle& puzzle) {
  const auto without = [](uint64_t line, int first, int count) {
    const uint64_t before = (uint64_t{1} << 8 * first) - 1;
    return (line & before) | (line >> 8 * count & ~before);
  };
  const auto first_run = [](uint64_t line) { return Repeats(line, static_cast<uint8_t>(line)); };
  Outcome outcome;
  uint64_t line = LoadWord(puzzle.line().data());
  for (const Spell& spell : puzzle.spells()) {
    if (line == 0) break;
    const int position = PositionToward(spell.direction, 1);
    if (puzzle.rules() == Rules::kCodeTree)
      outcome.score += static_cast<int>(line >> 8 * position & 3);
    line = without(line, position, 1);

    const uint64_t differs = (line ^ line >> 8) | (line ^ line >> 16) | (line ^ line >> 24);
    if (const uint64_t fours = (line | line >> 1) & ~(differs | differs >> 1) & EveryByte(1)) {
      const int first = std::countr_zero(fours) / 8;
      const int marble = static_cast<int>(line >> 8 * first & 3);
      const int length = first_run(line >> 8 * first);
      outcome.exploded[marble - 1] += length;
      outcome.score += marble * length;
      line = without(line, first, length);
    }

    // A bit for each marble that ends a run. Each of the first four becomes a pair.
    const uint64_t changes = line ^ line >> 8;
    uint64_t ends = (changes | changes >> 1) & EveryByte(1);
    uint64_t pairs = 0;
    for (int shift = 0, last = -8; shift < 64; shift += 16, ends &= ends - 1) {
      const int end = std::countr_zero(ends | uint64_t{1} << 56);
      const uint64_t pair = (line >> end & 3) << 8 | (end - last) / 8;
      pairs |= (pair & -static_cast<uint64_t>(ends != 0)) << shift;
      last = end;
    }
    line = pairs;
  }
  return outcome;
}

}  // namespace blizzard::kernel

#endif  // BLIZZARD_ENGINE_KERNEL_SMALLEST_BOARD_H_
