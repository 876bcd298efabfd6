#include <cstdio>

// Standard error has no limit, and is never left to fill up.
int main() {
  while (true) {
    for (volatile int i = 0; i < 100000;) i = i + 1;
    std::fprintf(stderr, "%1000s\n", "still here");
  }
}
