#ifndef BLIZZARD_SERVICE_INPUT_FINDER_H_
#define BLIZZARD_SERVICE_INPUT_FINDER_H_

#include <absl/status/status.h>

#include <cstdint>

#include "proto/report.h"
#include "service/input/case_file.h"

namespace blizzard::service {

// What decides whether a file is an input or an answer, where its name leaves a doubt. Only of the
// puzzle is it known what those look like.
enum class Roles : uint8_t { kByContent, kByNameAlone };

// Sets the inputs of `tests` from its source, each with its answer files, in any layout of
// docs/rules.md. An answer file without an input and a folder that cannot be searched are entries
// too, so that they show in the results. `say` is told what was passed over that may have been
// meant as a case.
//
// NOT_FOUND if a path holds no case. INVALID_ARGUMENT if one does not exist or is a bad archive, or
// if a test is reserved.
absl::Status FindCaseFiles(CaseFiles& tests, Roles roles, const MessageSink& say);

}  // namespace blizzard::service

#endif  // BLIZZARD_SERVICE_INPUT_FINDER_H_
