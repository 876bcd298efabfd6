#include <absl/strings/str_cat.h>
#include <absl/strings/substitute.h>

#include "engine/text/utf8.h"
#include "proto/hand_in.h"
#include "proto/times.h"
#include "service/judge/wording.h"
#include "service/program/language.h"
#include "service/report/diagnosis_text.h"
#include "service/report/format.h"
#include "service/report/korean.h"

namespace blizzard::service {
namespace {

class FeedbackWriter {
 public:
  FeedbackWriter(const v1::Feedback& feedback, Locale locale)
      : feedback_(feedback), locale_(locale) {}

  std::string Text() const {
    std::string text = Headline() + '\n';
    for (const v1::GroupPoints& group : feedback_.groups()) {
      absl::StrAppend(&text, "  ", group.name(), ": ",
                      Say("$0 of $1", "$1점 중 $0점", PointsText(group.points()),
                          PointsText(group.max_points())),
                      " (", Counts(group), ")\n");
    }
    if (feedback_.groups().empty())
      absl::StrAppend(&text, "  ", Counts(feedback_.all_tests()), "\n");
    if (!feedback_.compiler_messages().empty()) {
      text += Say("\nYour program does not compile:\n$0\n", "\n컴파일되지 않습니다:\n$0\n",
                  feedback_.compiler_messages());
    }
    if (const std::string mistakes = MistakesText(feedback_.diagnosis(), locale_);
        !mistakes.empty())
      text += '\n' + mistakes;
    for (const v1::Failure& failure : feedback_.diagnosis().failures()) {
      text += Say("\nYour program fails this board, which is not one of the tests:\n$0$1\n",
                  "\n내 프로그램이 틀리는 입력입니다. 채점에 쓰이는 테스트는 아닙니다:\n$0$1\n",
                  failure.input(), WhatHappened(failure.result()));
      text += ExplanationText(failure, locale_);
    }
    return PrintableLines(text);
  }

 private:
  std::string Say(const char* english, const char* korean, const auto&... values) const {
    return absl::Substitute(is_korean_ ? korean : english, values...);
  }

  const std::string& Said(const v1::Phrase& phrase) const {
    return is_korean_ ? phrase.korean() : phrase.english();
  }

  std::string Headline() const {
    if (feedback_.review().code() == review::kNotGraded) {
      return Say("This has not been graded yet, through no fault of yours.",
                 "아직 채점되지 않았습니다. 학생의 잘못이 아닙니다.");
    }
    if (feedback_.has_review()) {
      const std::string& why = feedback_.review().message();
      const std::string korean = RefusalInKorean(why);
      return Say("This has no mark yet, because the course staff must look at it: $0",
                 "담당자의 확인이 필요해 아직 점수가 없습니다: $1", why,
                 korean.empty() ? why : korean);
    }
    if (!feedback_.has_points())
      return Say("This has not been graded yet.", "아직 채점되지 않았습니다.");
    std::string text = Say("$0 of $1 points", "$1점 중 $0점", PointsText(feedback_.points()),
                           PointsText(feedback_.max_points()));
    if (feedback_.overridden())
      return text + Say(", as the course staff have decided", " (담당자가 정한 점수)");
    if (feedback_.late_deduction() > 0) {
      return text + Say(", after $0 off for being late", " (지각 제출로 $0점 감점)",
                        PointsText(feedback_.late_deduction()));
    }
    return feedback_.late() ? text + Say("; handed in late", " (지각 제출)") : text;
  }

  std::string Counts(const v1::GroupPoints& group) const {
    if (!is_korean_) return CountsText(group);
    return absl::StrCat(
        group.total(), "개 중 ", group.passed(), "개 통과",
        group.lacks().empty() ? "" : "; " + group.lacks() + " 그룹을 모두 맞아야 득점");
  }

  std::string WhatHappened(const v1::CaseResult& result) const {
    const std::string right = Say("The right answer is $0. ", "정답은 $0입니다. ", result.score());
    if (result.has_claimed())
      return right +
             Say("Your program printed $0.", "내 프로그램의 출력은 $0입니다.", result.claimed());
    const std::string detail = Said(FailureDetail(result));
    return right + Say("Your program $0$1.", "내 프로그램$0$1.", Said(HowProgramFailed(result)),
                       detail.empty() ? "" : " (" + detail + ')');
  }

  const v1::Feedback& feedback_;
  const Locale locale_;
  const bool is_korean_ = locale_ == Locale::kKorean;
};

}  // namespace

std::string FeedbackText(const v1::Feedback& feedback, Locale locale) {
  return FeedbackWriter(feedback, locale).Text();
}

std::string FeedbackHeading(const v1::Feedback& feedback) {
  std::string text =
      absl::StrCat(feedback.student(), " · ", feedback.assignment_id(), " · #", feedback.version());
  if (!feedback.language().empty()) text += " · " + LanguageTitle(feedback.language());
  if (feedback.has_hand_in_time()) text += " · " + TimestampText(feedback.hand_in_time());
  return text;
}

}  // namespace blizzard::service
