#ifndef BLIZZARD_TESTS_SUPPORT_MARKED_H_
#define BLIZZARD_TESTS_SUPPORT_MARKED_H_

#include "proto/chunk.h"
#include "service/marks/points.h"

namespace blizzard::test {

// A submission that has these results, and was on time.
inline v1::Submission Marked(const Results& results, const v1::Marking& marking = {}) {
  marks::VerdictTally tally(marking);
  for (const v1::CaseResult& result : results) tally.Add(result);
  return tally.WithPoints();
}

}  // namespace blizzard::test

#endif  // BLIZZARD_TESTS_SUPPORT_MARKED_H_
