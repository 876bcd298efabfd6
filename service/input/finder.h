#ifndef BLIZZARD_SERVICE_INPUT_FINDER_H_
#define BLIZZARD_SERVICE_INPUT_FINDER_H_

#include <absl/status/statusor.h>

#include "proto/report.h"
#include "service/files/sent_files.h"
#include "service/input/case_file.h"

namespace blizzard::service {

// The inputs among `files`, each with its answer files, in any layout of docs/layouts.md. An answer
// file without an input and a folder that cannot be searched are entries too, so that they show in
// the results. `say` is told what was passed over that may have been meant as a case.
//
// INVALID_ARGUMENT if a path does not exist, holds no case or is a bad archive, or if a test is
// reserved.
absl::StatusOr<CaseFiles> FindCaseFiles(SentFiles files, const MessageSink& say);

}  // namespace blizzard::service

#endif  // BLIZZARD_SERVICE_INPUT_FINDER_H_
