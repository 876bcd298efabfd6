#include "proto/files/packing.h"

#include <endian.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstring>
#include <utility>

namespace blizzard {
namespace {

// A quad is four cells of a board's text, each with a space after it, as in "0 3 1 2 ". It fits one
// byte, with the first cell in the lowest two bits.
constexpr size_t kQuadBytes = 8;

// The text's difference from four empty cells.
uint64_t CellsAt(const char* text) {
  constexpr uint64_t kFourEmptyCells = 0x2030'2030'2030'2030;
  uint64_t word = 0;
  std::memcpy(&word, text, sizeof(word));
  return le64toh(word) ^ kFourEmptyCells;
}

bool IsQuad(uint64_t cells) { return (cells & ~uint64_t{0x0003'0003'0003'0003}) == 0; }

// The product has a copy of each cell in bits 42 to 49.
char Gather(uint64_t cells) { return static_cast<char>(cells * 0x0400'1000'4001 >> 42); }

constexpr size_t kMaxInBlock = 255;

constexpr std::array<std::array<char, kQuadBytes>, 256> kQuadTexts = [] {
  std::array<std::array<char, kQuadBytes>, 256> texts = {};
  for (size_t quad = 0; quad < texts.size(); ++quad) {
    for (size_t i = 0; i < kQuadBytes; i += 2) {
      texts[quad][i] = static_cast<char>('0' + (quad >> i & 3));
      texts[quad][i + 1] = ' ';
    }
  }
  return texts;
}();

size_t CountPlainBytes(std::string_view bytes) {
  const size_t most = std::min(bytes.size(), kMaxInBlock);
  const size_t starts = std::min(most, bytes.size() - std::min(bytes.size(), kQuadBytes - 1));
#pragma GCC unroll 4
  for (size_t i = 0; i < starts; ++i) {
    if (IsQuad(CellsAt(&bytes[i]))) return i;
  }
  return most;
}

}  // namespace

void Pack(std::string_view bytes, std::string& packed) {
  // Only the last block, and those full of plain bytes, can be longer than their text.
  const size_t before = packed.size();
  packed.resize(before + bytes.size() + 2 * (bytes.size() / kMaxInBlock + 1));
  char* out = &packed[before];
  const char* in = bytes.data();
  const char* const end = in + bytes.size();
  while (in != end) {
    const size_t plain = CountPlainBytes({in, end});
    *out++ = static_cast<char>(plain);
    out = std::copy_n(in, plain, out);
    in += plain;
    char* const count = out++;
    for (const char* const last = out + std::min((end - in) / kQuadBytes, kMaxInBlock);
         out != last && IsQuad(CellsAt(in)); in += kQuadBytes) {
      *out++ = Gather(CellsAt(in));
    }
    *count = static_cast<char>(out - count - 1);
  }
  packed.resize(out - packed.data());
}

std::optional<std::string_view> Unpack(std::string_view packed, std::string& buffer) {
  size_t size = 0;
  const auto take_counted = [&packed]() -> std::optional<std::string_view> {
    if (packed.empty() || static_cast<uint8_t>(packed[0]) >= packed.size()) return std::nullopt;
    const std::string_view taken = packed.substr(1, static_cast<uint8_t>(packed[0]));
    packed.remove_prefix(1 + taken.size());
    return taken;
  };
  while (!packed.empty()) {
    const std::optional<std::string_view> plain = take_counted();
    const std::optional<std::string_view> quads = take_counted();
    if (!plain || !quads) return std::nullopt;
    const size_t start = std::exchange(size, size + plain->size() + kQuadBytes * quads->size());
    if (buffer.size() < size) buffer.resize(size);
    char* out = std::copy(plain->begin(), plain->end(), &buffer[start]);
    for (const char quad : *quads) {
      std::memcpy(out, kQuadTexts[static_cast<uint8_t>(quad)].data(), kQuadBytes);
      out += kQuadBytes;
    }
  }
  return std::string_view(buffer.data(), size);
}

}  // namespace blizzard
