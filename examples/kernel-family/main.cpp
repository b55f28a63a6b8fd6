// One line of source expands to a region for each operator. A build option
// turns the first off, and then stock Clang's host and device count
// differently.

#include <cstdio>

constexpr bool WithSubtraction = false;

#define OPERATORS(X) X(WithSubtraction, -) X(true, +) X(true, *)

#define APPLY(Enabled, Operator)                                               \
  if (Enabled) {                                                               \
    _Pragma("omp target map(tofrom : Value)") Value = Value Operator 3;        \
  }

int main() {
  int Value = 4;
  OPERATORS(APPLY)
  std::printf("(4 + 3) * 3 = %d\n", Value);
  return Value != 21;
}
