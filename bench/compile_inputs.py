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

HOST_ONLY = """\
#include <algorithm>
#include <cmath>
#include <iostream>
#include <map>
#include <memory>
#include <sstream>
#include <string>
#include <vector>

std::string summarise(std::vector<double> values) {
  std::sort(values.begin(), values.end());
  std::ostringstream text;
  text << std::sqrt(values.back());
  return text.str();
}
"""

# The host can't know of this, so the device preprocesses and then compiles.
DEVICE_ONLY = """\
#ifdef __AMDGCN__
#pragma omp declare target
int lanes() { return 64; }
#pragma omp end declare target
#endif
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


def device_variables(count: int) -> str:
    variables = "".join(f"int value{index};\n" for index in range(count))
    return f"#pragma omp declare target\n{variables}#pragma omp end declare target\n{SMALL}"


def indirect_functions(count: int) -> str:
    functions = "".join(f"int add{n}(int x) {{ return x + {n}; }}\n" for n in range(count))
    begin = "#pragma omp begin declare target indirect"
    return f"{begin}\n{functions}#pragma omp end declare target\n{SMALL}"


def lambdas_with_statics(count: int) -> str:
    """All in one device function, so that each static local is a device variable."""
    calls = "  x += [] { static int calls; return ++calls; }();\n" * count
    function = f"int count(int x) {{\n{calls}  return x;\n}}\n"
    return f"#pragma omp declare target\n{function}#pragma omp end declare target\n{SMALL}"


def usual() -> list[tuple[str, str, str]]:
    """Each with its title, its file's name and its text."""
    return [
        ("small C file", "small.c", SMALL),
        ("C++, 50 regions", "heavy.cpp", TEMPLATES),
        ("1,000 regions", "many.c", separate_lines(1000)),
    ]


def extreme() -> list[tuple[str, str, str, str]]:
    """As usual(), with flags."""
    coverage = "-fprofile-instr-generate -fcoverage-mapping"
    return [
        ("20,000 variables, with coverage", "variables.c", device_variables(20000), coverage),
        ("16,000 indirect functions", "indirect.c", indirect_functions(16000), ""),
        ("4,000 lambdas with static locals", "lambdas.cpp", lambdas_with_statics(4000), ""),
    ]


def skipping() -> list[tuple[str, str, str]]:
    """As usual(), for the option skip-empty."""
    return [
        ("C++ without device code", "host.cpp", HOST_ONLY),
        ("the same with code for GPUs alone", "gpu.cpp", HOST_ONLY + DEVICE_ONLY),
        ("C++, 50 regions", "heavy.cpp", TEMPLATES),
        ("small C file", "small.c", SMALL),
    ]


def fortran_module(regions: int) -> str:
    procedure = """\
subroutine step{0}(a, n)
  real :: a(n)
  !$omp target teams distribute parallel do map(tofrom: a)
  do i = 1, n
    a(i) = a(i) * {0} + i
  end do
end
"""
    return "module steps\ncontains\n" + "".join(map(procedure.format, range(regions))) + "end\n"


def fortran() -> list[tuple[str, str]]:
    return [("One region", fortran_module(1)), ("100 regions", fortran_module(100))]
