#include <stdio.h>

int twice(int value);
int thrice(int value);

int main(void) {
  printf("twice(7) = %d, thrice(7) = %d\n", twice(7), thrice(7));
  return 0;
}
