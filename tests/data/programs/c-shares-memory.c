#include <stdio.h>
#include <unistd.h>

static volatile char shared[64 << 20];

// Four processes show 64 MiB each, but it is the same 64 MiB.
int main(void) {
  for (size_t i = 0; i < sizeof(shared); i += 4096) shared[i] = 1;
  for (int i = 0; i < 3; ++i) {
    if (fork() == 0) return sleep(60);
  }
  usleep(200000);
  puts("20");
}
