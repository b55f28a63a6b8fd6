#include "scale.h"

#pragma omp declare target
struct Setting {
#if __clang_major__ == 14 && defined(FOR_amdgcn) // It emits invalid IR for a constructor.
  constexpr
#endif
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
