template <class Step> int apply(int x, Step step) {
#pragma omp target map(tofrom : x) firstprivate(step)
  x = step(x);
  return x;
}
template <class Step> struct Runner {
  static int run(int x, Step step) {
#pragma omp target parallel num_threads(1) map(tofrom : x) firstprivate(step)
    x = step(x);
    return x;
  }
};
static int scale(int x) {
  auto triple = [](int y) { return y * 3; };
  return Runner<decltype(triple)>::run(apply(x, triple), triple);
}
