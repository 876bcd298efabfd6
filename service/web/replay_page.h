#ifndef BLIZZARD_SERVICE_WEB_REPLAY_PAGE_H_
#define BLIZZARD_SERVICE_WEB_REPLAY_PAGE_H_

#include <absl/status/statusor.h>

#include <string>

#include "engine/lab/replay.h"

namespace blizzard::service {

// One HTML file that needs no other. INVALID_ARGUMENT if the case is too large for a page.
absl::StatusOr<std::string> ReplayPage(const std::string& name, const Puzzle& puzzle,
                                       const lab::Replay& replay);

}  // namespace blizzard::service

#endif  // BLIZZARD_SERVICE_WEB_REPLAY_PAGE_H_
