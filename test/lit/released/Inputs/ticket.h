#pragma omp declare target
inline int tickets = 0;
#pragma omp end declare target

inline int ticket() {
  int taken;
#pragma omp target map(from : taken)
  {
#ifndef NDEBUG
    if (tickets < 0)
      __builtin_trap();
#endif
    taken = ++tickets;
  }
  return taken;
}

int NAME() { return ticket(); }
