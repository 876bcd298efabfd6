// The line of a board with N = 3 fits one register, a byte a marble. A kernel would spend its time
// waiting to read what it has just written.

#include "engine/kernel/smallest_board.h"

#include <bit>
#include <cstdint>

#include "engine/kernel/word.h"
#include "engine/spiral.h"

namespace blizzard::kernel {
namespace {

int MarbleAt(uint64_t line, int position) { return static_cast<int>(line >> 8 * position & 3); }

uint64_t Without(uint64_t line, int first, int count) {
  const uint64_t before = (uint64_t{1} << 8 * first) - 1;
  return (line & before) | (line >> 8 * count & ~before);
}

// Turns each byte of 1 to 3 into 1.
uint64_t WhereNotZero(uint64_t bytes) { return (bytes | bytes >> 1) & EveryByte(1); }

// At most seven marbles are left after a strike, so only one run can explode, and there is no
// chain.
uint64_t Exploded(uint64_t line, Outcome& outcome) {
  const uint64_t differs = (line ^ line >> 8) | (line ^ line >> 16) | (line ^ line >> 24);
  const uint64_t fours = WhereNotZero(line) & ~WhereNotZero(differs);
  if (fours == 0) return line;
  const int first = std::countr_zero(fours) / 8;
  const int marble = MarbleAt(line, first);
  const int length = Repeats(line >> 8 * first, static_cast<uint8_t>(marble));
  outcome.exploded[marble - 1] += length;
  outcome.score += marble * length;
  return Without(line, first, length);
}

uint64_t Transformed(uint64_t line) {
  uint64_t ends = WhereNotZero(line ^ line >> 8);  // Of runs.
  uint64_t pairs = 0;
  for (int shift = 0, last = -8; shift < 64; shift += 16, ends &= ends - 1) {
    const int end = std::countr_zero(ends | uint64_t{1} << 56);
    const uint64_t pair = (line >> end & 3) << 8 | (end - last) / 8;
    pairs |= (pair & -static_cast<uint64_t>(ends != 0)) << shift;
    last = end;
  }
  return pairs;
}

}  // namespace

Outcome SolveSmallestBoard(const Puzzle& puzzle) {
  Outcome outcome;
  uint64_t line = LoadWord(puzzle.line().data());
  for (const Spell& spell : puzzle.spells()) {
    const int position = PositionToward(spell.direction, 1);
    if (puzzle.rules() == Rules::kCodeTree) outcome.score += MarbleAt(line, position);
    line = Exploded(Without(line, position, 1), outcome);
    if (line == 0 || &spell == &puzzle.spells().back()) break;
    line = Transformed(line);
  }
  return outcome;
}

}  // namespace blizzard::kernel
