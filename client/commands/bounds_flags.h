#ifndef BLIZZARD_CLIENT_COMMANDS_BOUNDS_FLAGS_H_
#define BLIZZARD_CLIENT_COMMANDS_BOUNDS_FLAGS_H_

#include <optional>
#include <string>
#include <vector>

#include "client/commands/command_line.h"
#include "engine/bounds.h"

namespace blizzard::client {

// --size and --spells, which each take a number or a range.
class BoundsFlags {
 public:
  void Declare(Flags& flags);

  // What the flags say, and for the rest what the rules do.
  Bounds Under(Rules rules) const;

  // What the flags say, and for the rest the contest's limits.
  Bounds given() const { return Under(Rules::kBoj); }

  // Tells the user of a limit that is only inferred.
  std::vector<std::string> Notes(Rules rules) const;

 private:
  std::optional<std::string> size_;
  std::optional<std::string> spells_;
};

}  // namespace blizzard::client

#endif  // BLIZZARD_CLIENT_COMMANDS_BOUNDS_FLAGS_H_
