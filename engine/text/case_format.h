#ifndef BLIZZARD_ENGINE_TEXT_CASE_FORMAT_H_
#define BLIZZARD_ENGINE_TEXT_CASE_FORMAT_H_

#include <algorithm>
#include <array>
#include <cstdint>
#include <optional>

#include "blizzard/diagnostic.h"
#include "blizzard/puzzle.h"
#include "blizzard/text.h"
#include "engine/text/tokenizer.h"

// The text of one case. Its writer, WriteCase, is declared in blizzard/text.h.
namespace blizzard {

// How the text of each set of rules numbers the directions.
inline constexpr std::array kCodeTreeDirections = {Direction::kRight, Direction::kDown,
                                                   Direction::kLeft, Direction::kUp};

constexpr std::optional<Direction> DirectionFromNumber(int64_t number, Rules rules) {
  const int64_t index = rules == Rules::kBoj ? number - 1 : number;
  if (index < 0 || index > 3) return std::nullopt;
  return rules == Rules::kBoj ? static_cast<Direction>(number) : kCodeTreeDirections[index];
}

constexpr int NumberOfDirection(Direction direction, Rules rules) {
  if (rules == Rules::kBoj) return static_cast<int>(direction);
  return static_cast<int>(std::ranges::find(kCodeTreeDirections, direction) -
                          kCodeTreeDirections.begin());
}

// Reads one case from `in`, which must stand on its N, and stops after its last
// number. If N and M are alone on their line, so must each row and spell be;
// otherwise the case is one flat run of numbers, and lines do not matter.
//
// To read a whole text, use engine/text/case_reader.h.
Checked<ParsedCase> ParseCaseAt(Tokenizer& in, Rules rules);

}  // namespace blizzard

#endif  // BLIZZARD_ENGINE_TEXT_CASE_FORMAT_H_
