#include "service/grading/feedback.h"

#include "blizzard/text.h"
#include "engine/lab/traps.h"
#include "engine/text/utf8.h"
#include "proto/conversions.h"
#include "proto/hand_in.h"
#include "proto/limits.h"
#include "service/base/digest.h"
#include "service/grading/marks.h"
#include "service/judge/judge_case.h"
#include "service/judge/wording.h"

namespace blizzard::service {
namespace {

constexpr size_t kMaxVisibleBytes = 2 << 20;

std::string IdOfText(const std::string& input) {
  Digest digest;
  digest.Add(input);
  return digest.ShortHex();
}

v1::Feedback::Run RunOf(const v1::Case& test, const v1::CaseResult& result) {
  v1::Feedback::Run run;
  run.set_input(CleanInput(test));
  run.set_output(test.attempt().output());
  *run.mutable_result() = result;
  // These are about the staff's files.
  run.mutable_result()->clear_source();
  run.mutable_result()->clear_warnings();
  return run;
}

}  // namespace

std::string CleanInput(const v1::Case& test) {
  const Checked<ParsedCase> parsed = ReadCase(test);
  return parsed.ok() ? WriteCase(parsed->puzzle) : test.text();
}

std::string InputIdOf(const v1::Case& test) { return IdOfText(CleanInput(test)); }

Cases SmallBoards(Rules rules, const std::set<std::string>& taken) {
  const auto text_of = [rules](const lab::Draft& draft) {
    return WriteCase(draft.ToPuzzle(rules));
  };
  const auto is_free = [&](const lab::Draft& draft) {
    return !taken.contains(IdOfText(text_of(draft)));
  };
  Cases boards;
  for (const lab::Draft& draft : lab::SmallCases(rules, is_free)) {
    v1::Case& board = *boards.Add();
    board.set_text(text_of(draft));
    board.set_rules(ToProto(rules));
  }
  return boards;
}

bool CallsForSmallBoards(v1::Verdict verdict) {
  return !Passed(verdict) && verdict != v1::VERDICT_COMPILE_ERROR &&
         verdict != v1::VERDICT_SKIPPED && verdict != v1::VERDICT_INVALID_INPUT;
}

FeedbackBuilder::FeedbackBuilder(Rules rules) { feedback_.set_rules(ToProto(rules)); }

void FeedbackBuilder::AddTest(const v1::Case& test, const v1::CaseResult& result) {
  if (!test.source().sample() || !result.has_score()) return;
  if (bytes_ <= kMaxVisibleBytes) {
    bytes_ += (*feedback_.add_visible_tests() = RunOf(test, result)).ByteSizeLong();
  } else {
    feedback_.set_visible_tests_omitted(feedback_.visible_tests_omitted() + 1);
  }
}

bool FeedbackBuilder::AddSmallBoard(const v1::Case& board) {
  const v1::CaseResult result = JudgeCase(board, 0);
  if (!CallsForSmallBoards(result.verdict())) return false;
  *feedback_.mutable_failing_board() = RunOf(board, result);
  return true;
}

v1::Feedback FeedbackBuilder::Finish(const v1::Submission& marks,
                                     const std::string& compiler_messages) const {
  v1::Feedback feedback = feedback_;
  feedback.set_student(marks.student());
  feedback.set_max_points(marks.max_points());
  feedback.set_late(marks.late());
  feedback.set_language(marks.language());
  if (marks.has_review()) *feedback.mutable_review() = marks.review();
  // Why a submission has failed is for the staff, and may name a test.
  if (marks.review().code() == review::kNotGraded) feedback.mutable_review()->clear_message();
  if (!marks.has_first_failure()) feedback.clear_failing_board();
  if (!marks.has_points() || marks.has_review()) return feedback;
  feedback.set_points(marks.points());
  feedback.set_late_deduction(marks.late_deduction());
  *feedback.mutable_groups() = marks.groups();
  *feedback.mutable_diagnosis() = marks.diagnosis();
  for (int i = 0; i < marks.verdicts_size(); ++i)
    CountVerdict(marks.verdicts(i), *feedback.mutable_all_tests());
  if (marks.first_failure().verdict() == v1::VERDICT_COMPILE_ERROR) {
    // A compile error is the same on every test, so it tells nothing of one.
    feedback.set_compiler_messages(
        compiler_messages.empty()
            ? marks.first_failure().run().standard_error()
            : std::string(Utf8Prefix(compiler_messages, kMaxCompilerMessageBytes)));
  }
  return feedback;
}

}  // namespace blizzard::service
