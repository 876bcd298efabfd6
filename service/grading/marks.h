#ifndef BLIZZARD_SERVICE_GRADING_MARKS_H_
#define BLIZZARD_SERVICE_GRADING_MARKS_H_

#include <map>
#include <string>
#include <vector>

#include "blizzard/v1/grading_service.pb.h"
#include "proto/chunk.h"

namespace blizzard::service {

// The only place that turns results into points. Fills in the points, the verdicts, the first
// failure and the figures of the runs.
v1::Submission MarksFor(const Results& results);

int PassedCount(const v1::Submission& submission);

// That of the first failure. For one without points, pending or judge_error.
v1::Verdict OverallVerdict(const v1::Submission& submission);

// Whether a regrade has changed its points.
bool HasMoved(const v1::Submission& submission);

// "3", or "2.5".
std::string PointsText(double points);

// "queued".
std::string StateName(v1::Submission::State state);

// One student's row in a gradebook.
struct Mark {
  v1::Submission submission;
  Results cases;  // Empty unless the report needs them, and their batch still exists.
};

// Adds up a gradebook's rows.
class ClassTally {
 public:
  // `test_names` are those of the revision, or of its first tests.
  ClassTally(int revision, int test_count, const std::vector<std::string>& test_names);

  void Add(const v1::Submission& row);

  // It has no `tests_left_out`.
  v1::ClassSummary Summary() const;

 private:
  v1::ClassSummary summary_;
  int graded_under_revision_ = 0;
  std::map<double, int> students_by_points_;
  std::map<std::string, v1::ClassSummary::MistakeCount> mistakes_;
};

// "12 students on 30 tests: 7 with full marks".
std::string Sentence(const v1::ClassSummary& summary);

}  // namespace blizzard::service

#endif  // BLIZZARD_SERVICE_GRADING_MARKS_H_
