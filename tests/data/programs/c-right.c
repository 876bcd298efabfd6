#include <stdio.h>
#include <string.h>

enum { kMost = 49 };

static int board[kMost][kMost], place[kMost][kMost], line[kMost * kMost], next[kMost * kMost];
static int length;

static int RunAt(int start) {
  int end = start;
  while (end < length && line[end] == line[start]) ++end;
  return end - start;
}

static void CloseGaps(void) {
  int kept = 0;
  for (int i = 0; i < length; ++i) {
    if (line[i] != 0) line[kept++] = line[i];
  }
  length = kept;
}

static int Explode(void) {
  int points = 0;
  CloseGaps();
  for (int i = 0, run; i < length; i += run) {
    run = RunAt(i);
    if (run < 4) continue;
    points += run * line[i];
    memset(line + i, 0, run * sizeof(int));
  }
  return points;
}

int main(void) {
  int n, spells, score = 0;
  scanf("%d %d", &n, &spells);
  for (int i = 0; i < n * n; ++i) scanf("%d", &board[i / n][i % n]);
  for (int leg = 0, r = n / 2, c = n / 2; length < n * n - 1; ++leg) {
    for (int step = 0; step <= leg / 2 && length < n * n - 1; ++step) {
      r += (leg % 4 == 1) - (leg % 4 == 3);
      c += (leg % 4 == 2) - (leg % 4 == 0);
      place[r][c] = length;
      line[length++] = board[r][c];
    }
  }
  for (int d, s; spells-- > 0 && scanf("%d %d", &d, &s) == 2;) {
    for (; s > 0; --s) {
      line[place[n / 2 + s * ((d == 2) - (d == 1))][n / 2 + s * ((d == 4) - (d == 3))]] = 0;
    }
    for (int points; (points = Explode()) > 0;) score += points;
    int made = 0;
    for (int i = 0; i < length && made < n * n - 1; i += RunAt(i)) {
      next[made++] = RunAt(i);
      next[made++] = line[i];
    }
    memcpy(line, next, sizeof(line));
    length = made;
  }
  printf("%d\n", score);
}
