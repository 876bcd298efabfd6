#include <absl/strings/str_cat.h>
#include <absl/strings/substitute.h>

#include <algorithm>
#include <array>

#include "service/analysis/finding_words.h"

namespace blizzard::service {
namespace {

struct InBothLanguages {
  const char* english;
  const char* korean;  // Model-written.
};

// In the order of the bits of lab::Conditions.
constexpr std::array<InBothLanguages, lab::kConditionCount> kConditionWords = {{
    {"the outermost cell holds a marble", "가장 바깥 칸에 구슬이 있음"},
    {"the line is one short of full", "빈 칸이 하나뿐임"},
    {"the line is two short of full", "빈 칸이 둘뿐임"},
    {"no marble is left", "남은 구슬이 없음"},
    {"one marble is left", "구슬이 하나 남음"},
    {"two marbles are left", "구슬이 둘 남음"},
    {"it is the first spell", "첫 마법임"},
    {"it is not the first spell", "첫 마법이 아님"},
    {"it is the last spell", "마지막 마법임"},
    {"the spell goes up", "방향이 위임"},
    {"the spell goes down", "방향이 아래임"},
    {"the spell goes left", "방향이 왼쪽임"},
    {"the spell goes right", "방향이 오른쪽임"},
    {"the spell reaches the edge", "마법이 가장자리에 닿음"},
    {"the spell's distance is 1", "마법의 거리가 1임"},
    {"the last marble is struck", "마지막 구슬이 파괴됨"},
    {"the last marble but one is struck", "끝에서 둘째 구슬이 파괴됨"},
    {"the cell just after the last marble is struck", "마지막 구슬 바로 다음 칸에 마법이 닿음"},
    {"the spell reaches past the last marble", "마법이 마지막 구슬 너머에 닿음"},
    {"nothing has exploded in this spell", "이번 마법에서 폭발이 없었음"},
    {"something has exploded in this spell", "이번 마법에서 폭발이 있었음"},
    {"the cell beside the shark has been emptied", "상어 바로 옆 칸이 비워짐"},
    {"the last marble has just gone", "마지막 구슬이 방금 없어짐"},
    {"just one marble follows the last gap", "마지막 빈틈 뒤에 구슬이 하나뿐임"},
    {"there are several gaps", "빈틈이 여러 곳임"},
    {"a gap is 7 or more cells wide", "7칸 이상인 빈틈이 있음"},
    {"the first run has one marble", "첫 그룹의 구슬이 하나임"},
    {"the first run has two marbles", "첫 그룹의 구슬이 둘임"},
    {"the first run has three marbles", "첫 그룹의 구슬이 셋임"},
    {"the last run has one marble", "마지막 그룹의 구슬이 하나임"},
    {"the last run has two marbles", "마지막 그룹의 구슬이 둘임"},
    {"the last run has three marbles", "마지막 그룹의 구슬이 셋임"},
    {"the whole line is one run", "줄 전체가 한 그룹임"},
    {"a run explodes", "그룹이 폭발함"},
    {"the first run explodes", "첫 그룹이 폭발함"},
    {"the last run explodes", "마지막 그룹이 폭발함"},
    {"the last run but one explodes", "끝에서 둘째 그룹이 폭발함"},
    {"a run of exactly 4 explodes", "정확히 4개인 그룹이 폭발함"},
    {"a run of exactly 5 explodes", "정확히 5개인 그룹이 폭발함"},
    {"a run of exactly 6 explodes", "정확히 6개인 그룹이 폭발함"},
    {"a run of 7 or more explodes", "7개 이상인 그룹이 폭발함"},
    {"a run of 1s explodes", "1번 구슬의 그룹이 폭발함"},
    {"a run of 2s explodes", "2번 구슬의 그룹이 폭발함"},
    {"a run of 3s explodes", "3번 구슬의 그룹이 폭발함"},
    {"a run explodes together with the one just before it", "그룹이 바로 앞 그룹과 함께 폭발함"},
    {"a run explodes together with the one just after it", "그룹이 바로 뒤 그룹과 함께 폭발함"},
    {"two runs explode with one run between them", "한 그룹을 사이에 둔 두 그룹이 폭발함"},
    {"a run explodes together with one nearer the centre", "그룹이 더 안쪽의 그룹과 함께 폭발함"},
    {"a run of three stands just before an exploding run",
     "폭발하는 그룹 바로 앞에 세 개짜리 그룹이 있음"},
    {"a run of three follows an exploding run", "폭발하는 그룹 바로 뒤에 세 개짜리 그룹이 있음"},
    {"a lone marble follows an exploding run", "폭발하는 그룹 바로 뒤에 구슬 하나짜리 그룹이 있음"},
    {"an explosion sets off another", "폭발이 또 다른 폭발을 일으킴"},
    {"a chain reaction reaches its third wave", "연쇄 폭발이 세 번째까지 이어짐"},
    {"a chain reaction reaches its fifth wave", "연쇄 폭발이 다섯 번째까지 이어짐"},
    {"the new pairs do not fit the board", "변화한 구슬이 격자를 넘침"},
    {"there is one pair more than fits", "격자에 들어가지 못하는 쌍이 하나 있음"},
    {"the new pairs fill the board exactly", "변화한 구슬이 격자를 꼭 채움"},
    {"the new pairs leave two cells empty", "변화한 뒤 두 칸이 남음"},
    {"the line gets shorter", "줄이 짧아짐"},
    {"the line keeps its length", "줄의 길이가 그대로임"},
}};

// In the order of lab::Guess::Kind, from its second.
constexpr auto kMinimumWords = std::to_array<InBothLanguages>({
    {"N is $0 or more", "N이 $0 이상임"},
    {"there are $0 or more spells", "마법이 $0개 이상임"},
    {"a spell's distance is $0 or more", "거리가 $0 이상인 마법이 있음"},
    {"the right answer is $0 or more", "정답이 $0 이상임"},
});

constexpr auto kMomentWords = std::to_array<InBothLanguages>({
    {" (at a strike)", " (블리자드 때)"},
    {" (at a close-up)", " (구슬 이동 때)"},
    {" (at a check for explosions)", " (폭발 검사 때)"},
    {" (at a transform)", " (변화 때)"},
});

// Conditions of the line alone mean something else in each phase, so the phase is then said too.
std::string GuessText(const lab::Guess& guess, const char* InBothLanguages::* language,
                      const char* joint) {
  if (guess.kind != lab::Guess::Kind::kConditions)
    return absl::Substitute(kMinimumWords[static_cast<size_t>(guess.kind) - 1].*language,
                            guess.least);
  std::string text;
  for (int bit = lab::kConditionCount - 1; bit >= 0; --bit) {
    if ((guess.conditions >> bit & 1) != 0)
      absl::StrAppend(&text, text.empty() ? "" : joint, kConditionWords[bit].*language);
  }
  const auto can_hold = [&](Phase phase) {
    return (guess.conditions & ~lab::ConditionsIn(phase)) == 0;
  };
  if (std::ranges::count_if(lab::kPhases, can_hold) > 1)
    text += kMomentWords[static_cast<size_t>(guess.phase)].*language;
  return text;
}

}  // namespace

v1::Failure::Pattern PatternMessage(const lab::FailurePattern& pattern) {
  v1::Failure::Pattern message;
  message.mutable_condition()->set_english(
      GuessText(pattern.guess, &InBothLanguages::english, " and "));
  message.mutable_condition()->set_korean(
      GuessText(pattern.guess, &InBothLanguages::korean, ", 그리고 "));
  message.set_failed(pattern.failed);
  message.set_such(pattern.such);
  message.set_others(pattern.others);
  return message;
}

}  // namespace blizzard::service
