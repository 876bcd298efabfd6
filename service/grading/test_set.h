#ifndef BLIZZARD_SERVICE_GRADING_TEST_SET_H_
#define BLIZZARD_SERVICE_GRADING_TEST_SET_H_

#include <absl/status/statusor.h>

#include <set>
#include <string>
#include <vector>

#include "blizzard/v1/settings.pb.h"
#include "proto/chunk.h"
#include "service/judge/thread_pool.h"

namespace blizzard::service {

// The cases that count towards a mark, and what there is to say about the others.
struct TestSet {
  Cases tests;              // Each as Problem::ForAssignment has it.
  std::vector<int> places;  // Of each of those, among all the cases.
  int left_out = 0;         // Cases that break the contest's guarantees, and so would be unfair.
  int invalid = 0;          // If there are any, nobody should be graded.

  // A line for each case that is invalid or left out, and for each warning about the others.
  std::vector<std::string> notes;
  std::string first_invalid;  // The first of those lines that is about an invalid case.

  // If it is not empty, why the answer files show that these are not the right rules.
  std::string wrong_rules;

  std::string digest;  // Changes whenever a result on `tests` could, their files' paths aside.
};

// Judges each case by itself, to decide whether it counts.
TestSet ValidateTests(ThreadPool& pool, Cases cases);

// Puts the set's tests in their groups, and returns warnings for the user. INVALID_ARGUMENT if no
// mark could rightly be made from them.
absl::StatusOr<std::vector<std::string>> PrepareForMarking(const v1::Marking& marking,
                                                           TestSet& set);

// Both steps, for cases that the caller runs a solution on. They all stay, and those that count get
// their groups. The warnings also count those that are left out.
absl::StatusOr<std::vector<std::string>> PrepareForMarking(const v1::Marking& marking,
                                                           Cases& cases);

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

#endif  // BLIZZARD_SERVICE_GRADING_TEST_SET_H_
