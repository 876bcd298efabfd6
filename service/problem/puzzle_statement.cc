#include "service/problem/puzzle_statement.h"

#include <string>

#include "absl/strings/str_replace.h"

namespace blizzard::service {
namespace {

constexpr const char* kSpiral = R"(```
24 23 22 21 20
 9  8  7  6 19
10  1  .  5 18
11  2  3  4 17
12 13 14 15 16
```)";

// Its one spell strikes upwards. It is examples/chain-reaction.in.
constexpr const char* kExample = R"(```
5 1
0 0 0 0 0
1 1 3 1 0
2 3 0 1 0
2 3 2 2 0
2 1 0 0 0
{up} 1
```)";

constexpr const char* kEnglishStatement = R"(
A shark stands in the centre of a board of N by N cells, where N is odd. The other cells form one
line, which starts on the shark's left and winds outwards. For N = 5, their order is:

{spiral}

Each cell is empty, or holds a marble numbered 1, 2 or 3. A *run* is a longest stretch of the line
whose marbles all have the same number.

The shark casts M spells in turn. Each has a direction `d` and a distance `s`, and takes four steps:

1. **Strike.** The marbles that are 1 to `s` cells from the centre in that direction are destroyed.
2. **Close up.** The other marbles slide along the line towards the shark, until there is no gap.
3. **Explode.** All runs of four or more marbles go at the same moment. Steps 2 and 3 repeat until
   there is no such run.
4. **Transform.** Each run is replaced by two marbles: first its length, and then its number. The new
   line is laid from cell 1 on, and whatever does not fit on the board is lost.

The score is the sum of the numbers on {scored}.

## Input

The first line has N and M. The next N lines are the rows of the board from the top, with 0 for an
empty cell and for the shark's. Each of the last M lines has a spell's `d` and `s`. The directions
are {directions}.

- N is odd and from 3 to 49, and M is from 1 to 100.
- `s` is from 1 to (N − 1) / 2.
- At the start, the line has no gap and no run of four or more. It may be empty.

## Output

Print the score after the last spell, and nothing else.

## Example

{example}

The strike destroys the 3 above the shark. {working} The score is **{score}**.
)";

constexpr const char* kKoreanStatement = R"(
N이 홀수인 N×N 격자의 한가운데에 상어가 있습니다. 나머지 칸은 상어의 왼쪽에서 시작해 바깥으로 감겨 나가는 한 줄을 이룹니다. N = 5일 때 칸의 순서는 다음과 같습니다.

{spiral}

각 칸은 비어 있거나 1, 2, 3 중 하나의 번호가 적힌 구슬이 놓여 있습니다. 이 줄에서 번호가 같은 구슬이 끊기지 않고 이어진 가장 긴 구간을 ‘묶음’이라고 합니다.

상어는 마법을 차례로 M번 씁니다. 마법마다 방향 `d`와 거리 `s`가 있고, 다음 네 단계를 거칩니다.

1. **파괴.** 가운데에서 그 방향으로 1칸부터 `s`칸까지 떨어진 구슬이 사라집니다.
2. **당기기.** 남은 구슬이 빈틈이 없어질 때까지 줄을 따라 상어 쪽으로 움직입니다.
3. **폭발.** 구슬이 4개 이상인 묶음이 모두 동시에 사라집니다. 그런 묶음이 없어질 때까지 2단계와 3단계를 되풀이합니다.
4. **변화.** 각 묶음이 구슬 두 개로 바뀝니다. 앞의 것은 묶음의 길이, 뒤의 것은 묶음의 번호입니다. 새 줄은 1번 칸부터 놓이고, 격자를 벗어나는 구슬은 버려집니다.

점수는 {scored}에 적힌 번호의 합입니다.

## 입력

첫 줄에 N과 M이 주어집니다. 다음 N줄에 격자가 위쪽 행부터 주어지며, 빈 칸과 상어가 있는 칸은 0입니다. 마지막 M줄에는 마법의 `d`와 `s`가 한 줄에 하나씩 주어집니다. 방향은 {directions}입니다.

- N은 3 이상 49 이하의 홀수이고, M은 1 이상 100 이하입니다.
- `s`는 1 이상 (N − 1) / 2 이하입니다.
- 처음의 줄에는 빈틈이 없고 구슬이 4개 이상인 묶음도 없습니다. 구슬이 하나도 없을 수도 있습니다.

## 출력

마지막 마법이 끝난 뒤의 점수만 출력합니다.

## 예시

{example}

상어 바로 위의 3번 구슬이 파괴됩니다. {working} 점수는 **{score}**입니다.
)";

}  // namespace

Problem::Statement PuzzleStatement(Rules rules, bool korean) {
  const bool is_boj = rules == Rules::kBoj;
  const auto say = [korean](const char* english, const char* in_korean) {
    return korean ? in_korean : english;
  };
  const std::string example = absl::StrReplaceAll(kExample, {{"{up}", is_boj ? "1" : "3"}});
  return {
      say("Wizard Shark and Blizzard", "마법사 상어와 블리자드"),
      absl::StrReplaceAll(
          say(kEnglishStatement, kKoreanStatement),
          {{"{spiral}", kSpiral},
           {"{example}", example},
           {"{scored}",
            is_boj ? say("the marbles that explode. Those that a strike destroys count for nothing",
                         "폭발한 구슬(파괴된 구슬은 제외)")
                   : say("the marbles that explode, and on those that a strike destroys",
                         "폭발한 구슬과 파괴된 구슬")},
           {"{directions}", is_boj ? say("1 up, 2 down, 3 left and 4 right",
                                         "1이 위, 2가 아래, 3이 왼쪽, 4가 오른쪽")
                                   : say("0 right, 1 down, 2 left and 3 up",
                                         "0이 오른쪽, 1이 아래, 2가 왼쪽, 3이 위")},
           {"{working}",
            say("Four 1s then meet and explode, and after them five 2s.",
                "이어서 1번 구슬 4개가 만나 폭발하고, 그 뒤에 2번 구슬 5개가 폭발합니다.")},
           {"{score}", is_boj ? "14" : "17"}})};
}

}  // namespace blizzard::service
