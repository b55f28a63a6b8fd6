#include "scale.h"

#pragma omp declare target
struct Setting {
  explicit Setting(int value) : value(value) {}
  int value;
};
static Setting setting(2);
#pragma omp end declare target

int library(int total) {
#define STEP setting.value
#include "add.inc"
#undef STEP
#define STEP 10
#include "add.inc"
  return scale(total);
}
