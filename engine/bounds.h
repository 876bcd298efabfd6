#ifndef BLIZZARD_ENGINE_BOUNDS_H_
#define BLIZZARD_ENGINE_BOUNDS_H_

#include <algorithm>
#include <charconv>
#include <optional>
#include <string>
#include <string_view>

#include "blizzard/puzzle.h"

namespace blizzard {

// The integers from `least` to `most`, as flags write them: "3-7", or "5" for just one.
struct Range {
  int least;
  int most;

  // Nothing unless `text` is a range that lies within `allowed`.
  static std::optional<Range> Parse(std::string_view text, Range allowed) {
    const auto number = [](std::string_view digits) {
      int value = -1;
      const char* const end = digits.data() + digits.size();
      return std::from_chars(std::to_address(digits.begin()), end, value).ptr == end ? value : -1;
    };
    const size_t dash = text.find('-');
    const Range range = {number(text.substr(0, dash)),
                         number(dash == text.npos ? text : text.substr(dash + 1))};
    const bool valid = allowed.Has(range.least) && Range{range.least, allowed.most}.Has(range.most);
    return valid ? std::optional(range) : std::nullopt;
  }

  bool Has(int value) const { return value >= least && value <= most; }
  int Nearest(int value) const { return std::clamp(value, least, most); }

  std::string Text() const {
    return std::to_string(least) + (least == most ? "" : '-' + std::to_string(most));
  }

  bool operator==(const Range&) const = default;
};

// CodeTree states no limit. Programs that it accepted size their boards for this, and fail at 27.
inline constexpr int kCodeTreeMaxSize = 25;

// The N and M that cases may have, as in a subtask. To make cases, both of N's ends must be odd.
struct Bounds {
  Range size = {kMinSize, kContestMaxSize};
  Range spells = {1, kContestMaxSpells};

  static Bounds Under(Rules rules) {
    return {{kMinSize, rules == Rules::kCodeTree ? kCodeTreeMaxSize : kContestMaxSize}};
  }

  // "N is 9, but must be 3-7", or nothing if the puzzle is within them.
  std::string FaultOf(const Puzzle& puzzle) const {
    const auto fault = [](const char* name, int value, Range range) {
      return range.Has(value) ? "" : name + std::to_string(value) + ", but must be " + range.Text();
    };
    const std::string of_size = fault("N is ", puzzle.size(), size);
    return of_size.empty() ? fault("M is ", static_cast<int>(puzzle.spells().size()), spells)
                           : of_size;
  }

  bool operator==(const Bounds&) const = default;
};

}  // namespace blizzard

#endif  // BLIZZARD_ENGINE_BOUNDS_H_
