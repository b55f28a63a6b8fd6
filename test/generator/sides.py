"""Regions about whose text the host and the device disagree; side_layouts.py has the structs."""

from recipe import Recipe, whole_lines


def rows(host: str, device: str, case: str) -> str:
    """An X macro for each side. BY_SIDE would give a row away by putting a macro on its route."""
    lists = f"#ifdef ON_DEVICE\n#define ROWS@(X) {device}\n#else\n#define ROWS@(X) {host}\n#endif\n"
    return lists + whole_lines(case)


EACH_ROW = "for (int row = 1; row < 3; ++row)\n  switch (row) { ROWS@(CASE@) }"
REGION_CASE = "#define CASE@(row) case row: TARGET x = x * 31 + row; break;"

HARMLESS = [
    Recipe(
        "renamed-capture",
        body="unsigned BY_SIDE(bias, shift) = $n;\n$target\nx = x * 31 + BY_SIDE(bias, shift);",
    ),
    Recipe(
        "capture-named-by-counter",
        declarations="""
            #ifndef ON_DEVICE
            typedef char JOIN(check, __COUNTER__);
            #endif
            #define ADD@(name) { unsigned name = $n; TARGET x = x * 31 + name; }""",
        body="ADD@(JOIN(temporary, __COUNTER__))",
    ),
    Recipe(
        "equivalent-code-in-region",
        body="""
            $target
            {
            #ifdef ON_DEVICE
              unsigned shifted = x << 5;
              x = shifted - x + $n;
            #else
              x = x * 31 + $n;
            #endif
            }""",
    ),
    Recipe(
        "equivalent-callee",
        declarations="""
            #ifdef ON_DEVICE
            static unsigned scale@(unsigned y) { return (y << 5) - y; }
            #else
            static unsigned scale@(unsigned y) { return y * 31; }
            #endif""",
        body="$target\nx = scale@(x) + $n;",
    ),
    Recipe(
        "listed-capture-used-on-device",
        body="""
            unsigned zero = 0;
            $target firstprivate(zero)
            x = x * 31 + $n + BY_SIDE(0, zero);""",
    ),
    Recipe(
        "macro-named-per-side",
        declarations="""
            #ifdef ON_DEVICE
            #define GPU@ _Pragma("omp target map(tofrom : x)")
            #define LOOP@(count) GPU@ for (int i = 0; i < count; ++i)
            #else
            #define CPU@ _Pragma("omp target map(tofrom : x)")
            #define LOOP@(count) CPU@ for (int i = 0; i < count; ++i)
            #endif""",
        body="LOOP@(2) x = x * 31 + $n;\nLOOP@(3) x = x * 37 + $n;",
    ),
    Recipe(
        "device-only-row",
        declarations=rows("X(1) X(2)", "X(32) X(1) X(2)", REGION_CASE),
        body=EACH_ROW,
    ),
    Recipe(
        "device-only-row-with-local-constant",
        declarations=rows(
            "X(1) X(2)",
            "X(32) X(1) X(2)",
            "#define CASE@(row) case row: { constexpr int n = row; TARGET x += x * n; } break;",
        ),
        body=EACH_ROW,
        needs_cxx=True,
    ),
    Recipe(
        "header-reached-earlier",
        files={
            "gpu@.h": '#include "scale@.h"',
            "scale@.h": """
                #pragma once
                static unsigned scale@(unsigned x) {
                $target
                  x = x * 31 + $n;
                  return x;
                }""",
        },
        declarations='#ifdef ON_DEVICE\n#include "gpu@.h"\n#endif\n#include "scale@.h"',
        body="x = scale@(x);",
    ),
    Recipe(
        "header-with-lambda-reached-earlier",
        files={
            "gpu@.h": '#include "twice@.h"',
            "twice@.h": """
                #pragma once
                inline constexpr auto twice@ = [](unsigned y) { return y * 2; };
                template <class Step> unsigned apply@(unsigned x, Step step) {
                $target firstprivate(step)
                  x = step(x);
                  return x;
                }""",
        },
        declarations='#ifdef ON_DEVICE\n#include "gpu@.h"\n#endif\n#include "twice@.h"',
        body="x = apply@(x, twice@);",
        needs_cxx=True,
    ),
    Recipe(
        "host-only-lambda",
        body="""
            BY_SIDE(x = [](unsigned y) { return y + 1; }(x);, )
            x = forall(x, [](unsigned y) { return y * 31 + $n; });
            x = forall(x, [](unsigned y) { return y * 37 + $n; });""",
        needs_cxx=True,
    ),
    Recipe(
        "unused-template-argument",
        declarations="""
            template <int Batch = BY_SIDE(16, 4)> struct policy@ {};
            inline unsigned tuned@(policy@<>, unsigned x) {
            $target
              x = x * 31 + $n;
              return x;
            }""",
        body="x = tuned@({}, x);",
        needs_cxx=True,
    ),
    Recipe(
        "inline-namespace-per-side",
        declarations="""
            inline namespace BY_SIDE(cpu@, gpu@) {
            inline unsigned scale@(unsigned x) {
            $target
              x = x * 31 + $n;
              return x;
            }
            }""",
        body="x = scale@(x);",
        needs_cxx=True,
    ),
    Recipe(
        "layout-private-to-callee",
        declarations="""
            struct scratch@ { BY_SIDE(, long padding;) unsigned value; };
            static unsigned scale@(unsigned y) {
              struct scratch@ scratch;
              scratch.value = y * 31;
              return scratch.value;
            }""",
        body="$target\nx = scale@(x) + $n;",
    ),
]


def harmful(name: str, body: str, declarations: str = "", needs_cxx: bool = False) -> Recipe:
    return Recipe(name, body, declarations, needs_cxx=needs_cxx, harmless=False)


NUMBER = "typedef BY_SIDE(int, float) number@;"
HARMFUL = [
    harmful("int-against-float", "number@ bias = $n;\n$target\nx += bias;", NUMBER),
    harmful(
        "int-against-float-behind-pointer",
        "number@ bias = $n, *pointer = &bias;\n$target map(to : pointer[0 : 1])\nx += *pointer;",
        NUMBER,
    ),
    harmful(
        "int-against-float-in-closure",
        "number@ bias = $n;\nx = forall(x, [=](unsigned y) -> unsigned { return y + bias; });",
        NUMBER,
        needs_cxx=True,
    ),
    harmful(
        "array-bound",
        "unsigned grid[2][BY_SIDE(3, 2)] = {{1, 2}, {$n, 4}};\n$target\nx += grid[1][0];",
    ),
    harmful(
        "template-type-argument",
        "x += answer@<BY_SIDE(int, float)>();",
        "template <class T> T answer@() {\nT x = 0;\n$target\nx = $n;\nreturn x;\n}",
        needs_cxx=True,
    ),
    harmful(
        "template-value-argument",
        "x = add@<BY_SIDE(1, 2)>(x);",
        "template <int N> unsigned add@(unsigned x) {\n$target\nx += N;\nreturn x;\n}",
        needs_cxx=True,
    ),
    harmful(
        "host-only-capture",
        "unsigned zero = 0, bias = $n;\n$target\n{ x += BY_SIDE(zero, 0); x += bias; }",
    ),
    harmful(
        "capture-order",
        "unsigned high = 1000, low = $n;\n$target\nx += BY_SIDE(high - low, -low + high);",
    ),
    harmful(
        "capture-order-in-closure",
        """
        unsigned high = 1000, low = $n;
        x = forall(x, [=](unsigned y) { return y + BY_SIDE(high - low, -low + high); });""",
        needs_cxx=True,
    ),
    harmful("host-only-region", "#ifndef ON_DEVICE\n$target\nx += $n;\n#endif\n$target\nx *= 31;"),
    harmful("one-row-for-each-side", EACH_ROW, rows("X(1) X(2)", "X(0) X(1)", REGION_CASE)),
    harmful(
        "one-lambda-row-for-each-side",
        "switch (x ? 1 : 3) { ROWS@(CASE@) }",
        rows(
            "X(0, -y) X(1, y * 2)",
            "X(1, y * 2) X(2, y * y + 1)",
            "#define CASE@(row, e) case row: x = forall(x, [](unsigned y) { return e; }); break;",
        ),
        needs_cxx=True,
    ),
]
