#ifndef BLIZZARD_SERVICE_REPORT_REPLAY_TEXT_H_
#define BLIZZARD_SERVICE_REPORT_REPLAY_TEXT_H_

#include <string>

#include "blizzard/puzzle.h"
#include "blizzard/v1/judge_service.pb.h"
#include "engine/lab/replay.h"

namespace blizzard::service {

// For a terminal, in the style that the request asks for. With a mistake, it has the right and the
// wrong play side by side, from the step before they differ.
std::string ReplayText(const Puzzle& puzzle, const lab::Replay& replay,
                       const v1::ExplainRequest& style);

// "The score is 20.", followed by the score with the replay's mistake if it has one.
std::string ReplayOutcome(const lab::Replay& replay);

}  // namespace blizzard::service

#endif  // BLIZZARD_SERVICE_REPORT_REPLAY_TEXT_H_
