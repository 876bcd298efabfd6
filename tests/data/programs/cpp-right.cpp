#include <cstdio>
#include <utility>
#include <vector>

using Line = std::vector<int>;

int Read() {
  int number = 0;
  std::scanf("%d", &number);
  return number;
}

// Pairs of a count and a marble.
std::vector<std::pair<int, int>> Runs(const Line& line) {
  std::vector<std::pair<int, int>> runs;
  for (const int marble : line) {
    if (marble == 0) continue;
    if (runs.empty() || runs.back().second != marble) runs.push_back({0, marble});
    ++runs.back().first;
  }
  return runs;
}

int main() {
#ifndef ONLINE_JUDGE
  std::freopen("input.txt", "r", stdin);
#endif
  const int n = Read();
  int spells = Read();
  Line board(n * n), place(n * n), line;
  for (int& cell : board) cell = Read();
  const int turns[] = {-1, n, 1, -n};
  for (int leg = 0, at = n * n / 2; at != 0; ++leg) {
    for (int step = 0; step <= leg / 2 && at != 0; ++step) {
      at += turns[leg % 4];
      place[at] = line.size();
      line.push_back(board[at]);
    }
  }
  int score = 0;
  while (spells-- > 0) {
    const int strides[] = {0, -n, n, -1, 1};
    const int stride = strides[Read()];
    for (int s = Read(); s > 0; --s) line[place[n * n / 2 + s * stride]] = 0;
    for (int before = -1; std::exchange(before, score) != score;) {
      for (const auto [count, marble] : Runs(std::exchange(line, {}))) {
        if (count >= 4) score += count * marble;
        if (count < 4) line.insert(line.end(), count, marble);
      }
    }
    for (const auto [count, marble] : Runs(std::exchange(line, {}))) {
      line.insert(line.end(), {count, marble});
    }
    line.resize(n * n - 1);
  }
  std::printf("%d\n", score);
}
