#ifndef BLIZZARD_PUZZLE_H_
#define BLIZZARD_PUZZLE_H_

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "blizzard/diagnostic.h"

namespace blizzard {

// What the contest guarantees. Larger puzzles draw a warning.
inline constexpr int kContestMaxSize = 49;
inline constexpr int kContestMaxSpells = 100;

// What the engine accepts. Within these limits every score fits an int32_t.
inline constexpr int kMinSize = 3;
inline constexpr int kMaxSize = 499;
inline constexpr int kMaxSpells = 1000;

inline constexpr int kMaxMarble = 3;
inline constexpr int kExplodingRun = 4;

enum class Rules : uint8_t {
  kBoj,       // Baekjoon 21611.
  kCodeTree,  // "Maze Tower Defense": struck marbles score too.
};

// The values are Baekjoon's numbering. 32 bits, so that 257 from the wire cannot
// wrap round to a valid one. NOLINTNEXTLINE(performance-enum-size)
enum class Direction : int32_t { kUp = 1, kDown = 2, kLeft = 3, kRight = 4 };

struct Spell {
  Direction direction;
  int32_t distance;

  bool operator==(const Spell&) const = default;
};

// What casting all the spells of a puzzle gives.
struct Outcome {
  int32_t score = 0;
  std::array<int32_t, kMaxMarble> exploded = {};  // Of marbles 1, 2 and 3.

  bool operator==(const Outcome&) const = default;
};

// A board and its spells, known to be valid. Immutable, so threads may share it.
class Puzzle {
 public:
  // `cells` is the board in row-major order, with 0 for an empty cell. An error
  // names the first cell or spell at fault.
  static Checked<Puzzle> Create(int size, std::vector<uint8_t> cells, std::vector<Spell> spells,
                                Rules rules = Rules::kBoj);

  int size() const { return size_; }
  Rules rules() const { return rules_; }
  std::span<const uint8_t> cells() const {
    return std::span(cells_).first((cells_.size() + 1) / 2);
  }
  std::span<const Spell> spells() const { return spells_; }

  // The cells in spiral order, without the centre.
  std::span<const uint8_t> line() const { return std::span(cells_).last(cells_.size() / 2); }

  // The contest's guarantees that this puzzle breaks, one for each code. Empty
  // for a legal puzzle.
  const std::vector<Diagnostic>& warnings() const { return warnings_; }

  // Whether the board starts with neither a gap nor a run of four.
  bool starts_at_rest() const { return starts_at_rest_; }

 private:
  Puzzle(int size, std::vector<uint8_t>&& cells, std::vector<Spell>&& spells, Rules rules);

  int size_;
  Rules rules_;
  bool starts_at_rest_;
  std::vector<uint8_t> cells_;  // In row-major order, and then the line.
  std::vector<Spell> spells_;
  std::vector<Diagnostic> warnings_;
};

// The checks that Puzzle::Create makes, for readers that must refuse a number
// before they narrow it or allocate for it. `cell` and `spell` count from 0.
std::optional<Diagnostic> CheckDimensions(int64_t size, int64_t spell_count);
std::optional<Diagnostic> CheckCell(int size, int cell, int64_t value);
std::optional<Diagnostic> CheckDistance(int spell, int64_t distance);

}  // namespace blizzard

#endif  // BLIZZARD_PUZZLE_H_
