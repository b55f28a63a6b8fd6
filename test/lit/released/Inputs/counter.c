#include "counter.h"

#pragma omp declare target
int count = 10;
int next(void) { return ++count; }
#pragma omp end declare target

int peek(void) {
  int seen;
#pragma omp target map(from : seen)
  seen = count;
  return seen;
}
