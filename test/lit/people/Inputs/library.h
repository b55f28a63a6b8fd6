template <class F> void launch(int n, F f) {
#pragma omp target teams distribute parallel for firstprivate(f)
  for (int i = 0; i < n; i++) f(i);
}
template <class F> void forall(int n, F f) { launch(n, f); }
template <class F> void forall(const char *, int n, F f) { launch(n, f); }
template <int N, class F> void forall_array(const char (&)[N], int n, F f) { launch(n, f); }

struct Name { Name(const char *, int = 0) {} };
template <class F> struct Shifted { F f; void operator()(int i) const { f(i + 0); } };
template <class F> struct Runner {
  F f;
  void run(int n) const { F g = f; launch(n, [=](int i) { g(i); }); }
};
template <class... Policy, class F> void layered(Name, int n, F &&f) {
  auto copy = f;
  Runner<Shifted<decltype(copy)>>{{copy}}.run(n);
}
template <class F> void traced(const char *, int, int n, F f) { launch(n, f); }

template <class T> struct View { T *data; T &operator()(int i) const { return data[i]; } };
template <class T> struct Plus { T operator()(T a, T b) const { return a + b; } };
