"""A value that device code reads, from a capture or a variable that each side spells its way."""

from collections.abc import Callable
from dataclasses import dataclass

from equivalents.draft import Draft, Sides


@dataclass(frozen=True)
class Operand:
    """The setup precedes the regions. After it, the term has the value that was asked for."""

    term: str
    setup: str = ""
    is_local: bool = False


def declare_target(draft: Draft, text: str) -> None:
    draft.declare("#pragma omp declare target", text, "#pragma omp end declare target")


def literal(draft: Draft, value: int) -> Operand:
    return Operand(str(value))


def scalar(draft: Draft, value: int) -> Operand:
    return Operand("bias", f"unsigned bias = {value};", is_local=True)


def renamed_capture(draft: Draft, value: int) -> Operand:
    name = Sides("bias", "shift").by_macro()
    return Operand(name, f"unsigned {name} = {value};", is_local=True)


def other_sign(draft: Draft, value: int) -> Operand:
    draft.silent = False
    types = draft.two_of(draft.random.choice([["int", "unsigned"], ["long", "unsigned long"]]))
    draft.declare(f"typedef {types.by_macro()} number@;")
    if draft.pick("number", "alone", "member") == "alone":
        return Operand("bias", f"number@ bias = {value};", is_local=True)
    draft.declare("struct cell@ { number@ value; };")
    return Operand("cell.value", f"struct cell@ cell = {{{value}}};", is_local=True)


def complex_or_struct(draft: Draft, value: int) -> Operand:
    real = "static inline double real@(pair@ z)"
    builtin = f"typedef double _Complex pair@;\n{real} {{ return __real__ z; }}"
    struct = f"typedef struct {{ double re, im; }} pair@;\n{real} {{ return z.re; }}"
    draft.declare(draft.two_of([builtin, struct]).by_ifdef())
    setup = f"pair@ pairs[2] = {{{{1, 2}}, {{{value}, 3}}}};"
    return Operand("(unsigned)real@(pairs[1])", setup, is_local=True)


def renamed_member(draft: Draft, value: int) -> Operand:
    name = Sides("value", "amount").by_macro()
    draft.declare(f"struct cell@ {{ char tag; unsigned {name}; }};")
    return Operand(f"cell.{name}", f"struct cell@ cell = {{1, {value}}};", is_local=True)


def member_of_own_object(draft: Draft, value: int) -> Operand:
    draft.silent = False
    draft.declare(
        "struct cell@ { long value; BY_SIDE(const char *label;, ) long sum; };",
        "static inline unsigned copy@(long n) { struct cell@ own; own.sum = n; return own.sum; }",
    )
    return Operand("copy@(cell.value)", f"struct cell@ cell = {{{value}}};", is_local=True)


def last_capture_on_host(draft: Draft, value: int) -> Operand:
    draft.silent = False
    setup = f"unsigned bias = {value}, zero = 0;"
    return Operand("(bias + BY_SIDE(zero, 0))", setup, is_local=True)


def device_variable(draft: Draft, value: int) -> Operand:
    if draft.pick("linkage", "external", "static") == "static":
        # Clang refuses to update a static variable.
        definitions = [f"static unsigned global@ = {number};" for number in (value, hex(value))]
        declare_target(draft, draft.two_of(definitions).by_ifdef())
        return Operand("global@")
    declare_target(draft, draft.two_of(["unsigned global@ = 0;", "unsigned global@;"]).by_ifdef())
    return Operand("global@", f"global@ = {value};\n#pragma omp target update to(global@)")


def device_array_of_two_sizes(draft: Draft, value: int) -> Operand:
    draft.silent = False
    size = draft.two_of(["1", "64"]).by_macro()
    declare_target(draft, f"unsigned lanes@[{size}];")
    exchange = f"__atomic_exchange_n(&lanes@[{size} - 1], 0, __ATOMIC_RELAXED)"
    return Operand(f"({value} + {exchange})")


def static_local(draft: Draft, value: int) -> Operand:
    head = f"{draft.random.choice(['static', 'inline' if draft.cxx else ''])} unsigned kept@(void)"
    bodies = draft.two_of(
        [f"static unsigned kept = {number}; return kept;" for number in (value, hex(value))]
    )
    if draft.pick("per-side", "variable", "function") == "variable":
        declare_target(draft, f"{head} {{{bodies.by_ifdef()}}}")
    else:
        functions = Sides(f"{head} {{ {bodies.host} }}", f"{head} {{ {bodies.device} }}")
        declare_target(draft, functions.by_ifdef())
    return Operand("kept@()")


def dead_branch(draft: Draft, value: int) -> Operand:
    """Only the optimiser keeps the device's link from asking for what the branch names."""
    definition, use = draft.choose(
        "dead",
        {
            "constant": ("const struct { unsigned n; } limit@ = {7};", "n += (&limit@)[k].n"),
            "numbers": ("const unsigned table@[] = {3, 5};", "n += table@[k]"),
            "pointers": ("unsigned *const table@[] = {&calls@, 0};", "n += *table@[k]"),
            "functions": ("void (*const table@[])(void) = {count@, 0};", "table@[k]()"),
        },
    )
    draft.declare(
        "unsigned calls@;\nvoid count@(void) { ++calls@; }",
        definition,
        "static inline unsigned traced@(unsigned n, int trace, int k) {",
        f"if (trace) {use};\nreturn n;\n}}",
    )
    return Operand("traced@(bias, 0, bias & 1)", f"unsigned bias = {value};", is_local=True)


def choose_operand(draft: Draft, value: int) -> Operand:
    makers: list[Callable[[Draft, int], Operand]] = [literal, scalar]
    # Most pieces stay fit to be silent, so that a needless warning has nowhere to hide.
    if draft.random.random() < 0.7:
        makers = [renamed_capture, other_sign, complex_or_struct, renamed_member]
        makers += [member_of_own_object, last_capture_on_host]
        makers += [device_variable, device_array_of_two_sizes, static_local]
        makers += [dead_branch] * draft.optimised
    return draft.choose("operand", {make.__name__: make for make in makers})(draft, value)
