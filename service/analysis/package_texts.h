#ifndef BLIZZARD_SERVICE_ANALYSIS_PACKAGE_TEXTS_H_
#define BLIZZARD_SERVICE_ANALYSIS_PACKAGE_TEXTS_H_

#include <array>
#include <utility>

namespace blizzard::service {

// The path and text of a package's file other than a case or a validator. MakePackage fills in
// each @WORD@.
using PackageText = std::pair<const char*, const char*>;

inline constexpr const char* kTestGroupText =
    R"(input_validator_args: [--rules, @RULES@, --size, @LEAST_N@-@MOST_N@, --spells, @LEAST_M@-@MOST_M@]
output_validator_args: [--rules, @RULES@]
)";

// For absl::Substitute, with the small group's largest N.
inline constexpr const char* kScoringSection = R"tex(
\section*{Scoring}

The tests with $$N \le $0$$ are worth 40 points together, and the others 60.
)tex";

inline constexpr auto kLegacyPackageTexts = std::to_array<PackageText>({
    {"problem.yaml", R"(name: Wizard Shark and Blizzard
source: After Baekjoon Online Judge problem 21611
type: scoring
validation: custom
validator_flags: --rules @RULES@
limits:
  memory: 1024
)"},
    {"data/testdata.yaml", R"(on_reject: continue
range: 0 100
grader_flags: ignore_sample
input_validator_flags: --rules @RULES@ --size @LEAST_N@-@MOST_N@ --spells @LEAST_M@-@MOST_M@
)"},
    {"data/sample/testdata.yaml", R"(accept_score: 0
range: 0 0
grader_flags: sum
)"},
    {"data/secret/testdata.yaml", R"(grader_flags: sum accept_if_any_accepted
)"},
    {"data/secret/small/testdata.yaml", R"(on_reject: break
accept_score: 40
range: 0 40
grader_flags: min
input_validator_flags: --rules @RULES@ --size @LEAST_N@-@SMALL_N@ --spells @LEAST_M@-@MOST_M@
)"},
    {"data/secret/large/testdata.yaml", R"(on_reject: break
accept_score: 60
range: 0 60
grader_flags: min
)"},
});

// The 2025-09 format. BAPCtools reads no other, and takes no scoring problem.
inline constexpr auto kCurrentPackageTexts = std::to_array<PackageText>({
    {"problem.yaml", R"(problem_format_version: 2025-09
type: pass-fail
name: Wizard Shark and Blizzard
uuid: @UUID@
source: After Baekjoon Online Judge problem 21611
limits:
  memory: 1024
)"},
    {"data/sample/test_group.yaml", kTestGroupText},
    {"data/secret/test_group.yaml", kTestGroupText},
    {"data/secret/small/test_group.yaml",
     R"(input_validator_args: [--rules, @RULES@, --size, @LEAST_N@-@SMALL_N@, --spells, @LEAST_M@-@MOST_M@]
output_validator_args: [--rules, @RULES@]
)"},
    {"data/secret/large/test_group.yaml", kTestGroupText},
});

inline constexpr auto kSharedPackageTexts = std::to_array<PackageText>({
    {"assignment.yaml", R"(groups:
  - {name: sample, tests: "sample/*", points: 0, visible: true}
  - {name: small, tests: "secret/small/*", points: 40, scoring: all}
  - {name: large, tests: "secret/large/*", points: 60, scoring: all}
)"},
    {"@STATEMENT@/problem.en.tex", R"tex(\problemname{Wizard Shark and Blizzard}

A shark sits at the centre of an $N \times N$ board. The other cells form a spiral, which starts to
the shark's left and then goes down, right and up. Marbles numbered 1, 2 or 3 fill the start of the
spiral without a gap. A \emph{run} is a longest stretch of equal marbles along it. The shark casts
$M$ spells, and each has four steps.

\begin{enumerate}
\item The marbles in the $s$ cells next to the shark in direction $d$ are removed. @STRUCK@
\item The marbles move inward along the spiral until there is no gap.
\item All runs of four or more explode at once, and each of their marbles scores its number. The
      marbles close up again, and this repeats until nothing explodes.
\item Each run is replaced by two marbles: its length, and then its number. Marbles that do not fit
      the board are lost.
\end{enumerate}

\section*{Input}

The first line holds $N$ and $M$, where $N$ is odd, $@LEAST_N@ \le N \le @MOST_N@$ and
$@LEAST_M@ \le M \le @MOST_M@$. Each of the next $N$ lines holds a row of the board, with 0 for an
empty cell and for the shark. No run has four or more marbles. Each of the last $M$ lines holds $d$
(@DIRECTIONS@) and $s$, where $1 \le s \le (N-1)/2$.

\section*{Output}

Print the total score.
@SCORING@)tex"},
    {"submissions/accepted/line.cpp",
     R"program(// Keeps the marbles as one line, in the order of the spiral.
#include <algorithm>
#include <iostream>
#include <vector>

using Line = std::vector<int>;

// Calls visit(first, length) for each run.
template <typename Visit>
void ForEachRun(const Line& line, Visit visit) {
  for (size_t first = 0, end = 0; first < line.size(); first = end) {
    while (end < line.size() && line[end] == line[first]) ++end;
    visit(first, static_cast<int>(end - first));
  }
}

int main() {
  const int kRowStep[] = {-1, 0, 1, 0};  // Up, right, down and left.
  const int kColumnStep[] = {0, 1, 0, -1};
  const int kStepOfDirection[] = @RAYS@;
  const bool kStruckMarblesScore = @SCORES_STRUCK@;

  int n, m;
  std::cin >> n >> m;
  std::vector<Line> board(n, Line(n)), place = board;
  for (Line& row : board) {
    for (int& cell : row) std::cin >> cell;
  }
  const size_t cells = n * n - 1;
  Line line;
  for (int leg = 0, row = n / 2, column = n / 2; line.size() < cells; ++leg) {
    for (int i = 0; i <= leg / 2 && line.size() < cells; ++i) {
      row += kRowStep[3 - leg % 4];
      column += kColumnStep[3 - leg % 4];
      place[row][column] = static_cast<int>(line.size());
      line.push_back(board[row][column]);
    }
  }

  int score = 0;
  for (int d, s; m-- > 0 && std::cin >> d >> s;) {
    const int step = kStepOfDirection[d];
    for (int i = 1; i <= s; ++i) {
      int& marble = line[place[n / 2 + i * kRowStep[step]][n / 2 + i * kColumnStep[step]]];
      if (kStruckMarblesScore) score += marble;
      marble = 0;
    }
    for (int before = -1; before != score;) {
      before = score;
      line.erase(std::remove(line.begin(), line.end(), 0), line.end());
      ForEachRun(line, [&](size_t first, int length) {
        if (length < 4) return;
        score += length * line[first];
        std::fill_n(line.begin() + first, length, 0);
      });
    }
    Line pairs;
    ForEachRun(line, [&](size_t first, int length) { pairs.insert(pairs.end(), {length, line[first]}); });
    line = pairs;
    line.resize(cells);
  }
  std::cout << score << '\n';
}
)program"},
});

}  // namespace blizzard::service

#endif  // BLIZZARD_SERVICE_ANALYSIS_PACKAGE_TEXTS_H_
