#ifndef BLIZZARD_ENGINE_BOUNDS_H_
#define BLIZZARD_ENGINE_BOUNDS_H_

#include <string>

#include "blizzard/puzzle.h"
#include "engine/text/range.h"

namespace blizzard {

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
