#ifndef BLIZZARD_SERVICE_GRADING_GRADEBOOK_H_
#define BLIZZARD_SERVICE_GRADING_GRADEBOOK_H_

#include <map>
#include <set>
#include <string>
#include <vector>

#include "blizzard/v1/grading_service.pb.h"
#include "proto/chunk.h"
#include "proto/hand_in.h"
#include "proto/print/words.h"
#include "service/marks/points.h"

// The words and the totals of a gradebook. Its rows are made in service/marks.
namespace blizzard::service {

// "5 of 8 passed; 1 time_limit, 2 skipped".
std::string CountsText(const v1::GroupPoints& group);

// The name of the first failure's verdict. For one without verdicts, "pending", "judge_error" or
// "missing".
std::string OverallVerdict(const v1::Submission& submission);

// One student's row in a gradebook.
struct ReportRow {
  v1::Submission submission;
  Results cases;  // Empty unless the report needs them, and their batch still exists.
  Files files;    // Likewise only if the report needs them.
  std::vector<size_t> roster_rows;  // Where a course site's export is to get `site_points`.
  double site_points = 0;
};

// Adds up a gradebook's rows.
class ClassTally {
 public:
  // `test_names` are those of the revision, or of its first tests.
  ClassTally(int revision, int test_count, double max_points,
             const std::vector<std::string>& test_names);

  void Add(const v1::Submission& row);

  // It has no `tests_left_out`.
  v1::ClassSummary Summary() const;

 private:
  v1::ClassSummary summary_;
  int graded_under_revision_ = 0;
  std::map<double, int> students_by_points_;
  std::map<std::string, v1::ClassSummary::MistakeCount> mistakes_;
  std::map<std::string, std::map<std::string, int>> students_by_toolchain_;  // For each language.

  struct Authors {
    v1::Students students;
    std::set<std::string> parties;  // The same, but with a team as one.
  };
  std::map<std::string, Authors> by_program_;
};

// "12 students on 30 tests: 7 with full marks".
std::string Sentence(const v1::ClassSummary& summary);

}  // namespace blizzard::service

#endif  // BLIZZARD_SERVICE_GRADING_GRADEBOOK_H_
