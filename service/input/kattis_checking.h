#ifndef BLIZZARD_SERVICE_INPUT_KATTIS_CHECKING_H_
#define BLIZZARD_SERVICE_INPUT_KATTIS_CHECKING_H_

#include <absl/status/status.h>

#include "service/input/case_file.h"
#include "service/input/settings.h"

namespace blizzard::service {

// Takes the output validator of `settings.package`, or the flags for the default one, with each
// test's own. INVALID_ARGUMENT if the package needs more than a program's standard input and
// output.
absl::Status ReadKattisChecking(const CaseFiles& tests, Settings& settings);

}  // namespace blizzard::service

#endif  // BLIZZARD_SERVICE_INPUT_KATTIS_CHECKING_H_
