#include <cstdio>
#include <vector>

int main() {
  const std::vector<char> cells(1LL << 50);
  std::printf("%p\n", static_cast<const void*>(cells.data()));
}
