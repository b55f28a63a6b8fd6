#include <stdio.h>

int sumUpTo(int Last);

int main(void) {
  int Sum = sumUpTo(100);
  printf("1 + ... + 100 = %d\n", Sum);
  return Sum != 5050;
}
