#include "proto/print/columns.h"

#include <absl/strings/str_cat.h>
#include <utf8proc.h>

#include <algorithm>
#include <array>

#include "engine/text/utf8.h"

namespace blizzard {
namespace {

// A longer cell pushes only its own row out of line.
constexpr int kWidestColumn = 60;

// macOS spells a Korean syllable as two or three letters, of which only the first
// takes room.
bool JoinsKoreanSyllable(char32_t c) {
  return (c >= 0x1160 && c <= 0x11FF) || (c >= 0xD7B0 && c <= 0xD7FF);
}

}  // namespace

int DisplayWidth(std::string_view text) {
  int width = 0;
  while (!text.empty()) {
    const CodePoint c = DecodeUtf8(text);
    if (!JoinsKoreanSyllable(c.value)) width += utf8proc_charwidth(static_cast<int32_t>(c.value));
    text.remove_prefix(c.size);
  }
  return width;
}

void Columns::Add(Row row) {
  while (!row.empty() && row.back().text.empty()) row.pop_back();
  for (size_t i = 0; i < row.size(); ++i) {
    row[i].text = Printable(row[i].text);
    widths_[i] = std::clamp(DisplayWidth(row[i].text), widths_[i], kWidestColumn);
  }
  rows_.push_back(std::move(row));
}

void Columns::AddHeader(const std::vector<std::string>& titles) {
  Row row;
  for (const std::string& title : titles) row.push_back({title, Colour::kBold});
  Add(std::move(row));
}

void Columns::AddField(std::string label, Cell value) {
  if (!value.text.empty()) Add({{std::move(label), Colour::kBold}, std::move(value)});
}

void Columns::Write(std::string& out) {
  for (const Row& row : rows_) {
    for (size_t i = 0; i < row.size(); ++i) {
      const int padding = std::max(0, widths_[i] - DisplayWidth(row[i].text));
      const bool right = alignment_[i] == 'r';
      if (right) out.append(padding, ' ');
      out += Painted(row[i]);
      if (i + 1 < row.size()) out.append((right ? 0 : padding) + 2, ' ');
    }
    out += '\n';
  }
  rows_.clear();
}

std::string Columns::Painted(const Cell& cell) const {
  constexpr std::array kCodes = {0, 32, 33, 31, 1};
  if (!colour_ || cell.colour == Colour::kPlain) return cell.text;
  return absl::StrCat("\x1b[", kCodes[static_cast<int>(cell.colour)], "m", cell.text, "\x1b[0m");
}

}  // namespace blizzard
