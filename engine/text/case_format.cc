#include "engine/text/case_format.h"

#include <iterator>
#include <limits>

#include "blizzard/codes.h"
#include "engine/text/counted.h"

namespace blizzard {
namespace {

using std::to_string;
using MaybeError = std::optional<Diagnostic>;

class CaseParser {
 public:
  CaseParser(Tokenizer& in, Rules rules) : in_(in), rules_(rules), header_line_(in.line()) {}

  Checked<ParsedCase> Parse() {
    MaybeError error = ReadHeader();
    if (!error) error = ReadRows();
    if (!error) error = ReadSpells();
    if (error) {
      if (error->line == 0) error->line = line_;
      return *std::move(error);
    }
    Checked<Puzzle> puzzle = Puzzle::Create(size_, std::move(cells_), std::move(spells_), rules_);
    if (!puzzle.ok()) return puzzle.error();
    std::vector<Diagnostic> warnings;
    for (const Diagnostic& warning : puzzle->warnings())
      warnings.emplace_back(warning).line = LineOf(warning);
    return ParsedCase{std::move(*puzzle), std::move(warnings)};
  }

 private:
  // Where the number at `index` stands, counting from the first cell. Rows and spells that each
  // follow on the next line need none.
  struct LineMark {
    LineMark(int number, int64_t on_line) : index(number), line(on_line) {}

    int index;
    int64_t line;
  };

  MaybeError ReadHeader() {
    std::array<int64_t, 2> header = {};
    if (const auto plain = in_.TakePlainPair()) {
      header = {plain.first, plain.second};
    } else {
      for (int64_t& number : header) {
        if (!in_.SeekOnLine()) {
          return Diagnostic{.code = codes::kBadHeader,
                            .message = "a case starts with N and M on one line, but M is missing"};
        }
        const Token token = in_.Take();
        if (!token.integer()) return NotAnInteger(token, line_);
        number = token.value;
      }
      flat_ = in_.SeekOnLine();
    }
    if (auto error = CheckDimensions(header[0], header[1])) return error;
    size_ = static_cast<int>(header[0]);
    spell_count_ = static_cast<int>(header[1]);
    const size_t cells = static_cast<size_t>(size_) * size_;
    cells_.reserve(2 * cells);  // The puzzle keeps its line after them.
    cells_.resize(cells);
    spells_.resize(spell_count_);
    return std::nullopt;
  }

  MaybeError ReadRows() {
    for (int row = 0; row < size_; ++row) {
      if (auto error = ReadRow(row)) return error;
    }
    return std::nullopt;
  }

  MaybeError ReadRow(int row) {
    const int first = row * size_;
    const std::span<uint8_t> cells(&cells_[first], size_);
    if (!flat_ && SeekNumber(first) && in_.TakeCleanRow(cells)) {
      if (row != size_ / 2 || cells[row] == 0) return std::nullopt;
      return CheckCell(size_, first + row, cells[row]);
    }
    numbers_.resize(size_);
    int found = 0;
    if (auto error = ReadGroup(first, numbers_, found)) return error;
    if (found != size_) return WrongRowLength(row, found);
    for (int column = 0; column < size_; ++column) {
      if (auto error = CheckCell(size_, first + column, numbers_[column])) {
        error->line = LineOfNumber(first + column);
        return error;
      }
      cells[column] = static_cast<uint8_t>(numbers_[column]);
    }
    return std::nullopt;
  }

  // Reads the spells from `first` on for as long as they are clean and valid, and counts them.
  int TakeCleanSpells(int first) {
    if (flat_) return 0;
    const int taken = in_.TakeCleanPairs(
        spell_count_ - first,
        [spells = spells_.data() + first, rules = rules_](int index, int number, int distance) {
          const std::optional<Direction> direction = DirectionFromNumber(number, rules);
          if (!direction || distance == 0) return false;
          spells[index] = {*direction, distance};
          return true;
        });
    line_ += taken;
    return taken;
  }

  MaybeError ReadSpells() {
    for (int spell = TakeCleanSpells(0); spell < spell_count_;
         spell += 1 + TakeCleanSpells(spell + 1)) {
      const int first = size_ * size_ + 2 * spell;
      std::array<int64_t, 2> numbers = {};
      int found = 0;
      if (auto error = ReadGroup(first, numbers, found)) return error;
      if (found != 2) return WrongSpellLength(spell, found);
      const std::optional<Direction> direction = DirectionFromNumber(numbers[0], rules_);
      if (!direction) return BadDirection(spell, numbers[0], LineOfNumber(first));
      if (numbers[1] < 1) return CheckDistance(spell, numbers[1]);
      if (numbers[1] > std::numeric_limits<int32_t>::max()) return HugeDistance(spell, numbers[1]);
      spells_[spell] = {*direction, static_cast<int32_t>(numbers[1])};
    }
    return std::nullopt;
  }

  // Reads a row or a spell: the next line or, in a flat run, as many numbers as
  // fit `numbers`. `found` counts the numbers seen, which may be more or fewer.
  MaybeError ReadGroup(int first, std::span<int64_t> numbers, int& found) {
    for (bool more = SeekNumber(first); more;) {
      const Token token = in_.Take();
      if (!token.integer()) return NotAnInteger(token, line_);
      if (found < std::ssize(numbers)) numbers[found] = token.value;
      ++found;
      more = flat_ ? found < std::ssize(numbers) && SeekNumber(first + found) : in_.SeekOnLine();
    }
    return std::nullopt;
  }

  [[gnu::always_inline]] bool SeekNumber(int index) {
    if (!in_.Seek()) return false;
    if (in_.line() != line_ + (flat_ ? 0 : 1)) marks_.emplace_back(index, in_.line());
    line_ = in_.line();
    return true;
  }

  int64_t LineOfNumber(int index) const {
    const auto after = std::ranges::upper_bound(marks_, index, {}, &LineMark::index);
    const LineMark mark =
        after == marks_.begin() ? LineMark(0, header_line_ + (flat_ ? 0 : 1)) : *std::prev(after);
    return flat_ ? mark.line : mark.line + GroupOf(index) - GroupOf(mark.index);
  }

  // How many rows and spells come before the number at `index`.
  int GroupOf(int index) const {
    return index < size_ * size_ ? index / size_ : size_ + (index - size_ * size_) / 2;
  }

  int64_t LineOf(const Diagnostic& warning) const {
    if (warning.row > 0) return LineOfNumber((warning.row - 1) * size_ + warning.column - 1);
    if (warning.spell > 0) return LineOfNumber(size_ * size_ + 2 * warning.spell - 1);
    return header_line_;
  }

  Diagnostic WrongRowLength(int row, int found) const {
    if (flat_ || found == 0) {
      return {.code = codes::kMissingCells,
              .message = "the board ends after " + Counted(row * size_ + found, "cell") + " of " +
                         to_string(size_ * size_),
              .row = row + 1};
    }
    return {.code = codes::kBadRow,
            .message = "row " + to_string(row + 1) + " has " + Counted(found, "cell") +
                       ", but N is " + to_string(size_),
            .row = row + 1};
  }

  Diagnostic WrongSpellLength(int spell, int found) const {
    if (found == 0) {
      return {
          .code = codes::kMissingSpells,
          .message = Counted(spell_count_, "spell") + " announced, " + to_string(spell) + " found",
          .spell = spell + 1};
    }
    return {.code = codes::kBadSpell,
            .message = "spell " + to_string(spell + 1) + " has " + Counted(found, "number") +
                       ", but needs two: direction and distance",
            .spell = spell + 1};
  }

  static Diagnostic HugeDistance(int spell, int64_t distance) {
    return {.code = codes::kBadDistance,
            .message = "spell " + to_string(spell + 1) + " has distance " + to_string(distance) +
                       ", which does not fit 32 bits",
            .spell = spell + 1};
  }

  Diagnostic BadDirection(int spell, int64_t number, int64_t line) const {
    const bool boj = rules_ == Rules::kBoj;
    std::string message = "spell " + to_string(spell + 1) + " has direction " + to_string(number) +
                          ", but it must be " + (boj ? "1 to 4" : "0 to 3");
    if (DirectionFromNumber(number, boj ? Rules::kCodeTree : Rules::kBoj)) {
      message += boj ? "; for a CodeTree case, use --rules codetree"
                     : "; for a Baekjoon case, use --rules boj";
    }
    return {.code = codes::kBadDirection,
            .message = std::move(message),
            .line = line,
            .spell = spell + 1};
  }

  Tokenizer& in_;
  const Rules rules_;
  const int64_t header_line_;
  int64_t line_ = header_line_;  // Of the last token.
  bool flat_ = false;
  int size_ = 0;
  int spell_count_ = 0;
  std::vector<uint8_t> cells_;
  std::vector<Spell> spells_;
  std::vector<int64_t> numbers_;  // A row that is not clean, before it is checked.
  std::vector<LineMark> marks_;
};

}  // namespace

Checked<ParsedCase> ParseCaseAt(Tokenizer& in, Rules rules) {
  return CaseParser(in, rules).Parse();
}

std::string WriteCase(const Puzzle& puzzle) {
  std::string text;
  const auto write_pair = [&text](size_t first, size_t second) {
    text += std::to_string(first) + ' ' + std::to_string(second) + '\n';
  };
  write_pair(puzzle.size(), puzzle.spells().size());
  int written = 0;
  for (const uint8_t cell : puzzle.cells()) {
    text += static_cast<char>('0' + cell);
    text += ++written % puzzle.size() == 0 ? '\n' : ' ';
  }
  for (const Spell& spell : puzzle.spells()) {
    write_pair(NumberOfDirection(spell.direction, puzzle.rules()), spell.distance);
  }
  return text;
}

}  // namespace blizzard
