#include <stdio.h>

int main(void) {
  while (1) puts("20 20 20 20 20 20 20 20 20 20");
}
