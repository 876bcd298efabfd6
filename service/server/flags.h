#ifndef BLIZZARD_SERVICE_SERVER_FLAGS_H_
#define BLIZZARD_SERVICE_SERVER_FLAGS_H_

#include <optional>

#include "service/server/server.h"

// The command line of blizzard-server.
namespace blizzard::service {

struct ServerFlags {
  ServerOptions server;
  double drain_seconds = 5;
};

// Reads the arguments, and the environment for what they leave out. Returns an exit code
// if there is nothing more to do.
std::optional<int> ParseFlags(int argc, char** argv, ServerFlags& given);

}  // namespace blizzard::service

#endif  // BLIZZARD_SERVICE_SERVER_FLAGS_H_
