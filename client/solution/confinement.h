#ifndef BLIZZARD_CLIENT_SOLUTION_CONFINEMENT_H_
#define BLIZZARD_CLIENT_SOLUTION_CONFINEMENT_H_

#include <absl/status/statusor.h>

#include "client/layout/case_file.h"
#include "client/run/sandbox.h"
#include "client/solution/run_options.h"

namespace blizzard::client {

// A sandbox that hides `paths` and the folders that `run`'s files really lie in.
absl::StatusOr<Sandbox> SandboxHiding(const CaseFiles& run, Words paths, const RunOptions& options);

}  // namespace blizzard::client

#endif  // BLIZZARD_CLIENT_SOLUTION_CONFINEMENT_H_
