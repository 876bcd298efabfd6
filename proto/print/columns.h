#ifndef BLIZZARD_PROTO_PRINT_COLUMNS_H_
#define BLIZZARD_PROTO_PRINT_COLUMNS_H_

#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace blizzard {

enum class Colour : uint8_t { kPlain, kGreen, kYellow, kRed, kBold };

// The terminal columns that printable UTF-8 takes: two for a Korean syllable.
int DisplayWidth(std::string_view text);

// Aligns rows of text for a terminal, and escapes whatever could steer one.
class Columns {
 public:
  struct Cell {
    std::string text;
    Colour colour = Colour::kPlain;
  };
  using Row = std::vector<Cell>;

  // `alignment` has a letter for each column: 'l' for left, or 'r' for right.
  Columns(std::string alignment, bool colour)
      : alignment_(std::move(alignment)), colour_(colour), widths_(alignment_.size()) {}

  void Add(Row row);
  void AddHeader(const std::vector<std::string>& titles);

  // A row of a label and its value, unless that is empty.
  void AddField(std::string label, Cell value);

  size_t waiting() const { return rows_.size(); }

  // Appends the rows added since the last call. Columns only ever get wider, so
  // that a long table written in parts stays aligned where it can.
  void Write(std::string& out);

  std::string Painted(const Cell& cell) const;

 private:
  const std::string alignment_;
  const bool colour_;
  std::vector<int> widths_;
  std::vector<Row> rows_;
};

}  // namespace blizzard

#endif  // BLIZZARD_PROTO_PRINT_COLUMNS_H_
