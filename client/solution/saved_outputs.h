#ifndef BLIZZARD_CLIENT_SOLUTION_SAVED_OUTPUTS_H_
#define BLIZZARD_CLIENT_SOLUTION_SAVED_OUTPUTS_H_

#include <absl/status/statusor.h>

#include <memory>
#include <string>

#include "client/layout/case_file.h"
#include "client/solution/run_options.h"
#include "client/solution/solution.h"

namespace blizzard::client {

// Outputs that were made elsewhere, in a folder or an archive, each named after its case.
// If the folder lies among the tests, its files are taken out of `run`'s lone answers.
// INVALID_ARGUMENT if it cannot be read.
absl::StatusOr<std::unique_ptr<Solution>> SavedOutputs(const std::string& path,
                                                       const RunOptions& options, CaseFiles& run);

}  // namespace blizzard::client

#endif  // BLIZZARD_CLIENT_SOLUTION_SAVED_OUTPUTS_H_
