#ifndef BLIZZARD_CLIENT_INPUT_KATTIS_H_
#define BLIZZARD_CLIENT_INPUT_KATTIS_H_

#include <absl/status/status.h>

#include "client/input/settings.h"

namespace blizzard::client {

bool IsKattisPackage(const Folder& folder);

// Takes the limits of the package in `top`, and the groups and scores of a scoring problem, in the
// legacy format or a later one. `say` hears what was taken, and of any rule that is not followed.
absl::Status ReadKattisPackage(const Folder& top, const CaseFiles& tests, const MessageSink& say,
                               Settings& settings);

}  // namespace blizzard::client

#endif  // BLIZZARD_CLIENT_INPUT_KATTIS_H_
