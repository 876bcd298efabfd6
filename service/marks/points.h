#ifndef BLIZZARD_SERVICE_MARKS_POINTS_H_
#define BLIZZARD_SERVICE_MARKS_POINTS_H_

#include <functional>
#include <map>
#include <string>

#include "service/marks/submission.h"

// From one program's verdicts to its points.
namespace blizzard::marks {

// Whether a test with this result counts towards a mark. An invalid one does not, nor one that
// breaks the contest's guarantees, which a correct solution may rely on.
bool CountsTowardsMark(const v1::CaseResult& result);

// The warning that says which guarantee it breaks, or null.
const v1::Diagnostic* BrokenGuarantee(const v1::CaseResult& result);

// Adds one test to a group's counts.
void CountVerdict(v1::Verdict verdict, v1::GroupPoints& group);

int PassedCount(const v1::Submission& submission);

// So that sums which should be equal are, and 80 is not 79.99999999999999.
double Rounded(double points);

// What the tests are worth together.
double MaxPoints(const v1::Marking& marking, int test_count);

// What passing so many of a group's tests earns.
double GroupEarnings(const v1::Group& group, int passed, int total);

// Gathers what is kept of one program's results: the verdicts, their counts by group, the first
// failure and the figures of the runs. It passes over the tests that do not count.
class VerdictTally {
 public:
  explicit VerdictTally(const v1::Marking& marking);

  void Add(const v1::CaseResult& result);

  const Outcome& outcome() const { return outcome_; }

  // With the points that it earns on time.
  v1::Submission WithPoints() const;

 private:
  const v1::Marking marking_;
  std::map<std::string, int, std::less<>> group_places_;
  Outcome outcome_;
};

// What an outcome earns that was tallied under the same `marking`.
Mark MarkOf(const Outcome& outcome, const v1::Marking& marking, bool late);

// Compares two marks as shares of their full marks, which may differ: -1, 0 or 1.
int CompareShares(double points, double max_points, double other_points, double other_max_points);

// Whether it has all the points, after any penalty.
bool HasFullMarks(const v1::Submission& row);

}  // namespace blizzard::marks

#endif  // BLIZZARD_SERVICE_MARKS_POINTS_H_
