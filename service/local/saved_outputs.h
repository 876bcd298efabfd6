#ifndef BLIZZARD_SERVICE_LOCAL_SAVED_OUTPUTS_H_
#define BLIZZARD_SERVICE_LOCAL_SAVED_OUTPUTS_H_

#include <absl/status/statusor.h>

#include <memory>
#include <string>

#include "service/input/case_file.h"
#include "service/program/run_options.h"
#include "service/runner/solution.h"

namespace blizzard::service {

// A solution whose outputs were saved earlier, in a folder or an archive, each named after its
// case. If that folder lies among the tests, its files are removed from `tests`, where they would
// count as answers without an input. INVALID_ARGUMENT if it cannot be read.
absl::StatusOr<std::unique_ptr<Solution>> SavedOutputs(const std::string& path,
                                                       const RunOptions& options, CaseFiles& tests);

}  // namespace blizzard::service

#endif  // BLIZZARD_SERVICE_LOCAL_SAVED_OUTPUTS_H_
