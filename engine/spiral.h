#ifndef BLIZZARD_ENGINE_SPIRAL_H_
#define BLIZZARD_ENGINE_SPIRAL_H_

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "blizzard/puzzle.h"

// The spiral, in closed form. A "position" counts along it from 0, which is the
// cell left of the centre; a "cell" is a row-major index into the board.
//
// The reference simulator must not use this file: it walks the spiral by itself,
// so that one mistake cannot hide in both.
namespace blizzard {

// Writes the board's cells to `line` in spiral order, without the centre.
void Unwind(int size, const uint8_t* cells, uint8_t* line);
std::vector<uint8_t> Unwind(int size, std::span<const uint8_t> cells);

// The cell at a position.
int CellAt(int size, int position);

// For each direction, how far along the spiral its nearest cell is, counting from 1.
inline constexpr std::array<int, 4> kCellsToNearest = {7, 3, 1, 5};

// The position that lies `distance` cells from the centre, on a board of any size.
constexpr int PositionToward(Direction direction, int distance) {
  return (kCellsToNearest[static_cast<int>(direction) - 1] + 4 * (distance - 1)) * distance - 1;
}

}  // namespace blizzard

#endif  // BLIZZARD_ENGINE_SPIRAL_H_
