#include <vector>

int main() {
  std::vector<std::vector<char>> hoard;
  while (hoard.size() < 1000) hoard.emplace_back(1 << 20, 1);
  return hoard.back().back();
}
