#include "service/grading/feedback.h"

#include "engine/text/utf8.h"
#include "proto/hand_in.h"
#include "proto/limits.h"
#include "service/analysis/finding_words.h"
#include "service/judge/wording.h"
#include "service/marks/points.h"
#include "service/problem/answer_files.h"
#include "service/problem/problem.h"

namespace blizzard::service {
namespace {

constexpr size_t kMaxVisibleBytes = 2 << 20;

v1::Feedback::Run RunOf(const v1::Case& test, const v1::CaseResult& result) {
  v1::Feedback::Run run;
  run.set_input(CleanInput(test));
  run.set_output(test.attempt().output());
  // What a checker reads need not be an output, and may give away more than one.
  if (test.comparison().checker_digest().empty())
    run.set_answer(ExcerptText(test.answer_content()));
  *run.mutable_result() = WithoutJudgeMessage(result);
  // These are about the staff's files.
  run.mutable_result()->clear_source();
  run.mutable_result()->clear_warnings();
  return run;
}

}  // namespace

std::string CleanInput(const v1::Case& test) {
  return ProblemOf(test).InputText(test, Problem::Spelling::kAsRead);
}

bool CallsForHunt(v1::Verdict verdict) {
  return !Passed(verdict) && verdict != v1::VERDICT_COMPILE_ERROR &&
         verdict != v1::VERDICT_SKIPPED && verdict != v1::VERDICT_INVALID_INPUT;
}

v1::Submission ForStudent(const v1::Submission& submission) {
  v1::Submission shown;
  shown.set_id(submission.id());
  shown.set_assignment_id(submission.assignment_id());
  shown.set_student(submission.student());
  shown.set_state(submission.state());
  shown.set_language(submission.language());
  shown.set_regrading(submission.regrading());
  shown.set_max_points(submission.max_points());
  shown.set_late(submission.late());
  shown.set_counts(submission.counts());
  shown.set_overridden(submission.overridden());
  shown.set_outdated(submission.outdated());
  *shown.mutable_create_time() = submission.create_time();
  if (submission.has_hand_in_time()) *shown.mutable_hand_in_time() = submission.hand_in_time();
  if (submission.has_handed_in_late()) shown.set_handed_in_late(submission.handed_in_late());
  if (submission.has_time_unknown()) shown.set_time_unknown(true);
  if (submission.has_end_time()) *shown.mutable_end_time() = submission.end_time();
  // The staff's note may quote a worker.
  if (IsWaiting(submission) && !submission.note().empty())
    shown.set_note("no worker is able to run it just now, through no fault of yours");
  if (submission.has_review()) {
    *shown.mutable_review() = submission.review();
    // Why a submission has failed is for the staff, and may name a test.
    if (shown.review().code() == review::kNotGraded) shown.mutable_review()->clear_message();
  } else if (submission.has_points()) {
    shown.set_points(submission.points());
    shown.set_late_deduction(submission.late_deduction());
    *shown.mutable_groups() = submission.groups();
    *shown.mutable_diagnosis() = submission.diagnosis();
  }
  return shown;
}

FeedbackBuilder::FeedbackBuilder(v1::Rules rules) { feedback_.set_rules(rules); }

void FeedbackBuilder::AddTest(const v1::Case& test, const v1::CaseResult& result) {
  if (!test.source().sample() || !HasValidInput(result)) return;
  if (bytes_ <= kMaxVisibleBytes) {
    bytes_ += (*feedback_.add_visible_tests() = RunOf(test, result)).ByteSizeLong();
  } else {
    feedback_.set_visible_tests_omitted(feedback_.visible_tests_omitted() + 1);
  }
}

v1::Feedback FeedbackBuilder::Finish(const v1::Submission& submission,
                                     const std::string& compiler_messages) const {
  const v1::Submission shown = ForStudent(submission);
  v1::Feedback feedback = feedback_;
  feedback.set_student(shown.student());
  feedback.set_assignment_id(shown.assignment_id());
  if (shown.has_hand_in_time()) *feedback.mutable_hand_in_time() = shown.hand_in_time();
  if (submission.has_create_time() && shown.handed_in_case() == v1::Submission::HANDED_IN_NOT_SET)
    *feedback.mutable_hand_in_time() = shown.create_time();
  feedback.set_outdated(shown.outdated());
  feedback.set_max_points(shown.max_points());
  feedback.set_late(shown.late());
  feedback.set_overridden(shown.overridden());
  feedback.set_language(shown.language());
  if (shown.has_review()) *feedback.mutable_review() = shown.review();
  if (!submission.has_first_failure() || !shown.has_points()) feedback.clear_diagnosis();
  if (!shown.has_points()) return feedback;
  feedback.set_points(shown.points());
  feedback.set_late_deduction(shown.late_deduction());
  *feedback.mutable_groups() = shown.groups();
  if (feedback.diagnosis().failures().empty()) *feedback.mutable_diagnosis() = shown.diagnosis();
  AddWordings(*feedback.mutable_diagnosis());
  if (!feedback.diagnosis().failures().empty()) {
    const v1::Failure& first = feedback.diagnosis().failures(0);
    feedback.mutable_failing_board()->set_input(first.input());
    feedback.mutable_failing_board()->set_output(first.output());
    *feedback.mutable_failing_board()->mutable_result() = first.result();
  }
  for (int i = 0; i < submission.verdicts_size(); ++i)
    marks::CountVerdict(submission.verdicts(i), *feedback.mutable_all_tests());
  if (submission.first_failure().verdict() == v1::VERDICT_COMPILE_ERROR) {
    // A compile error is the same on every test, so it tells nothing of one.
    feedback.set_compiler_messages(
        compiler_messages.empty()
            ? submission.first_failure().run().standard_error()
            : std::string(Utf8Prefix(compiler_messages, kMaxCompilerMessageBytes)));
  }
  return feedback;
}

}  // namespace blizzard::service
