#ifndef BLIZZARD_SERVICE_GRADING_FEEDBACK_H_
#define BLIZZARD_SERVICE_GRADING_FEEDBACK_H_

#include <set>
#include <string>

#include "blizzard/v1/grading_service.pb.h"
#include "proto/chunk.h"

namespace blizzard::service {

// What a program reads for a case, or of a long input the start.
std::string CleanInput(const v1::Case& test);

// Small boards to show a student, the smallest first. None has one of `taken` as its
// Problem::AttemptKey. A problem without an engine has none.
Cases SmallBoards(v1::Rules rules, const std::set<std::string>& taken);

// Whether a program with this verdict on a test is worth trying on them.
bool CallsForSmallBoards(v1::Verdict verdict);

// This and FeedbackBuilder alone decide what a student may see. Of a hidden test, they keep
// nothing.
v1::Submission ForStudent(const v1::Submission& submission);

class FeedbackBuilder {
 public:
  explicit FeedbackBuilder(v1::Rules rules);

  // Each case has its attempt.
  void AddTest(const v1::Case& test, const v1::CaseResult& result);

  // For one of SmallBoards. Returns whether the program has failed it, so that no more are needed.
  bool AddSmallBoard(const v1::Case& board);

  v1::Feedback Finish(const v1::Submission& submission, const std::string& compiler_messages) const;

 private:
  v1::Feedback feedback_;
  size_t bytes_ = 0;
};

}  // namespace blizzard::service

#endif  // BLIZZARD_SERVICE_GRADING_FEEDBACK_H_
