#include <stdio.h>

// Some 30 MiB of stack, where a shell allows 8.
static int Descend(int depth) {
  volatile char frame[1000] = {20};
  if (depth > 0) frame[1] = (char)Descend(depth - 1);
  return frame[0];
}

int main(void) { printf("%d\n", Descend(30000)); }
