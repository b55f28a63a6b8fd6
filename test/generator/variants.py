"""Regions that mean something else in each unit, for one reason each.

The units of a program get different values of UNIT and PACK. Whatever depends on those is static,
inlined or evaluated by the compiler, so the linker merges none of it.

No recipe declares a mapper: the runtimes of Clang 14 to 22 can leak what one maps, and a later
region then reads stale data at that address.
"""

from recipe import Recipe

PRAGMA_PACK = Recipe(
    "pragma-pack",
    declarations="""
        #pragma pack(push, PACK)
        struct record@ { char tag; unsigned value; };
        #pragma pack(pop)""",
    body="$target\nx = x * 31 + sizeof(struct record@);",
)

# The host never touches a device variable, as it would see another copy than the regions do.
STATIC_STATE = Recipe(
    "static-device-state",
    declarations="""
        #pragma omp declare target
        static unsigned calls@ = $n;
        #pragma omp end declare target""",
    body="$target\nx = x * 31 + ++calls@;",
)

VARIANTS = [
    PRAGMA_PACK,
    STATIC_STATE,
    Recipe("literal", body="$target\nx = x * 31 + UNIT;"),
    Recipe(
        "enumerator",
        declarations="enum { offset@ = $n + UNIT };",
        body="$target\nx = x * 31 + offset@;",
    ),
    Recipe(
        "chain-of-constants",
        declarations="constexpr unsigned base@ = UNIT, offset@ = base@ + $n;",
        body="constexpr unsigned local = offset@;\n$target\nx = x * 31 + local;",
        needs_cxx=True,
    ),
    Recipe(
        "constexpr-function",
        declarations="constexpr unsigned offset@() { return $n + UNIT; }",
        body="$target\n{ constexpr unsigned offset = offset@(); x = x * 31 + offset; }",
        needs_cxx=True,
    ),
    Recipe(
        "static-callee",
        declarations="""
            static unsigned inner@(unsigned y) { return y + UNIT; }
            static unsigned outer@(unsigned y) { return inner@(y * 31); }""",
        body="$target\nx = outer@(x);",
    ),
    Recipe(
        "inlined-callee",
        declarations="INLINED inline unsigned callee@(unsigned y) { return y * 31 + UNIT; }",
        body="$target\nx = callee@(x);",
    ),
    Recipe(
        "table-initialiser",
        declarations="""
            #pragma omp declare target
            static const unsigned table@[] = {$n + UNIT, 7 + UNIT};
            #pragma omp end declare target""",
        body="$target\nx = x * 31 + table@[x % 2];",
    ),
    Recipe(
        "member-initialiser",
        declarations="struct settings@ { unsigned offset = $n + UNIT; };",
        body="$target\n{ settings@ settings{}; x = x * 31 + settings.offset; }",
        needs_cxx=True,
    ),
    Recipe(
        "layout",
        declarations="struct cell@ { unsigned BY_UNIT(value, weight), BY_UNIT(weight, value); };",
        body="""
            struct cell@ cell, *pointer = &cell;
            cell.value = $n;
            cell.weight = 0;
            $target map(to : pointer[0 : 1])
            x = x * 31 + pointer->value;""",
    ),
    Recipe(
        "bit-field",
        declarations="struct flags@ { unsigned low : 3 + UNIT; };",
        body="$target\n{ struct flags@ flags; flags.low = x | 255; x = x * 31 + flags.low; }",
    ),
    Recipe(
        "typedef",
        declarations="typedef BY_UNIT(unsigned char, signed char) byte@;",
        body="$target\nx = x * 31 + (byte@)(x | 128);",
    ),
    Recipe(
        "long-double-literal",
        body="$target\nx = x * 31 + (BY_UNIT(1.0L, 1.000000000000000001L) > 1.0L);",
    ),
    # The operator is a run-time value in the region, so only the reduction's code differs.
    Recipe(
        "declared-reduction",
        declarations="""
            #pragma omp declare reduction(mix@ : unsigned : omp_out BY_UNIT(+=, ^=) omp_in)""",
        body="""
            unsigned adds = BY_UNIT(1, 0);
            #pragma omp target parallel num_threads(1) map(tofrom : x) reduction(mix@ : x)
            x = adds ? x + 1023 : x ^ 1023;""",
    ),
    Recipe(
        "default-argument",
        declarations="static unsigned add@(unsigned y, unsigned z = UNIT) { return y * 31 + z; }",
        body="$target\nx = add@(x);",
        needs_cxx=True,
    ),
    Recipe(
        "state-by-default-argument",
        declarations="""
            #pragma omp declare target
            static unsigned calls@;
            static unsigned bump@(unsigned &counter = calls@) { return ++counter; }
            #pragma omp end declare target""",
        body="$target\nx = x * 31 + bump@();",
        needs_cxx=True,
    ),
    # Unless it is volatile, Clang 14 at -O2 resets the variable at each launch.
    Recipe(
        "state-in-callee",
        declarations="""
            #pragma omp declare target
            static unsigned bump@(void) { static volatile unsigned calls; return ++calls; }
            #pragma omp end declare target""",
        body="$target\nx = x * 31 + bump@();",
    ),
]
