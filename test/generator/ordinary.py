"""Everyday C++ around a region, which an optimiser moves into functions that units share.

One unit of a program has DEFINER, and holds what the others only declare.
"""

from recipe import Recipe

SCALE = """
    template <class Number> Number scale@(Number x) {
    $target
      x = x * 31 + $n;
      return x;
    }"""

ORDINARY = [
    Recipe(
        "shared-pointer",
        declarations="""
            #include <memory>
            struct field@ { unsigned *result; ~field@(); };
            #ifdef DEFINER
            field@::~field@() {
              unsigned x = *result;
            $target
              x = x * 31 + $n;
              *result = x;
            }
            #endif""",
        body="std::make_shared<field@>()->result = &x;",
        needs_cxx=True,
    ),
    Recipe(
        "unique-pointer-over-template",
        declarations=SCALE
        + """
    #include <memory>
    struct field@ { unsigned *result; ~field@(); };
    #ifdef DEFINER
    field@::~field@() { *result = scale@(*result); }
    #endif""",
        body="{ std::unique_ptr<field@> owner(new field@{&x}); }",
        needs_cxx=True,
    ),
    Recipe(
        "virtual-forwarder",
        declarations=SCALE
        + """
    unsigned solve@(unsigned);
    #ifdef DEFINER
    unsigned solve@(unsigned x) { return scale@(x); }
    #endif
    struct solver@ { virtual unsigned step(unsigned x) { return solve@(x); } };""",
        body="solver@ solver, *volatile pointer = &solver;\nx = pointer->step(x + UNIT);",
        needs_cxx=True,
    ),
    Recipe(
        "virtual-member",
        declarations="""
            struct solver@ {
              virtual unsigned step(unsigned x) {
            $target
                x = x * 31 + $n;
                return x;
              }
            };""",
        body="solver@ solver, *volatile pointer = &solver;\nx = pointer->step(x + UNIT);",
        needs_cxx=True,
    ),
    Recipe(
        "nowait",
        declarations="""
            inline unsigned later@(unsigned x) {
            $target nowait
              x = x * 31 + $n;
            #pragma omp taskwait
              return x;
            }""",
        body="x = later@(x + UNIT);",
        needs_cxx=True,
    ),
]
