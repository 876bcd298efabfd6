#ifndef BLIZZARD_CLIENT_RUN_SUPERVISOR_WATCH_H_
#define BLIZZARD_CLIENT_RUN_SUPERVISOR_WATCH_H_

#include <optional>
#include <string>

#include "client/run/supervisor/protocol.h"

namespace blizzard::supervisor {

struct Watched {
  Reply reply;
  std::string output;
  std::string errors;
};

// Runs `command` until its first process ends or it passes a limit, and then ends all that
// it started. Gives nothing if the client hung up, or the run could no longer be measured.
std::optional<Watched> Watch(char** command, const Request& request);

}  // namespace blizzard::supervisor

#endif  // BLIZZARD_CLIENT_RUN_SUPERVISOR_WATCH_H_
