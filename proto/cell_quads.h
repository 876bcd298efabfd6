#ifndef BLIZZARD_PROTO_CELL_QUADS_H_
#define BLIZZARD_PROTO_CELL_QUADS_H_

#include <endian.h>

#include <cstddef>
#include <cstdint>
#include <cstring>

// A quad is four cells of a board's text, each with a space after it, as in "0 3 1 2 ". It fits one
// byte, with the first cell in the lowest two bits. Messages and the database both pack text so.
namespace blizzard {

inline constexpr size_t kQuadBytes = 8;

// The text's difference from four empty cells. Bytes past `size` count as such cells' own.
inline uint64_t CellsAt(const char* text, size_t size = kQuadBytes) {
  constexpr uint64_t kFourEmptyCells = 0x2030'2030'2030'2030;
  uint64_t word = htole64(kFourEmptyCells);
  std::memcpy(&word, text, size);
  return le64toh(word) ^ kFourEmptyCells;
}

// Also true of several quads' cells joined by "|".
inline bool IsQuad(uint64_t cells) { return (cells & ~uint64_t{0x0003'0003'0003'0003}) == 0; }

// The product has a copy of each cell in bits 42 to 49.
inline char Gather(uint64_t cells) { return static_cast<char>(cells * 0x0400'1000'4001 >> 42); }

}  // namespace blizzard

#endif  // BLIZZARD_PROTO_CELL_QUADS_H_
