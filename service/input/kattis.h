#ifndef BLIZZARD_SERVICE_INPUT_KATTIS_H_
#define BLIZZARD_SERVICE_INPUT_KATTIS_H_

#include <absl/status/status.h>

#include <vector>

#include "proto/report.h"
#include "service/input/case_file.h"
#include "service/input/settings.h"
#include "service/program/jury_solution.h"
#include "service/program/language.h"

namespace blizzard::service {

bool IsKattisPackage(const Folder& folder);

// Takes the limits of the package in `top`, and the groups and scores of a scoring problem, in the
// legacy format or a later one. `say` hears what was taken, and of any rule that is not followed.
absl::Status ReadKattisPackage(const Folder& top, const CaseFiles& tests, const MessageSink& say,
                               Settings& settings);

// What is in the folders of submissions/, in the order of their names. An entry
// that cannot be read has no files.
std::vector<JurySolution> ReadJurySolutions(const Folder& top, const Languages& languages);

}  // namespace blizzard::service

#endif  // BLIZZARD_SERVICE_INPUT_KATTIS_H_
