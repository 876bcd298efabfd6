#include "blizzard/puzzle.h"

#include <algorithm>
#include <iterator>

#include "blizzard/codes.h"
#include "engine/spiral.h"
#include "engine/text/counted.h"

namespace blizzard {
namespace {

using std::to_string;

std::optional<Diagnostic> CheckCells(int size, std::span<const uint8_t> cells) {
  if (std::ssize(cells) != int64_t{size} * size) {
    return Diagnostic{.code = codes::kBadCellCount,
                      .message = "a board of size " + to_string(size) + " has " +
                                 Counted(int64_t{size} * size, "cell") + ", but " +
                                 to_string(cells.size()) + " are given"};
  }
  uint8_t bits = 0;
  for (const uint8_t cell : cells) bits |= cell;
  if (bits <= kMaxMarble && cells[cells.size() / 2] == 0) return std::nullopt;
  for (int cell = 0;; ++cell) {
    if (auto error = CheckCell(size, cell, cells[cell])) return error;
  }
}

std::optional<Diagnostic> CheckSpells(std::span<const Spell> spells) {
  for (int i = 0; i < std::ssize(spells); ++i) {
    const Direction direction = spells[i].direction;
    if (direction < Direction::kUp || direction > Direction::kRight) {
      return Diagnostic{.code = codes::kBadDirection,
                        .message = "spell " + to_string(i + 1) + " has direction " +
                                   to_string(static_cast<int>(direction)) +
                                   ", which is not up, down, left or right",
                        .spell = i + 1};
    }
    if (spells[i].distance < 1) return CheckDistance(i, spells[i].distance);
  }
  return std::nullopt;
}

// Branch-free, so that the compiler vectorises the check that every legal case pays for.
bool IsAtRest(std::span<const uint8_t> line) {
  uint8_t unrest = 0;
  for (size_t i = 0; i + 1 < line.size(); ++i) {
    unrest |= static_cast<uint8_t>(line[i] == 0) & static_cast<uint8_t>(line[i + 1] != 0);
  }
  for (size_t i = 0; i + 3 < line.size(); ++i) {
    const uint8_t differs =
        (line[i] ^ line[i + 1]) | (line[i] ^ line[i + 2]) | (line[i] ^ line[i + 3]);
    unrest |= static_cast<uint8_t>(differs == 0) & static_cast<uint8_t>(line[i] != 0);
  }
  return unrest == 0;
}

// Counts one more occurrence if `code` has been seen, and says whether it had.
bool CountRepeat(std::vector<Diagnostic>& warnings, std::string_view code) {
  const auto seen = std::ranges::find(warnings, code, &Diagnostic::code);
  if (seen == warnings.end()) return false;
  ++seen->count;
  return true;
}

Diagnostic AtPosition(int size, int position, std::string_view code, const std::string& what,
                      std::string_view guarantee) {
  const int cell = CellAt(size, position);
  const int row = cell / size + 1;
  const int column = cell % size + 1;
  return {.code = code,
          .message = what + " starts at row " + to_string(row) + ", column " + to_string(column) +
                     "; the contest guarantees " + std::string(guarantee),
          .row = row,
          .column = column};
}

// FindUnrest and FindExcess find where a valid puzzle breaks the contest's guarantees, and add at
// most one warning for each code. This one finds gaps and runs of four in `line`, the cells in
// spiral order.
void FindUnrest(int size, std::span<const uint8_t> line, std::vector<Diagnostic>& warnings) {
  const int length = static_cast<int>(line.size());
  for (int begin = 0, end = 0; begin < length; begin = end) {
    while (end < length && line[end] == line[begin]) ++end;
    if (line[begin] == 0) {
      if (end < length && !CountRepeat(warnings, codes::kGap)) {
        warnings.push_back(
            AtPosition(size, begin, codes::kGap, "a gap", "no empty cell before a marble"));
      }
    } else if (end - begin >= kExplodingRun && !CountRepeat(warnings, codes::kRunOfFour)) {
      warnings.push_back(AtPosition(size, begin, codes::kRunOfFour,
                                    "a run of " + Counted(end - begin, "equal marble"),
                                    "no run of four"));
    }
  }
}

// A size, a number of spells or a distance outside the contest's ranges.
void FindExcess(int size, std::span<const Spell> spells, std::vector<Diagnostic>& warnings) {
  const auto exceeds = [](const std::string& found, int limit) {
    return found + "; the contest guarantees at most " + to_string(limit);
  };
  if (size > kContestMaxSize) {
    warnings.push_back({.code = codes::kLargeBoard,
                        .message = exceeds("N is " + to_string(size), kContestMaxSize)});
  }
  if (spells.empty()) {
    warnings.push_back(
        {.code = codes::kNoSpells, .message = "M is 0; the contest guarantees at least one spell"});
  } else if (spells.size() > kContestMaxSpells) {
    warnings.push_back({.code = codes::kManySpells,
                        .message = exceeds("M is " + to_string(spells.size()), kContestMaxSpells)});
  }
  for (int i = 0; i < std::ssize(spells); ++i) {
    if (spells[i].distance > size / 2 && !CountRepeat(warnings, codes::kStrikePastEdge)) {
      warnings.push_back({.code = codes::kStrikePastEdge,
                          .message = exceeds("spell " + to_string(i + 1) + " has distance " +
                                                 to_string(spells[i].distance) + ", past the edge",
                                             size / 2),
                          .spell = i + 1});
    }
  }
}

}  // namespace

std::optional<Diagnostic> CheckDimensions(int64_t size, int64_t spell_count) {
  if (size < kMinSize || size > kMaxSize) {
    return Diagnostic{.code = codes::kBadSize,
                      .message = "N is " + to_string(size) + ", but must be " +
                                 to_string(kMinSize) + " to " + to_string(kMaxSize)};
  }
  if (size % 2 == 0) {
    return Diagnostic{.code = codes::kBadSize,
                      .message = "N is " + to_string(size) + ", but must be odd"};
  }
  if (spell_count < 0 || spell_count > kMaxSpells) {
    return Diagnostic{.code = codes::kBadSpellCount,
                      .message = "M is " + to_string(spell_count) + ", but must be 0 to " +
                                 to_string(kMaxSpells)};
  }
  return std::nullopt;
}

std::optional<Diagnostic> CheckCell(int size, int cell, int64_t value) {
  const bool centre = cell == size * size / 2;
  if (value >= 0 && value <= (centre ? 0 : kMaxMarble)) return std::nullopt;
  const int row = cell / size + 1;
  const int column = cell % size + 1;
  const std::string found =
      "row " + to_string(row) + ", column " + to_string(column) + " holds " + to_string(value);
  return Diagnostic{
      .code = centre ? codes::kCentreFilled : codes::kBadMarble,
      .message = found + (centre ? ", but the centre must be 0" : ", but a cell must be 0 to 3"),
      .row = row,
      .column = column};
}

std::optional<Diagnostic> CheckDistance(int spell, int64_t distance) {
  if (distance >= 1) return std::nullopt;
  return Diagnostic{.code = codes::kBadDistance,
                    .message = "spell " + to_string(spell + 1) + " has distance " +
                               to_string(distance) + ", but it must be at least 1",
                    .spell = spell + 1};
}

Checked<Puzzle> Puzzle::Create(int size, std::vector<uint8_t> cells, std::vector<Spell> spells,
                               Rules rules) {
  if (auto error = CheckDimensions(size, std::ssize(spells))) return *std::move(error);
  if (auto error = CheckCells(size, cells)) return *std::move(error);
  if (auto error = CheckSpells(spells)) return *std::move(error);
  return Puzzle(size, std::move(cells), std::move(spells), rules);
}

Puzzle::Puzzle(int size, std::vector<uint8_t>&& cells, std::vector<Spell>&& spells, Rules rules)
    : size_(size), rules_(rules), cells_(std::move(cells)), spells_(std::move(spells)) {
  const size_t count = cells_.size();
  cells_.resize(2 * count - 1);
  Unwind(size_, cells_.data(), &cells_[count]);
  starts_at_rest_ = IsAtRest(line());
  if (!starts_at_rest_) FindUnrest(size_, line(), warnings_);
  FindExcess(size_, spells_, warnings_);
}

}  // namespace blizzard
