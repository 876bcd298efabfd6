#ifndef BLIZZARD_SERVICE_GRADING_SUMMARY_H_
#define BLIZZARD_SERVICE_GRADING_SUMMARY_H_

#include <array>
#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "blizzard/v1/case.pb.h"
#include "proto/chunk.h"
#include "service/grading/diagnosis.h"

namespace blizzard::service {

// The counts of verdicts over all cases of a batch, a stream or a student.
class Summary {
 public:
  void Add(const v1::CaseResult& result);
  void Add(v1::Verdict verdict, int64_t cases);
  void AddWarned(int64_t cases) { warned_ += cases; }

  // There are, or may be, cases that this summary does not count.
  void SetIncomplete() { incomplete_ = true; }

  // The known mistakes that would have given these results.
  void SetMistakes(Mistakes mistakes) { mistakes_ = std::move(mistakes); }
  const Mistakes& mistakes() const { return mistakes_; }

  int64_t count(v1::Verdict verdict) const { return counts_[verdict]; }
  int64_t total() const;
  int64_t passed() const;
  int64_t failed() const { return total() - passed() - unjudged(); }
  int64_t warned() const { return warned_; }

  // Whether every case has been judged.
  bool complete() const { return !incomplete_ && unjudged() == 0; }

  bool all_passed() const { return complete() && failed() == 0; }

  // "4 cases: 3 accepted, 1 wrong_answer; 0 with nothing to compare".
  std::string Sentence() const;

 private:
  int64_t unjudged() const;

  std::array<int64_t, v1::Verdict_ARRAYSIZE> counts_ = {};
  int64_t warned_ = 0;
  bool incomplete_ = false;
  Mistakes mistakes_;
};

// One student's row in the gradebook.
struct Mark {
  Mark(std::string student_name, std::string language_name, std::string batch_id, Results results);

  // Null if every case passed.
  const v1::CaseResult* first_failure() const;

  std::string student;
  std::string language;  // Empty if the submission holds no program.
  std::string batch;     // Empty if the results are not stored.
  Results cases;
  Summary summary;
  bool was_run = false;
  double cpu_seconds = 0;   // Of the slowest case.
  int peak_memory_kib = 0;  // Of the case that needed the most.
};

// The totals of a gradebook.
struct ClassSummary {
  int students = 0;  // Those graded so far.
  int full_marks = 0;
  int tests = 0;
  int tests_left_out = 0;
  bool complete = false;

  // How many students' answers are consistent with each mistake, the commonest first.
  std::vector<std::pair<const lab::Mistake*, int>> mistakes;

  void Add(const Mark& mark);

  // "12 students on 30 tests: 7 with full marks".
  std::string Sentence() const;
};

}  // namespace blizzard::service

#endif  // BLIZZARD_SERVICE_GRADING_SUMMARY_H_
