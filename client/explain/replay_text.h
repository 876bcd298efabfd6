#ifndef BLIZZARD_CLIENT_EXPLAIN_REPLAY_TEXT_H_
#define BLIZZARD_CLIENT_EXPLAIN_REPLAY_TEXT_H_

#include <absl/status/status.h>

#include <string>
#include <vector>

#include "client/report/console.h"
#include "engine/lab/replay.h"

namespace blizzard::client {

// In the order of Phase.
std::vector<std::string> PhaseNames();

struct ReplayStyle {
  std::vector<std::string> phases;  // Those to show.
  bool as_line = false;             // The marbles in spiral order, in place of the board.
};

// With a mistake, both sides from the step before they part.
absl::Status PrintReplay(const Puzzle& puzzle, const lab::Replay& replay, const ReplayStyle& style,
                         Console& console);

// "The score is 20.", with what the mistake makes of it.
std::string ReplayOutcome(const lab::Replay& replay);

}  // namespace blizzard::client

#endif  // BLIZZARD_CLIENT_EXPLAIN_REPLAY_TEXT_H_
