#include <stdio.h>
#include <unistd.h>

// The child leaves the session, and holds the pipe open.
int main(void) {
  if (fork() == 0) {
    setsid();
    sleep(600);
  }
  puts("20");
}
