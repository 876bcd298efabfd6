#include "service/analysis/finding_words.h"

#include <absl/strings/str_cat.h>
#include <absl/strings/str_join.h>
#include <absl/strings/substitute.h>

#include <algorithm>
#include <array>
#include <vector>

#include "service/judge/wording.h"

namespace blizzard::service {
namespace {

using v1::Divergence;
using v1::Phrase;

const std::string& In(bool korean, const Phrase& value) {
  return korean ? value.korean() : value.english();
}

const auto& In(bool /*korean*/, const auto& value) { return value; }

// Each value is the same in both languages, or is a Phrase.
Phrase Words(const char* english, const char* korean, const auto&... values) {
  return PhraseOf(absl::Substitute(english, In(false, values)...),
                  absl::Substitute(korean, In(true, values)...));
}

Phrase FunctionWords(const std::string& function) {
  return function == "<module>" ? Words("the top-level code", "최상위 코드")
                                : Words("$0()", "$0()", function);
}

// "a(), b() or c()", of at least one.
Phrase AnyOfWords(const google::protobuf::RepeatedPtrField<std::string>& functions) {
  Phrase words = FunctionWords(functions[0]);
  for (int i = 1; i < functions.size(); ++i) {
    const Phrase next = FunctionWords(functions[i]);
    words = i + 1 < functions.size() ? Words("$0, $1", "$0, $1", words, next)
                                     : Words("$0 or $1", "$0 또는 $1", words, next);
  }
  return words;
}

// "in regroup(), main.py:41".
Phrase PlaceWords(const std::string& function, const std::string& file, int line) {
  if (function.empty()) return Words("at $0:$1", "$0:$1", file, line);
  return Words("in $0, $1:$2", "$0, $1:$2", FunctionWords(function), file, line);
}

// Of a long list, only the part round `first_difference`.
Phrase ListWords(const google::protobuf::RepeatedField<int32_t>& list, int first_difference) {
  constexpr int kShown = 24;
  if (list.empty()) return Words("nothing", "(없음)");
  const int first =
      std::min(first_difference < kShown - 4 ? 0 : first_difference - kShown / 2, list.size());
  const int end = std::min(first + kShown, list.size());
  const std::string text = absl::StrCat(
      first > 0 ? "... " : "", absl::StrJoin(list.begin() + first, list.begin() + end, " "),
      end < list.size() ? " ..." : "");
  return PhraseOf(text, text);
}

Phrase MomentWords(const Divergence& divergence) {
  constexpr auto kPhases =
      std::to_array<std::pair<std::string_view, const char*>>({{"strike", "블리자드"},
                                                               {"close-up", "구슬 이동"},
                                                               {"explosion", "폭발"},
                                                               {"transform", "변화"}});
  const auto* const phase =
      std::ranges::find(kPhases, divergence.phase(), [](const auto& each) { return each.first; });
  if (phase == kPhases.end() || divergence.spell() == 0) return Words("At the start", "처음에");
  return Words("After spell $0's $1", "$0번째 마법의 $2 뒤에", divergence.spell(),
               divergence.phase(), phase->second);
}

std::vector<Phrase> DivergenceWords(const Divergence& divergence) {
  const auto& right = divergence.expected();
  const auto differs =
      static_cast<int>(std::ranges::mismatch(right, divergence.got()).in1 - right.begin());
  const Phrase expected = ListWords(right, differs);
  const Phrase got = ListWords(divergence.got(), differs);
  const Phrase variable = divergence.variable() == "return"
                              ? Words("the returned list", "반환한 리스트")
                              : Words("`$0`", "`$0`", divergence.variable());
  const Phrase place = PlaceWords(divergence.function(), divergence.file(), divergence.line());
  std::vector<Phrase> words;
  if (divergence.kind() == Divergence::KIND_SCORE) {
    words = {Words("The marbles are right after every spell, so the fault is in the scoring.",
                   "구슬은 모든 마법 뒤에 올바릅니다. 점수 계산이 틀렸습니다.")};
    if (!divergence.function().empty())
      words.push_back(Words("The points are added up $0.", "점수를 더하는 곳: $0.", place));
  } else if (divergence.kind() == Divergence::KIND_SPIRAL) {
    words = {
        Words("The table $0 does not follow the spiral. From the centre outward it should hold $1, "
              "but holds $2.",
              "표 $0의 나선 순서가 틀렸습니다. 가운데부터 올바른 값: $1. 실제 값: $2.", variable,
              expected, got)};
  } else {
    words = {Words("$0, $1 should hold $2, but $4holds $3.", "$0 $1의 올바른 값: $2. 실제 값: $3.",
                   MomentWords(divergence), variable, expected, got,
                   divergence.kind() == Divergence::KIND_SKIPPED ? "still " : "")};
  }
  if (divergence.kind() == Divergence::KIND_SKIPPED) {
    words.push_back(Words("That step is missed $0.", "이 단계를 빠뜨린 곳: $0.", place));
  } else if (divergence.kind() != Divergence::KIND_SCORE) {
    words.push_back(Words("It was last written $0.", "마지막으로 값을 쓴 곳: $0.", place));
  }
  if (!divergence.other_suspects().empty()) {
    words.push_back(Words("The fault may also be in $0.", "원인은 $0에 있을 수도 있습니다.",
                          AnyOfWords(divergence.other_suspects())));
  }
  return words;
}

Phrase LocationWords(const v1::Failure& failure) {
  const v1::RunFigures::Location& location = failure.location();
  const Phrase place = PlaceWords(location.function(), location.file(), location.line());
  const std::string cause = location.cause().empty() ? "" : ": " + location.cause();
  if (failure.result().verdict() == v1::VERDICT_RUNTIME_ERROR)
    return Words("It crashes $0$1.", "비정상 종료한 곳: $0$1.", place, cause);
  if (failure.result().run().exceeded() != v1::RunFigures::LIMIT_UNSPECIFIED)
    return Words("It keeps going round the loop $0.", "끝나지 않는 반복문: $0.", place);
  return Words("The sanitizers stop it $0$1.", "메모리 검사에 걸린 곳: $0$1.", place, cause);
}

void AddExplanation(int compared, v1::Failure& failure) {
  failure.clear_explanation();
  const auto add = [&failure](Phrase sentence) {
    *failure.add_explanation() = std::move(sentence);
  };
  if (failure.unexplained())
    add(Words("The known mistake does not explain this one.",
              "이 오답은 알려진 실수로 설명되지 않습니다."));
  if (failure.has_location()) add(LocationWords(failure));
  if (failure.has_divergence()) std::ranges::for_each(DivergenceWords(failure.divergence()), add);
  if (failure.varies()) {
    add(Words("A second run ended otherwise; look for an uninitialised value.",
              "다시 실행하니 결과가 달랐습니다. 초기화하지 않은 값을 찾아보세요."));
  }
  if (const v1::Failure::Pattern& when = failure.when(); failure.has_when()) {
    add(Words("It goes wrong when $0: $1 of $2 such cases fail, and 0 of $3 others.",
              "틀리는 조건: $0. 이런 케이스 $2개 중 $1개에서 틀렸고, 나머지 $3개에서는 틀리지 "
              "않았습니다.",
              when.condition(), when.failed(), when.such(), when.others()));
  } else if (failure.count() > 0) {
    add(Words("It fails in this way on $0 of the $1 cases tried.",
              "시험한 케이스 $1개 중 $0개에서 이렇게 실패합니다.", failure.count(), compared));
  }
}

Phrase Preface(const v1::Diagnosis& diagnosis) {
  if (diagnosis.has_setup())
    return Words("Put this right before anything else.", "무엇보다 먼저 이것을 고치세요.");
  if (!diagnosis.partly().empty()) {
    const Phrase what =
        diagnosis.partly_size() > 1
            ? Words("These mistakes explain most of the failures", "이 실수들이 실패의")
        : diagnosis.partly(0).name().ends_with("crash")
            ? Words("This mistake explains most of the crashes", "이 실수가 비정상 종료의")
            : Words("This mistake explains most of the wrong answers", "이 실수가 오답의");
    return Words("$0, but something else is wrong too.",
                 "$0 대부분을 설명하지만, 다른 잘못도 있습니다.", what);
  }
  const Phrase which =
      !diagnosis.together().empty()   ? Words("these two mistakes", "이 두 실수를 함께")
      : diagnosis.mistakes_size() > 1 ? Words("any of these mistakes", "이 실수들 중 하나를")
                                      : Words("this mistake", "이 실수를");
  const Phrase where =
      diagnosis.compared() == 0
          ? Phrase()
          : Words(" on all $0 cases tried", " 시험한 케이스 $0개 모두에서", diagnosis.compared());
  return Words("A program with $0 would have given the same answers$1.",
               "$0 한 프로그램은$1 제출한 프로그램과 똑같은 답을 냅니다.", which, where);
}

}  // namespace

void AddWordings(v1::Diagnosis& diagnosis) {
  for (auto* const list :
       {diagnosis.mutable_mistakes(), diagnosis.mutable_together(), diagnosis.mutable_partly()}) {
    for (v1::Mistake& mistake : *list) AddWordings(mistake);
  }
  if (diagnosis.has_setup()) AddWordings(*diagnosis.mutable_setup());
  if (!Findings(diagnosis).empty() || !diagnosis.partly().empty())
    *diagnosis.mutable_preface() = Preface(diagnosis);
  for (v1::Failure& failure : *diagnosis.mutable_failures())
    AddExplanation(diagnosis.compared(), failure);
}

}  // namespace blizzard::service
