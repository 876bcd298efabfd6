#ifndef BLIZZARD_CLIENT_TERMINAL_REPLAY_TEXT_H_
#define BLIZZARD_CLIENT_TERMINAL_REPLAY_TEXT_H_

#include <absl/status/status.h>

#include <string>
#include <vector>

#include "client/terminal/console.h"
#include "engine/lab/replay.h"

namespace blizzard::client {

// In the order of Phase.
std::vector<std::string> PhaseNames();

struct ReplayStyle {
  std::vector<std::string> phases;  // Those to show.
  bool as_line = false;             // The marbles in spiral order, in place of the board.
};

// With a mistake, prints the right and the wrong play side by side, from the step before they
// differ.
absl::Status PrintReplay(const Puzzle& puzzle, const lab::Replay& replay, const ReplayStyle& style,
                         Console& console);

// "The score is 20.", followed by the score with the replay's mistake if it has one.
std::string ReplayOutcome(const lab::Replay& replay);

}  // namespace blizzard::client

#endif  // BLIZZARD_CLIENT_TERMINAL_REPLAY_TEXT_H_
