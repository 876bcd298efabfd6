#include <stdio.h>

// The right output does not excuse the crash.
int main(void) {
  puts("20");
  fflush(stdout);
  int* volatile nowhere = NULL;
  return *nowhere;
}
