#ifndef BLIZZARD_SERVICE_INPUT_FINDER_H_
#define BLIZZARD_SERVICE_INPUT_FINDER_H_

#include <absl/status/statusor.h>

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "service/input/case_file.h"

namespace blizzard::client {

// Receives a line to show the user.
using MessageSink = std::function<void(std::string_view)>;

// The inputs that `paths` name or hold, each with its answer files, in any layout
// of docs/layouts.md. An answer file without an input and a folder that cannot be
// searched are entries too, so that they show in the results. `say` is told what
// was passed over that may have been meant as a case.
//
// INVALID_ARGUMENT if a path does not exist, holds no case or is a bad archive.
absl::StatusOr<CaseFiles> FindCaseFiles(const std::vector<std::string>& paths,
                                        const MessageSink& say);

}  // namespace blizzard::client

#endif  // BLIZZARD_SERVICE_INPUT_FINDER_H_
