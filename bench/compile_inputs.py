"""The sources whose compilation bench/compile_cost.py measures."""

SMALL = """\
#include <stdio.h>
#include <stdlib.h>

int main(void) {
  float x[100], y[100];
  for (int i = 0; i < 100; ++i)
    x[i] = y[i] = i;
#pragma omp target teams distribute parallel for map(to : x) map(tofrom : y)
  for (int i = 0; i < 100; ++i)
    y[i] += 2 * x[i];
  printf("%f\\n", y[99]);
}
"""

TEMPLATES = """\
#include <algorithm>
#include <functional>
#include <map>
#include <memory>
#include <numeric>
#include <string>
#include <utility>
#include <vector>

template <class Body> void forall(int count, Body body) {
#pragma omp target teams distribute parallel for firstprivate(body)
  for (int i = 0; i < count; ++i)
    body(i);
}

template <int Order> struct Field {
  std::vector<double> values = std::vector<double>(64);
  std::map<std::string, double> norms;

  double step() {
    double *data = values.data();
    forall(64, [=](int i) { data[i] = data[i] * Order + i; });
    return norms["sum"] = std::accumulate(values.begin(), values.end(), 0.0);
  }
};

template <int... Orders> double run(std::integer_sequence<int, Orders...>) {
  return (std::make_shared<Field<Orders>>()->step() + ...);
}

double solve() { return run(std::make_integer_sequence<int, 50>()); }
"""

REGION = '#define REGION(n) _Pragma("omp target map(tofrom : x)") { x += n; }\n'


def separate_lines(regions: int) -> str:
    """Ten regions to a function, each on a line of its own."""
    text = ""
    for first in range(0, regions, 10):
        text += f"int step{first}(int x) {{\n"
        for index in range(first, first + 10):
            text += f"#pragma omp target map(tofrom : x)\n  x += {index};\n"
        text += "  return x;\n}\n"
    return text


def one_line(regions: int) -> str:
    """All regions from one use of one macro, in one function."""
    uses = " ".join(f"REGION({index})" for index in range(regions))
    return f"{REGION}#define ALL {uses}\nint step(int x) {{\n  ALL\n  return x;\n}}\n"
