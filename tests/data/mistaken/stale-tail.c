#include <stdio.h>

// Works on the board in place, and never clears what lies after the transformed line.

static int board[49][49], *cell[49 * 49], cells;

static void Slide(void) {
  for (int from = 0, to = 0; from < cells; ++from) {
    const int marble = *cell[from];
    *cell[from] = 0;
    if (marble != 0) *cell[to++] = marble;
  }
}

static int EndOfRun(int start) {
  int end = start;
  while (end < cells && *cell[end] == *cell[start]) ++end;
  return end;
}

int main(void) {
  const int down[] = {0, 1, 0, -1}, right[] = {-1, 0, 1, 0}, turn_of[] = {0, 3, 1, 0, 2};
  int n, m, score = 0;
  scanf("%d %d", &n, &m);
  for (int r = 0; r < n; ++r) {
    for (int c = 0; c < n; ++c) scanf("%d", &board[r][c]);
  }
  for (int r = n / 2, c = n / 2, turn = 0, left = 1; r + c > 0;) {
    cell[cells++] = &board[r += down[turn % 4]][c += right[turn % 4]];
    if (--left == 0) left = ++turn / 2 + 1;
  }
  for (int d, s; m-- > 0 && scanf("%d %d", &d, &s) == 2;) {
    for (int k = 1; k <= s; ++k)
      board[n / 2 + k * down[turn_of[d]]][n / 2 + k * right[turn_of[d]]] = 0;
    for (int before = -1; before != score;) {
      before = score;
      Slide();
      for (int i = 0, end; i < cells && *cell[i] != 0; i = end) {
        end = EndOfRun(i);
        for (int k = i; end - i >= 4 && k < end; ++k) {
          score += *cell[k];
          *cell[k] = 0;
        }
      }
    }
    int pairs[2 * 49 * 49], made = 0;
    for (int i = 0; i < cells && *cell[i] != 0; i = EndOfRun(i)) {
      pairs[made++] = EndOfRun(i) - i;
      pairs[made++] = *cell[i];
    }
    for (int i = 0; i < made && i < cells; ++i) *cell[i] = pairs[i];
  }
  printf("%d\n", score);
}
