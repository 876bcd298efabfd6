#ifndef BLIZZARD_SERVICE_GRADING_FEEDBACK_H_
#define BLIZZARD_SERVICE_GRADING_FEEDBACK_H_

#include <string>
#include <utility>

#include "blizzard/v1/grading_service.pb.h"
#include "proto/chunk.h"

namespace blizzard::service {

// What a program reads for a case, or of a long input the start.
std::string CleanInput(const v1::Case& test);

// Whether a hunt may find out why a program has this verdict on a test.
bool CallsForHunt(v1::Verdict verdict);

// This and FeedbackBuilder decide what a student may see. Of a hidden test, they keep nothing. What
// has been hidden since the grading is taken out on reading, in revision.cc and course/trials.cc.
v1::Submission ForStudent(const v1::Submission& submission);

class FeedbackBuilder {
 public:
  explicit FeedbackBuilder(v1::Rules rules);

  // Each case has its attempt.
  void AddTest(const v1::Case& test, const v1::CaseResult& result);

  // What a hunt has found. None of its cases may be a hidden test.
  void SetHunt(v1::Diagnosis found) { *feedback_.mutable_diagnosis() = std::move(found); }

  v1::Feedback Finish(const v1::Submission& submission, const std::string& compiler_messages) const;

 private:
  v1::Feedback feedback_;
  size_t bytes_ = 0;
};

}  // namespace blizzard::service

#endif  // BLIZZARD_SERVICE_GRADING_FEEDBACK_H_
