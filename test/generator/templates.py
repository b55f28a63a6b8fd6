"""Regions in templates, lambdas and inline functions that several units share."""

from recipe import Recipe

# Each image has its own copy of the variable, so only one region, shared by all, may touch it.
INLINE_STATE = Recipe(
    "inline-device-state",
    files={
        "counter@.h": """
            #pragma omp declare target
            inline unsigned total@ = 0;
            #pragma omp end declare target
            INLINED inline unsigned accumulate@(unsigned x) {
            $target
              x = total@ += x;
              return x;
            }"""
    },
    declarations='#include "counter@.h"',
    body="x = accumulate@(x + UNIT);",
    needs_cxx=True,
)

TEMPLATES = [
    INLINE_STATE,
    Recipe(
        "shared-inline-function",
        declarations="inline unsigned shared@(unsigned x) {\n$target\nx += $n;\nreturn x;\n}",
        body="x = shared@(x + UNIT);",
        needs_cxx=True,
    ),
    Recipe(
        "forall",
        body="""
            unsigned bias = $n;
            x = forall(x, [=](unsigned y) INLINED { return y * 31 + bias + UNIT; });
            x = forall(x, [=](unsigned y) INLINED { return y * 37 + bias + UNIT; });""",
        needs_cxx=True,
    ),
    Recipe(
        "forall-twice-from-one-macro",
        declarations="""
            #define BOTH@(statement) \\
              if (x % 2) { _Pragma("omp task default(shared)") statement; \\
                           _Pragma("omp taskwait") } else { statement; }""",
        body="BOTH@(x = forall(x, [](unsigned y) { return y * 31 + UNIT; }))",
        needs_cxx=True,
        inlinable=False,
    ),
    # As in an assert, the path is in the code, twice with the lambda's name, but not in the result.
    Recipe(
        "forall-with-file-name",
        declarations="""
            inline unsigned is_empty@(const char *text) { return !*text; }
            template <class Step> unsigned checked@(unsigned x, Step step) {
            $target firstprivate(step)
              x = step(x) + is_empty@(__FILE__) + is_empty@(__PRETTY_FUNCTION__);
              return x;
            }
            inline unsigned twice@(unsigned x) {
              return checked@(x, [](unsigned y) { return y * 2; });
            }""",
        body="x = twice@(x + UNIT);",
        needs_cxx=True,
    ),
    Recipe(
        "fold-over-inline-namespaces",
        declarations="""
            inline namespace metric@ { struct unit@ { enum { factor = 100 }; }; }
            inline namespace imperial@ { struct unit@ { enum { factor = 12 }; }; }
            template <class Unit> unsigned convert@(unsigned x) {
            $target
              x *= Unit::factor;
              return x;
            }
            template <class... Units> unsigned all@(unsigned x) {
              return (convert@<Units>(x) + ...);
            }""",
        body="x = all@<metric@::unit@, imperial@::unit@>(x);",
        needs_cxx=True,
    ),
    Recipe(
        "generic-lambda",
        body="""
            x = [](auto x) INLINED {
            $target
              x = x * 31 + UNIT;
              return x;
            }(x);""",
        needs_cxx=True,
    ),
    Recipe(
        "generic-lambda-over-inline-namespaces",
        declarations="""
            inline auto reader@() {
              return [](auto cell) {
                unsigned x = 0;
            $target map(to : cell)
                x = cell.value;
                return x;
              };
            }
            inline namespace BY_UNIT(old@, new@) {
            struct cell@ { unsigned BY_UNIT(value, flags), BY_UNIT(flags, value); };
            }""",
        body="cell@ cell{};\ncell.value = x;\nx = reader@()(cell);",
        needs_cxx=True,
    ),
    Recipe(
        "generic-lambdas-from-one-macro",
        declarations="""
            #define OPERATION@(builtin) [](auto x) { TARGET builtin(&x, $n, 0); return x; }
            template <class Up, class Down> struct pair@ { Up up; Down down; };
            template <class Up, class Down> pair@<Up, Down> join@(Up up, Down down) {
              return {up, down};
            }
            #define PAIR@ join@(OPERATION@(__atomic_fetch_add), OPERATION@(__atomic_fetch_sub))
            inline auto operations@() { return PAIR@; }""",
        body="x = operations@().BY_UNIT(up, down)(x);",
        needs_cxx=True,
    ),
]
