#include "engine/spiral.h"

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
    for (ptrdiff_t step = 1; step <= side; ++step, ++out) {
      out[0] = top_left[step * row];
      out[side] = bottom_right[step - side];
      out[2 * side] = bottom_right[-step * row];
      out[3 * side] = top_left[side - step];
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
