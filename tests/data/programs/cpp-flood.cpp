#include <cstdio>

// Blanks count too.
int main() {
  std::puts("20");
  while (true) std::printf("%1000s", "");
}
