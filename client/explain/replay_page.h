#ifndef BLIZZARD_CLIENT_EXPLAIN_REPLAY_PAGE_H_
#define BLIZZARD_CLIENT_EXPLAIN_REPLAY_PAGE_H_

#include <absl/status/statusor.h>

#include <string>

#include "engine/lab/replay.h"

namespace blizzard::client {

// One HTML file that needs no other. INVALID_ARGUMENT if the case is too large for a page.
absl::StatusOr<std::string> ReplayPage(const std::string& name, const Puzzle& puzzle,
                                       const lab::Replay& replay);

}  // namespace blizzard::client

#endif  // BLIZZARD_CLIENT_EXPLAIN_REPLAY_PAGE_H_
