// Compiled once for each REAL. Stock Clang names a kernel after its file,
// function and line, which are the same both times, and the linker keeps one.

static int countDigits() {
  int Digits = 0;
#pragma omp target map(tofrom : Digits)
  for (REAL Step = 1; REAL(1 + Step) != 1; Step /= 2)
    ++Digits;
  return Digits;
}

int ENTRY() { return countDigits(); }
