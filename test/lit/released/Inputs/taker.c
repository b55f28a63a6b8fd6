#include "counter.h"

int NAME(void) {
  int taken;
#pragma omp target map(from : taken)
  taken = next();
  return taken;
}
