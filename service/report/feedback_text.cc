#include <absl/strings/str_cat.h>

#include "engine/text/utf8.h"
#include "proto/hand_in.h"
#include "service/judge/wording.h"
#include "service/report/format.h"

namespace blizzard::service {
namespace {

std::string Headline(const v1::Feedback& feedback) {
  if (feedback.review().code() == review::kNotGraded)
    return "This has not been graded yet, through no fault of yours.";
  if (feedback.has_review()) {
    return "This has no mark yet, because the course staff must look at it: " +
           feedback.review().message();
  }
  if (!feedback.has_points()) return "This has not been graded yet.";
  std::string text = absl::StrCat(PointsText(feedback.points()), " of ",
                                  PointsText(feedback.max_points()), " points");
  if (feedback.overridden()) return text + ", as the course staff have decided";
  if (feedback.late_deduction() > 0)
    return absl::StrCat(text, ", after ", PointsText(feedback.late_deduction()),
                        " off for being late");
  return feedback.late() ? text + "; handed in late" : text;
}

std::string WhatHappened(const v1::CaseResult& result) {
  const std::string right = absl::StrCat("The right answer is ", result.score(), ". ");
  if (result.has_claimed())
    return absl::StrCat(right, "Your program printed ", result.claimed(), ".");
  if (result.verdict() == v1::VERDICT_NO_OUTPUT || result.verdict() == v1::VERDICT_WRONG_ANSWER)
    return absl::StrCat(right, "Your program ", HowProgramFailed(result).english(), ".");
  return absl::StrCat(right, "Your program ended with ", VerdictWithReason(result), ".");
}

std::string DiagnosisPreface(const v1::Diagnosis& diagnosis) {
  if (diagnosis.has_setup()) return "Put this right before anything else.";
  const char* const which = !diagnosis.together().empty()   ? "these two mistakes"
                            : diagnosis.mistakes_size() > 1 ? "any of these mistakes"
                                                            : "this mistake";
  return absl::StrCat("A program with ", which, " would have given the same answers as yours.");
}

}  // namespace

std::string FeedbackText(const v1::Feedback& feedback) {
  std::string text = Headline(feedback) + '\n';
  for (const v1::GroupPoints& group : feedback.groups()) {
    absl::StrAppend(&text, "  ", group.name(), ": ", PointsText(group.points()), " of ",
                    PointsText(group.max_points()), " (", CountsText(group), ")\n");
  }
  if (feedback.groups().empty())
    absl::StrAppend(&text, "  ", CountsText(feedback.all_tests()), "\n");
  if (!feedback.compiler_messages().empty())
    absl::StrAppend(&text, "\nYour program does not compile:\n", feedback.compiler_messages(),
                    "\n");
  if (!Findings(feedback.diagnosis()).empty())
    absl::StrAppend(&text, "\n", DiagnosisPreface(feedback.diagnosis()), "\n");
  for (const v1::Mistake& mistake : Findings(feedback.diagnosis()))
    absl::StrAppend(&text, "  ", mistake.name(), ": ", mistake.advice(), "\n");
  if (feedback.has_failing_board()) {
    const v1::Feedback::Run& run = feedback.failing_board();
    absl::StrAppend(&text,
                    "\nYour program fails this small board, which is not one of the tests:\n",
                    run.input(), WhatHappened(run.result()), "\n");
  }
  return PrintableLines(text);
}

}  // namespace blizzard::service
