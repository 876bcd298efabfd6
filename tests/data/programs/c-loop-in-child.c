#include <unistd.h>

// The work is done by an orphan in a session of its own.
int main(void) {
  if (fork() != 0) return sleep(60);
  setsid();
  if (fork() != 0) return 0;
  for (volatile unsigned turns = 0;; ++turns) {
  }
}
