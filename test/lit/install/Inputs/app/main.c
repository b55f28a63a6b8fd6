// Stock Clang 14 and 15 abort on this, and later ones run the dead region.

#define REGION(Step) _Pragma("omp target map(tofrom : Value)") Value += Step;
#define DEAD_THEN_LIVE                                                         \
  if (0) {                                                                     \
    REGION(1)                                                                  \
  }                                                                            \
  REGION(2) REGION(40)

int main(void) {
  int Value = 0;
  DEAD_THEN_LIVE
  return Value != 42;
}
