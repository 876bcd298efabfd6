#ifndef BLIZZARD_CLIENT_CASES_CHUNK_H_
#define BLIZZARD_CLIENT_CASES_CHUNK_H_

#include <absl/status/statusor.h>

#include <functional>

#include "service/judge/judge_case.h"

namespace blizzard::client {

// One or more cases that fit one message.
struct Chunk {
  service::Cases cases;
  double progress = 0;  // How much of the run is done after these, from 0 to 1.
  bool last = false;
};

// Gives a run's chunks in order. It is not called again after the last, or an error.
using ChunkSource = std::function<absl::StatusOr<Chunk>()>;

}  // namespace blizzard::client

#endif  // BLIZZARD_CLIENT_CASES_CHUNK_H_
