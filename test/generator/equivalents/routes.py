"""The directive that each side has for a loop, and the macros and includes that lead to it."""

from collections.abc import Callable
from dataclasses import dataclass

from equivalents.draft import Draft, Sides
from equivalents.steps import CELLS

FORMS = [
    "target",
    "target simd",
    "target parallel for",
    "target parallel for simd",
    "target teams distribute",
    "target teams distribute simd",
    "target teams distribute parallel for",
    "target teams distribute parallel for simd",
]
# The forms that start threads take several times as long to compile.
FORM_WEIGHTS = [12, 6, 2, 1, 2, 1, 1, 1]
LOOP = f"for (int i = 0; i < {CELLS}; ++i)"


@dataclass(frozen=True)
class Regions:
    """A region for each statement, all with the same directive."""

    directive: Sides
    statements: list[Sides]

    def macro_heads(self) -> Sides:
        host, device = self.directive.host, self.directive.device
        return Sides(f'_Pragma("omp {host}") {LOOP}', f'_Pragma("omp {device}") {LOOP}')


def loop_body(draft: Draft, statement: Sides) -> str:
    if statement.host != statement.device and draft.random.random() < 0.5:
        return f"{{{statement.by_ifdef()}}}"
    return statement.by_macro()


def each_after(draft: Draft, head: str, regions: Regions) -> str:
    return "\n".join(f"{head} {loop_body(draft, statement)}" for statement in regions.statements)


def plain(draft: Draft, regions: Regions) -> str:
    return each_after(draft, f"#pragma omp {regions.directive.host}\n{LOOP}", regions)


def metadirective(draft: Draft, regions: Regions) -> str:
    host, device = regions.directive.host, regions.directive.device
    clauses = draft.random.choice(
        [
            f"when(device = {{kind(nohost)}} : {device}) default({host})",
            f"when(device = {{kind(host)}} : {host}) default({device})",
        ]
    )
    return each_after(draft, f"#pragma omp metadirective {clauses}\n{LOOP}", regions)


def ifdef_directive(draft: Draft, regions: Regions) -> str:
    draft.silent = False
    directive = regions.directive
    pragmas = Sides(f"#pragma omp {directive.host}", f"#pragma omp {directive.device}")
    return "\n".join(
        f"{draft.on_equal_lines(pragmas)}{LOOP} {loop_body(draft, statement)}"
        for statement in regions.statements
    )


def ifdef_regions(draft: Draft, regions: Regions) -> str:
    draft.silent = False
    directive, statements = regions.directive, regions.statements
    host = "\n".join(f"#pragma omp {directive.host}\n{LOOP} {s.host}" for s in statements)
    device = "\n".join(f"#pragma omp {directive.device}\n{LOOP} {s.device}" for s in statements)
    return draft.on_equal_lines(Sides(host, device))


def define_macro(draft: Draft, parameters: str, bodies: Sides) -> str:
    """Returns a name that both sides can use."""
    name = draft.new_name("FOR")
    host, device = (f"{parameters} {body}" for body in (bodies.host, bodies.device))
    if draft.pick("macro", "redefined", "alias") == "redefined":
        draft.declare(Sides(f"#define {name}{host}", f"#define {name}{device}").by_ifdef())
    else:
        draft.declare(f"#define CPU_{name}{host}", f"#define GPU_{name}{device}")
        draft.declare(Sides(f"#define {name} CPU_{name}", f"#define {name} GPU_{name}").by_ifdef())
    for _ in range(draft.choose("nesting", {"none": 0, "once": 1, "twice": 2})):
        inner, name = name, draft.new_name("OUTER")
        draft.declare(f"#define {name}{parameters} {inner}{parameters}")
    return name


def macro_before_statement(draft: Draft, regions: Regions) -> str:
    return each_after(draft, define_macro(draft, "", regions.macro_heads()), regions)


def macro_around_statement(draft: Draft, regions: Regions) -> str:
    heads = regions.macro_heads()
    name = define_macro(draft, "(code)", Sides(f"{heads.host} code", f"{heads.device} code"))
    return "\n".join(f"{name}({statement.by_macro()})" for statement in regions.statements)


def macro_tuned_for_each_side(draft: Draft, regions: Regions) -> str:
    """An inner macro makes each directive, and the device has its arguments in another order."""
    inner = draft.new_name("TUNED")
    draft.declare(f"#define {inner}(width) {regions.macro_heads().by_macro()}")
    widths = range(len(regions.statements))
    host = " ".join(f"{inner}({n}) {s.host}" for n, s in zip(widths, regions.statements))
    device = " ".join(f"{inner}({n}) {s.device}" for n, s in zip(widths[::-1], regions.statements))
    return define_macro(draft, "", Sides(host, device))


def fragments_of_one_name(draft: Draft, regions: Regions) -> str:
    """Each region is in a folder of its own, and the device includes them in reverse."""
    stem = draft.new_name("folder")
    paths = [f'"{stem}{number}/step.inc"' for number in range(len(regions.statements))]
    lines = []
    for path, other, statement in zip(paths, paths[::-1], regions.statements):
        draft.files[path.strip('"')] = plain(draft, Regions(regions.directive, [statement])) + "\n"
        lines.append(f"\n#include BY_SIDE({path}, {other})\n")
    draft.silent = False
    return "".join(lines)


def macro_with_every_region(draft: Draft, regions: Regions) -> str:
    heads = regions.macro_heads()
    host = " ".join(f"{heads.host} {statement.host}" for statement in regions.statements)
    device = " ".join(f"{heads.device} {statement.device}" for statement in regions.statements)
    return define_macro(draft, "", Sides(host, device))


def included_from_each_branch(draft: Draft, regions: Regions) -> str:
    draft.silent = False
    name = f"{draft.new_name('regions')}.inc"
    draft.files[name] = choose_route(draft, regions, may_include=False)
    path = draft.pick("include", "same-path", "other-path", "symlink")
    return draft.include_by_two_paths(name, path)


def choose_route(draft: Draft, regions: Regions, may_include: bool = True) -> str:
    routes: list[Callable[[Draft, Regions], str]] = [plain, ifdef_directive, ifdef_regions]
    routes += [macro_before_statement, macro_around_statement]
    routes += [included_from_each_branch, fragments_of_one_name] * may_include
    routes += [metadirective] * (draft.major >= 15)
    # Before 16, stock Clang has one name for all the regions of a line.
    on_one_line = [macro_with_every_region, macro_tuned_for_each_side]
    routes += on_one_line * (draft.major >= 16 or len(regions.statements) == 1)
    return draft.choose("route", {route.__name__: route for route in routes})(draft, regions)


def offload(draft: Draft, statements: list[Sides], clauses: str = "") -> str:
    """Runs each statement for every `i`, in a region of its own."""
    forms = draft.random.choices(FORMS, FORM_WEIGHTS, k=2)
    directive = Sides(*(f"{form} map(tofrom : a[0 : {CELLS}]){clauses}" for form in forms))
    return choose_route(draft, Regions(directive, statements))
