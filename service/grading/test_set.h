#ifndef BLIZZARD_SERVICE_GRADING_TEST_SET_H_
#define BLIZZARD_SERVICE_GRADING_TEST_SET_H_

#include <absl/status/statusor.h>

#include <string>
#include <vector>

#include "blizzard/v1/settings.pb.h"
#include "proto/chunk.h"
#include "service/judge/thread_pool.h"

namespace blizzard::service {

// The cases that count towards a mark, and what there is to say about the others.
struct TestSet {
  Cases tests;              // Each as text, and with no answer, since the engine is the authority.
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

}  // namespace blizzard::service

#endif  // BLIZZARD_SERVICE_GRADING_TEST_SET_H_
