#include "proto/packed_text.h"

#include <array>
#include <cstring>

#include "proto/cell_quads.h"

namespace blizzard {
namespace {

constexpr size_t kHeaderBytes = 3;
constexpr int kBlankBefore = 1;
constexpr int kFeedAfter = 2;
constexpr int kDistanceBits = 5;

constexpr size_t BytesPerRow(size_t size) { return (size + 3) / 4; }

constexpr std::array<std::array<uint8_t, 4>, 256> kCellsOfByte = [] {
  std::array<std::array<uint8_t, 4>, 256> table = {};
  for (size_t i = 0; i < 4 * table.size(); ++i) table[i / 4][i % 4] = i / 4 >> 2 * (i % 4) & 3;
  return table;
}();

// Reads a text from its start. After a mismatch, `ok` is false and nothing read means anything.
struct PlainReader {
  bool Skip(char c) {
    const bool found = rest.starts_with(c);
    if (found) rest.remove_prefix(1);
    return found;
  }

  void Expect(char c) { ok = Skip(c) && ok; }

  // One that fits a byte, with no sign and no leading zero.
  int Number() {
    int number = 0;
    size_t digits = 0;
    while (digits < rest.size() && rest[digits] >= '0' && rest[digits] <= '9' &&
           number <= UINT8_MAX)
      number = 10 * number + rest[digits++] - '0';
    ok = ok && digits > 0 && number <= UINT8_MAX && (digits == 1 || rest[0] != '0');
    rest.remove_prefix(digits);
    return number;
  }

  // Requires that the row's bytes are there.
  void Row(size_t size, char* out) {
    const char* const in = rest.data();
    const size_t bytes = 2 * size - 1;
    uint64_t seen = 0;
    size_t done = 0;
    for (; done + kQuadBytes <= bytes; done += kQuadBytes) {
      const uint64_t cells = CellsAt(in + done);
      seen |= cells;
      *out++ = Gather(cells);
    }
    const uint64_t last = CellsAt(in + done, bytes - done);
    *out = Gather(last);
    ok = ok && IsQuad(seen | last);
    rest.remove_prefix(bytes);
  }

  // With the line feed before it.
  char SpellLine() {
    ok = ok && rest.size() >= 4 && rest[0] == '\n' && rest[2] == ' ';
    if (!ok) return 0;
    const auto digit = [this](size_t i) {
      return i < rest.size() ? static_cast<uint8_t>(rest[i] - '0') : 10U;
    };
    // Arithmetic, since a branch on the count of digits would often be guessed wrong.
    const auto two_digits = static_cast<unsigned>(digit(4) < 10);
    const unsigned direction = digit(1);
    const unsigned distance = digit(3) + two_digits * (9 * digit(3) + digit(4));
    ok = direction <= UINT8_MAX >> kDistanceBits && digit(3) < 10 &&
         distance >> kDistanceBits == 0 && distance >= 10 * two_digits;
    rest.remove_prefix(4 + two_digits);
    return static_cast<char>(direction << kDistanceBits | distance);
  }

  std::string_view rest;
  bool ok = true;
};

}  // namespace

std::optional<std::string> PackText(std::string_view text) {
  PlainReader in = {text};
  const bool blank_before = in.Skip('\n');
  const size_t size = in.Number();
  in.Expect(' ');
  const size_t spell_count = in.Number();
  if (!in.ok || size == 0 || in.rest.size() < 2 * size * size) return std::nullopt;
  std::string packed(kHeaderBytes + size * BytesPerRow(size) + spell_count, '\0');
  char* out = &packed[kHeaderBytes];
  for (size_t row = 0; row < size && in.ok; ++row, out += BytesPerRow(size)) {
    in.Expect('\n');
    in.Row(size, out);
  }
  for (size_t spell = 0; spell < spell_count && in.ok; ++spell) {
    *out++ = in.SpellLine();
  }
  packed[0] =
      static_cast<char>((blank_before ? kBlankBefore : 0) | (in.Skip('\n') ? kFeedAfter : 0));
  packed[1] = static_cast<char>(size);
  packed[2] = static_cast<char>(spell_count);
  if (!in.ok || !in.rest.empty()) return std::nullopt;
  return packed;
}

void PackTexts(Cases& cases) {
  for (v1::Case& test : cases) {
    if (std::optional<std::string> packed = PackText(test.text()))
      test.set_packed_text(*std::move(packed));
  }
}

std::optional<UnpackedText> UnpackedText::From(std::string_view packed) {
  if (packed.size() < kHeaderBytes) return std::nullopt;
  const auto* in = reinterpret_cast<const uint8_t*>(packed.data());
  const size_t size = in[1];
  const size_t spell_count = in[2];
  if (in[0] > (kBlankBefore | kFeedAfter) || size == 0 ||
      packed.size() != kHeaderBytes + size * BytesPerRow(size) + spell_count)
    return std::nullopt;
  UnpackedText text = {.size = in[1],
                       .blank_before = (in[0] & kBlankBefore) != 0,
                       .feed_after = (in[0] & kFeedAfter) != 0};
  in += kHeaderBytes;
  // A row's last byte writes past its end, into room that the next row then takes.
  text.cells.resize(size * size + 3);
  uint8_t* const cells = text.cells.data();
  for (size_t row = 0; row < size; ++row) {
    for (size_t column = 0; column < size; column += 4)
      std::memcpy(cells + row * size + column, kCellsOfByte[*in++].data(), 4);
  }
  text.cells.resize(size * size);
  text.spells.resize(spell_count);
  for (auto& [direction, distance] : text.spells) {
    direction = *in >> kDistanceBits;
    distance = *in++ & ((1 << kDistanceBits) - 1);
  }
  return text;
}

std::string UnpackedText::Text() const {
  std::string text =
      (blank_before ? "\n" : "") + std::to_string(size) + ' ' + std::to_string(spells.size());
  size_t end = text.size();
  text.resize(end + 2 * cells.size(), ' ');
  for (size_t i = 0; i < cells.size(); i += size) text[end + 2 * i] = '\n';
  for (const uint8_t cell : cells) text[(end += 2) - 1] = static_cast<char>('0' + cell);
  for (const auto& [direction, distance] : spells) {
    text.append({'\n', static_cast<char>('0' + direction), ' '}).append(std::to_string(distance));
  }
  if (feed_after) text += '\n';
  return text;
}

void UnpackText(v1::Case& test) {
  if (test.has_packed_text()) test.set_text(TextOfCase(test));
}

std::string TextOfCase(const v1::Case& test) {
  if (!test.has_packed_text()) return test.text();
  const std::optional<UnpackedText> unpacked = UnpackedText::From(test.packed_text());
  return unpacked ? unpacked->Text() : "";
}

}  // namespace blizzard
