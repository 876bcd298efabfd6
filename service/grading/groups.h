#ifndef BLIZZARD_SERVICE_GRADING_GROUPS_H_
#define BLIZZARD_SERVICE_GRADING_GROUPS_H_

#include <absl/status/statusor.h>

#include <set>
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

// The rule of the early stop: once a run is out of time in an all-or-nothing group, the group's
// later tests are skipped. Grading applies it to the stored runs in the order of the tests, so
// verdicts never depend on timing. EarlyStop applies it while running, only to save time.
class LostGroups {
 public:
  // Each `group` is from StopGroupOf.
  bool Skips(const std::string& group) const { return lost_.contains(group); }
  void Add(const std::string& group, const v1::Attempt& run) {
    if (run.end() == v1::Attempt::END_TIME_LIMIT && !group.empty()) lost_.insert(group);
  }

 private:
  std::set<std::string> lost_;
};

v1::Attempt SkippedAttempt();

}  // namespace blizzard::service

#endif  // BLIZZARD_SERVICE_GRADING_GROUPS_H_
