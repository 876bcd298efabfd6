#include "engine/spiral.h"

#include <cstring>

namespace blizzard {

// Ring r has four sides of 2r cells. It starts below its top left corner, runs
// down, right, up and left, and ends in that corner.

void Unwind(int size, const uint8_t* cells, uint8_t* line) {
  uint8_t* out = line;
  const ptrdiff_t row = size;
  const ptrdiff_t rings = row / 2;
  for (ptrdiff_t ring = 1; ring <= rings; ++ring) {
    const ptrdiff_t side = 2 * ring;
    const uint8_t* top_left = &cells[(rings - ring) * (row + 1)];
    const uint8_t* bottom_right = top_left + side * (row + 1);
    // Two cells of each side at a time, so that those in a row move together.
    for (ptrdiff_t step = 1; step < side; step += 2, out += 2) {
      const auto take = [](const uint8_t* from, ptrdiff_t next, uint8_t* to) {
        const std::array<uint8_t, 2> pair = {from[0], from[next]};
        std::memcpy(to, pair.data(), pair.size());
      };
      take(top_left + step * row, row, out);
      take(bottom_right + step - side, 1, out + side);
      take(bottom_right - step * row, -row, out + 2 * side);
      take(top_left + side - step, -1, out + 3 * side);
    }
    out += 3 * side;
  }
}

std::vector<uint8_t> Unwind(int size, std::span<const uint8_t> cells) {
  std::vector<uint8_t> line(cells.size() - 1);
  Unwind(size, cells.data(), line.data());
  return line;
}

int CellAt(int size, int position) {
  int ring = 1;
  for (; position >= 8 * ring; ++ring) position -= 8 * ring;
  const int side = 2 * ring;
  const int step = position % side + 1;
  const int top_left = (size / 2 - ring) * (size + 1);
  const int bottom_right = top_left + side * (size + 1);
  const std::array<int, 4> on_side = {top_left + step * size, bottom_right + step - side,
                                      bottom_right - step * size, top_left + side - step};
  return on_side[position / side];
}

}  // namespace blizzard
