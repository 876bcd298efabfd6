#include <cstdio>

int main() { std::puts("20\n20"); }
