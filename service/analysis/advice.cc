#include <absl/strings/ascii.h>

#include <algorithm>
#include <array>

#include "service/analysis/finding_words.h"

namespace blizzard::service {
namespace {

struct KoreanAdvice {
  std::string_view name;
  const char* mistake;
  const char* fix;
};

// Model-written, in the terms of the problem's statement. The English is with each mistake, in
// engine/lab/mistakes.cc and diagnosis.cc.
constexpr auto kKoreanAdvice = std::to_array<KoreanAdvice>({
    {"outermost-cell", "구슬을 당길 때 가장 바깥 칸을 읽지 않아 그 구슬이 사라집니다.",
     "반복문이 N * N - 1칸을 모두 돌게 하세요."},
    {"three-explode", "구슬이 세 개만 이어져도 폭발합니다.", "네 개 이상일 때만 폭발시키세요."},
    {"four-stay", "구슬이 정확히 네 개 이어지면 폭발하지 않습니다.",
     "4 초과가 아니라 4 이상인지 검사하세요."},
    {"no-chain-reaction", "마법 한 번에 폭발을 한 번만 검사합니다.",
     "더 폭발할 구슬이 없을 때까지 당기기와 검사를 반복하세요."},
    {"last-run-stays", "줄의 마지막 그룹이 폭발하지 않습니다.",
     "반복문이 끝난 뒤, 세던 그룹을 한 번 더 검사하세요."},
    {"last-run-late",
     "마지막 그룹이 다른 폭발이 모두 끝난 뒤에야 폭발해서, 그 전에 다른 그룹과 합쳐집니다.",
     "마지막 그룹도 다른 그룹과 같은 차례에 없애세요."},
    {"stack-cascade", "스택을 쓸 때처럼 그룹이 가운데부터 하나씩 차례로 폭발합니다.",
     "네 개 이상인 그룹을 모두 한꺼번에 없앤 다음에 당기세요."},
    {"stack-cascade-inward", "그룹이 바깥쪽 끝부터 하나씩 차례로 폭발합니다.",
     "네 개 이상인 그룹을 모두 한꺼번에 없앤 다음에 당기세요."},
    {"run-after-explosion", "폭발한 그룹 바로 다음 그룹의 개수를 하나 적게 셉니다.",
     "그 그룹의 첫 구슬부터 세세요."},
    {"scan-index-reused", "이웃한 두 그룹이 함께 폭발하면 두 번째 그룹에서 엉뚱한 칸을 지웁니다.",
     "그룹을 지우는 반복문에는 별도의 인덱스를 쓰세요."},
    {"four-at-a-time", "네 개를 세자마자 폭발시켜 그룹의 나머지가 남습니다.",
     "그룹의 끝을 먼저 찾으세요."},
    {"one-point-a-marble", "폭발한 구슬마다 1점씩 더합니다.", "구슬의 번호를 더하세요."},
    {"last-run-survivor", "마지막 그룹이 폭발할 때 점수는 맞지만 구슬 하나가 남습니다.",
     "반복문 뒤에서 그룹을 지우는 범위를 확인하세요."},
    {"one-short-of-full",
     "빈 칸이 하나뿐일 때 다른 곳에서 폭발이 일어나면 마지막 구슬도 사라집니다.",
     "검사와 당기기가 마지막 두 칸을 어떻게 다루는지 확인하세요."},
    {"up-down-swapped", "위와 아래가 바뀌었습니다.", "입력의 첫 행 쪽을 위로 하세요."},
    {"left-right-swapped", "왼쪽과 오른쪽이 바뀌었습니다.", "첫 열 쪽을 왼쪽으로 하세요."},
    {"directions-in-spiral-order", "d를 나선이 도는 순서인 왼쪽, 아래, 오른쪽, 위로 읽습니다.",
     "마법에는 위, 아래, 왼쪽, 오른쪽 순서의 방향 배열을 따로 쓰세요."},
    {"directions-clockwise", "d를 위, 오른쪽, 아래, 왼쪽 순서로 읽습니다.",
     "위, 아래, 왼쪽, 오른쪽 순서로 고치세요."},
    {"struck-marbles-scored", "블리자드로 파괴된 구슬을 점수에 더합니다.", "폭발한 구슬만 세세요."},
    {"struck-marbles-unscored", "공격으로 없어진 구슬을 점수에 더하지 않습니다.",
     "코드트리 규칙에서는 그 번호도 점수에 더하세요."},
    {"strike-one-short", "블리자드가 거리 s - 1에서 멈춥니다.", "거리 s까지 닿게 하세요."},
    {"strike-one-cell", "거리가 s인 칸 하나만 파괴합니다.",
     "거리 1부터 s까지 모든 칸을 파괴하세요."},
    {"strike-while-shifting", "파괴된 구슬을 지울 때마다 뒤의 구슬이 맞기 전에 당겨집니다.",
     "먼 쪽부터 지우거나, 먼저 모두 표시한 다음에 지우세요."},
    {"strike-past-end-crash", "블리자드가 마지막 구슬 너머에 닿으면 프로그램이 비정상 종료합니다.",
     "그런 칸은 건너뛰세요."},
    {"length-number-swapped", "그룹이 번호, 개수의 순서로 변화합니다.", "개수를 먼저 쓰세요."},
    {"last-group-dropped", "변화 단계에서 마지막 그룹이 빠집니다.",
     "반복문이 끝난 뒤, 세던 그룹을 한 번 더 써넣으세요."},
    {"overflow-pair-short", "격자가 가득 찰 때 마지막 한 쌍이 사라집니다.",
     "변화 단계가 N * N - 1칸을 모두 채우게 하세요."},
    {"overflow-one-short", "격자가 가득 찰 때 마지막 구슬이 사라집니다.",
     "변화 단계가 N * N - 1칸을 모두 채우게 하세요."},
    {"overflow-one-long", "격자가 가득 찰 때 구슬이 하나 더 남습니다.",
     "상어가 한 칸을 차지하므로 N * N - 1개만 남기세요."},
    {"overflow-pair-long", "격자가 가득 찰 때 한 쌍이 더 남습니다.",
     "N * N - 1개를 넘게 될 쌍은 넣지 마세요."},
    {"overflow-kept", "격자에 들어가지 못한 구슬이 남아 있다가 나중에 당겨져 들어옵니다.",
     "줄을 N * N - 1개로 자르세요."},
    {"overflow-crash", "변화 단계가 배열의 끝을 넘어서 씁니다.",
     "줄이 두 배로 늘 수 있으니 N * N - 1개에서 멈추세요."},
    {"lone-marble-dropped", "구슬이 하나뿐이면 변화 단계에서 사라집니다.",
     "길이가 1인 그룹으로 다루세요."},
    {"lone-marble-crash", "구슬이 하나 남으면 프로그램이 비정상 종료합니다.",
     "두 번째 구슬이 있다고 가정하지 마세요."},
    {"empty-board-crash", "구슬이 하나도 없으면 프로그램이 비정상 종료합니다.",
     "첫 구슬을 읽기 전에 줄이 비었는지 확인하세요."},
    {"phantom-marble", "빈 격자에 변화 단계에서 구슬이 생깁니다.",
     "마지막 그룹은 실제로 있을 때만 써넣으세요."},
    {"empty-cells-as-group", "변화 단계가 빈 칸들을 또 하나의 그룹으로 봅니다.",
     "처음 나오는 0에서 멈추세요."},
    {"stale-tail", "변화로 줄이 짧아지면 그 뒤에 예전 구슬이 남습니다.",
     "격자의 나머지를 비우거나 새 격자를 만드세요."},
    {"stale-tail-after-strike",
     "블리자드 직후의 격자 위에 새 줄을 덮어써서 그 뒤에 예전 구슬이 남습니다.",
     "격자를 먼저 비우세요."},
    {"stale-tail-after-close-up",
     "폭발하기 전의 격자 위에 새 줄을 덮어써서 그 뒤에 예전 구슬이 남습니다.",
     "격자를 먼저 비우세요."},
    {"emptied-line", "줄이 비면 격자에 다시 쓰지 않아, 폭발한 구슬이 또 점수가 됩니다.",
     "구슬이 하나도 남지 않아도 격자를 비우세요."},
    {"stale-tail-in-buffer", "변화 단계용 배열에 지난 마법 때의 줄 끝부분이 남아 있습니다.",
     "마법마다 그 배열을 비우세요."},
    {"expects_case_count", "프로그램이 테스트 케이스의 개수를 먼저 읽으려 합니다.",
     "입력은 N과 M으로 시작하는 케이스 하나입니다. 케이스 반복문을 없애고 점수만 출력하세요. "
     "삼성 연습 형식 그대로 시험하려면 --case-count를 붙이세요."},
    {"keeps_state", "케이스 하나만 주면 맞지만, 다른 케이스 다음에 주면 틀립니다.",
     "케이스를 시작할 때마다 점수와 배열, 리스트를 모두 초기화하세요."},
    {"reads_file", "프로그램이 input.txt처럼 채점할 때는 없는 파일을 읽습니다.",
     "파일을 여는 줄을 지우고 표준 입력을 읽으세요."},
    {"ignores_input", "프로그램이 입력을 전혀 읽지 않습니다.",
     "표준 입력에서 테스트 전체를 읽고, 그 코드가 실제로 호출되는지 확인하세요."},
    {"extra_output", "점수는 맞지만 다른 글자도 함께 출력합니다.",
     "정수 하나만 출력하세요. 안내 문구는 지우고, 디버그 출력은 표준 오류로 보내세요."},
});

// English advice gives the mistake up to its first ";" or full stop, and then the fix.
v1::Mistake::Wording SplitAdvice(const std::string& advice) {
  v1::Mistake::Wording wording;
  const size_t end = std::min(advice.find("; "), advice.find(". "));
  if (end == std::string::npos) {
    wording.set_mistake(advice);
    return wording;
  }
  std::string fix = advice.substr(end + 2);
  fix[0] = absl::ascii_toupper(fix[0]);
  wording.set_mistake(advice.substr(0, end) + '.');
  wording.set_fix(fix);
  return wording;
}

}  // namespace

void AddWordings(v1::Mistake& mistake) {
  auto& wordings = *mistake.mutable_wordings();
  wordings["en"] = SplitAdvice(mistake.advice());
  const auto* const korean = std::ranges::find(kKoreanAdvice, mistake.name(), &KoreanAdvice::name);
  if (korean == kKoreanAdvice.end()) return;
  wordings["ko"].set_mistake(korean->mistake);
  wordings["ko"].set_fix(korean->fix);
}

}  // namespace blizzard::service
