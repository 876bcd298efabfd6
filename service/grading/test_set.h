#ifndef BLIZZARD_SERVICE_GRADING_TEST_SET_H_
#define BLIZZARD_SERVICE_GRADING_TEST_SET_H_

#include <string>
#include <vector>

#include "proto/chunk.h"
#include "service/judge/thread_pool.h"

namespace blizzard::service {

// The cases that count towards a mark, and what there is to say about the others.
struct TestSet {
  Cases tests;       // Each as text, and with no answer, since the engine is the authority.
  int left_out = 0;  // Cases that break the contest's guarantees, and so would be unfair.
  int invalid = 0;   // If there are any, nobody should be graded.

  // A line for each case that is invalid or left out, and for each warning about the others.
  std::vector<std::string> notes;
  std::string first_invalid;  // The first of those lines that is about an invalid case.

  std::string digest;  // Changes whenever a result on `tests` could, their files' paths aside.
};

// Judges each case by itself, to decide whether it counts.
TestSet ValidateTests(ThreadPool& pool, Cases cases);

}  // namespace blizzard::service

#endif  // BLIZZARD_SERVICE_GRADING_TEST_SET_H_
