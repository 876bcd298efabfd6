#include <signal.h>

int main(void) {
  signal(SIGTERM, SIG_IGN);
  signal(SIGXCPU, SIG_IGN);
  for (volatile unsigned turns = 0;; ++turns) {
  }
}
