#include "service/store/batches/packed_text.h"

#include <absl/strings/str_cat.h>

#include <cstdint>
#include <string>

namespace blizzard::store {

// Byte 0 has 1 if a line feed comes first, plus 2 if one comes last. Bytes 1 and 2 are N and M.
// Each row then has four cells to a byte, from the low bits up, and ends at a whole byte. Each
// spell is one byte: 32 * d + s.
void RestorePackedText(v1::Case& test) {
  constexpr int kField = 12;
  const google::protobuf::UnknownFieldSet& unknown =
      v1::Case::GetReflection()->GetUnknownFields(test);
  if (unknown.empty() || unknown.field(0).number() != kField ||
      unknown.field(0).type() != google::protobuf::UnknownField::TYPE_LENGTH_DELIMITED)
    return;
  const std::string packed(unknown.field(0).length_delimited());
  const auto byte = [&packed](size_t i) -> size_t { return static_cast<uint8_t>(packed[i]); };
  if (packed.size() < 3) return;
  const size_t size = byte(1);
  const size_t row_bytes = (size + 3) / 4;
  const size_t first_spell = 3 + size * row_bytes;
  if (packed.size() != first_spell + byte(2)) return;

  std::string text = absl::StrCat((byte(0) & 1) != 0 ? "\n" : "", size, " ", byte(2));
  for (size_t i = 0; i < size * size; ++i) {
    const size_t column = i % size;
    text += column == 0 ? '\n' : ' ';
    text += static_cast<char>(
        '0' + (byte(3 + i / size * row_bytes + column / 4) >> 2 * (column % 4) & 3));
  }
  for (size_t i = first_spell; i < packed.size(); ++i)
    absl::StrAppend(&text, "\n", byte(i) / 32, " ", byte(i) % 32);
  test.set_text((byte(0) & 2) != 0 ? text + '\n' : text);
  test.DiscardUnknownFields();
}

}  // namespace blizzard::store
