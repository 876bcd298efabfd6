#ifndef BLIZZARD_SERVICE_GRADING_GROUPS_H_
#define BLIZZARD_SERVICE_GRADING_GROUPS_H_

#include <absl/status/statusor.h>

#include <string>
#include <vector>

#include "blizzard/v1/settings.pb.h"
#include "proto/chunk.h"

namespace blizzard::service {

// Gives each test its Source.group, and makes it a sample if and only if that group is visible.
// Does nothing if `marking` has no groups. Returns warnings for the user.
//
// INVALID_ARGUMENT, with the pattern's origin, if a pattern matches no test or a test is in two
// groups.
absl::StatusOr<std::vector<std::string>> AssignGroups(const v1::Marking& marking, Cases& tests);

// The test's group if that is all or nothing, so that one time limit decides it. Otherwise empty.
std::string StopGroupOf(const v1::Case& test, const v1::Marking& marking);

}  // namespace blizzard::service

#endif  // BLIZZARD_SERVICE_GRADING_GROUPS_H_
