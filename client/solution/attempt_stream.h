#ifndef BLIZZARD_CLIENT_SOLUTION_ATTEMPT_STREAM_H_
#define BLIZZARD_CLIENT_SOLUTION_ATTEMPT_STREAM_H_

#include <absl/status/status.h>

#include "client/cases/chunk.h"
#include "client/solution/solution.h"

namespace blizzard::client {

// Gives `test` the solution's attempt. An invalid case is not run, and gets none. Nor is one
// that is `stored`: its batch already holds an attempt, so it gets a stand-in.
absl::Status AddAttempt(const Solution& solution, bool stored, v1::Case& test);

// Runs `solution` on `cases` in parallel, and passes them on in order as they are done. The
// first `stored` are not run again. `solution` must outlive the result.
ChunkSource WithAttempts(ChunkSource cases, const Solution& solution, int jobs, int stored);

}  // namespace blizzard::client

#endif  // BLIZZARD_CLIENT_SOLUTION_ATTEMPT_STREAM_H_
