#include <unistd.h>

static volatile char hoard[48 << 20];

// Each of the four processes is within the limit.
int main(void) {
  fork();
  fork();
  for (size_t i = 0; i < sizeof(hoard); i += 4096) hoard[i] = 1;
  sleep(60);
}
