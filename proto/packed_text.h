#ifndef BLIZZARD_PROTO_PACKED_TEXT_H_
#define BLIZZARD_PROTO_PACKED_TEXT_H_

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "proto/chunk.h"

// Case.packed_text, whose format is in the schema. It is a case's text in a seventh of the room,
// and reading it takes no parsing. It stands for exactly that text.
namespace blizzard {

// Nothing unless the text has the plain layout. Its numbers need not be valid.
std::optional<std::string> PackText(std::string_view text);

// Each changes the form of those texts that have the other.
void PackTexts(Cases& cases);
void UnpackText(v1::Case& test);

struct UnpackedText {
  // Nothing if `packed` breaks the format.
  static std::optional<UnpackedText> From(std::string_view packed);

  std::string Text() const;

  int size = 0;
  std::vector<uint8_t> cells;
  std::vector<std::pair<uint8_t, uint8_t>> spells;  // The two numbers of each line.
  bool blank_before = false;
  bool feed_after = false;
};

// The case's text, in whichever of the two forms it came. Empty if it has none.
std::string TextOfCase(const v1::Case& test);

}  // namespace blizzard

#endif  // BLIZZARD_PROTO_PACKED_TEXT_H_
