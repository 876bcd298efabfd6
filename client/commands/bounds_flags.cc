#include "client/commands/bounds_flags.h"

#include <absl/strings/str_cat.h>

#include "engine/text/utf8.h"

namespace blizzard::client {
namespace {

constexpr Bounds kContestBounds;

absl::Status CheckRange(const std::string& text, Range allowed) {
  if (Range::Parse(text, allowed)) return absl::OkStatus();
  return absl::InvalidArgumentError(absl::StrCat(Quoted(text), " is not an integer from ",
                                                 allowed.least, " to ", allowed.most,
                                                 ", or a range such as 3-7"));
}

// The odd sizes in the range. The ends cross if there is none.
Range OddSizes(const std::string& text) {
  const Range range = Range::Parse(text, kContestBounds.size).value();
  return {range.least | 1, (range.most - 1) | 1};
}

}  // namespace

void BoundsFlags::Declare(Flags& flags) {
  flags.Text({"--size", "N", "Only boards of this odd size, or in a range such as 3-7"}, size_);
  flags.Check("--size", [](const std::string& text) {
    absl::Status status = CheckRange(text, kContestBounds.size);
    if (!status.ok() || OddSizes(text).least <= OddSizes(text).most) return status;
    return absl::InvalidArgumentError("a board's size must be odd");
  });
  flags.Text({"--spells", "M", "Only cases with this many spells, or a range such as 1-10"},
             spells_);
  flags.Check("--spells",
              [](const std::string& text) { return CheckRange(text, kContestBounds.spells); });
}

Bounds BoundsFlags::Under(Rules rules) const {
  Bounds bounds = Bounds::Under(rules);
  if (size_) bounds.size = OddSizes(*size_);
  if (spells_) bounds.spells = Range::Parse(*spells_, kContestBounds.spells).value();
  return bounds;
}

std::vector<std::string> BoundsFlags::Notes(Rules rules) const {
  if (rules != Rules::kCodeTree || size_) return {};
  return {absl::StrCat(
      "keeping to N <= ", kCodeTreeMaxSize,
      ", a limit inferred from programs that CodeTree accepted; --size 3-49 lifts it")};
}

}  // namespace blizzard::client
