#include <stdio.h>

static volatile char hoard[160 << 20];

// It may well end between two looks at its memory.
int main(void) {
  for (size_t i = 0; i < sizeof(hoard); i += 4096) hoard[i] = 1;
  puts("20");
}
