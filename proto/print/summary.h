#ifndef BLIZZARD_PROTO_PRINT_SUMMARY_H_
#define BLIZZARD_PROTO_PRINT_SUMMARY_H_

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <utility>

#include "blizzard/v1/batch_service.pb.h"
#include "blizzard/v1/case.pb.h"
#include "blizzard/v1/diagnosis.pb.h"
#include "blizzard/v1/feedback.pb.h"
#include "blizzard/v1/grading_service.pb.h"
#include "blizzard/v1/report.pb.h"

namespace blizzard {

// The counts of verdicts over all cases of a batch, a stream or a student.
class Summary {
 public:
  Summary() = default;
  explicit Summary(const v1::Batch& batch);

  void Add(const v1::CaseResult& result);
  void Add(v1::Verdict verdict, int64_t cases);

  // There are, or may be, cases that this summary does not count.
  void SetIncomplete() { incomplete_ = true; }

  // The known mistakes that would have given these results.
  void SetDiagnosis(v1::Diagnosis diagnosis) { diagnosis_ = std::move(diagnosis); }
  const v1::Diagnosis& diagnosis() const { return diagnosis_; }

  // What a solution has earned, if the tests have groups.
  void SetMarks(v1::Submission marks) { marks_ = std::move(marks); }
  const v1::Submission& marks() const { return marks_; }

  // What its author may be told, if a report needs that.
  void SetFeedback(v1::Feedback feedback) { feedback_ = std::move(feedback); }
  const std::optional<v1::Feedback>& feedback() const { return feedback_; }

  // Empty unless the results are those of a stored batch.
  void SetBatchId(std::string id) { batch_id_ = std::move(id); }
  const std::string& batch_id() const { return batch_id_; }

  int64_t count(v1::Verdict verdict) const { return counts_[verdict]; }
  int64_t total() const;
  int64_t passed() const;
  int64_t failed() const { return total() - passed() - unjudged(); }
  int64_t warned() const { return warned_; }

  // Whether every case has been judged.
  bool complete() const { return !incomplete_ && unjudged() == 0; }

  bool all_passed() const { return complete() && failed() == 0; }
  v1::Outcome outcome() const;

  // "4 cases: 3 accepted, 1 wrong_answer".
  std::string Sentence() const;

 private:
  int64_t unjudged() const;

  std::array<int64_t, v1::Verdict_ARRAYSIZE> counts_ = {};
  int64_t warned_ = 0;
  bool incomplete_ = false;
  v1::Diagnosis diagnosis_;
  v1::Submission marks_;
  std::string batch_id_;
  std::optional<v1::Feedback> feedback_;
};

}  // namespace blizzard

#endif  // BLIZZARD_PROTO_PRINT_SUMMARY_H_
