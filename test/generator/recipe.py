"""A recipe is a few lines of C or C++ with a region, and a parent is the function around them.

Every region folds something of its own into `x`, so running the wrong kernel, or none, changes
what is printed. In a recipe's text:

    @         is a suffix that keeps its names apart from those of other recipes
    $n        is a random number, the same throughout the recipe
    $target   is a directive that maps `x`; more clauses may follow it
"""

from dataclasses import dataclass, field
from random import Random
from textwrap import dedent

PRELUDE = """\
#pragma once
#ifdef UNIFIED
#pragma omp requires unified_shared_memory
#endif
#define INLINED __attribute__((always_inline))
#define JOIN_TOKENS(a, b) a##b
#define JOIN(a, b) JOIN_TOKENS(a, b)
#if UNIT == 1
#define BY_UNIT(others, second) second
#else
#define BY_UNIT(others, second) others
#endif
#ifdef ON_DEVICE
#define BY_SIDE(host, device) device
#else
#define BY_SIDE(host, device) host
#endif
#define TARGET _Pragma("omp target map(tofrom : x)")
#ifdef __cplusplus
template <class Step> INLINED inline unsigned forall(unsigned x, Step step) {
#pragma omp target map(tofrom : x) firstprivate(step)
  x = step(x);
  return x;
}
#endif
"""


@dataclass(frozen=True)
class Recipe:
    name: str
    body: str
    declarations: str = ""
    files: dict[str, str] = field(default_factory=dict)
    needs_cxx: bool = False
    # False if an inline parent would make the linker merge code that differs between units.
    inlinable: bool = True
    # False if the sides disagree in a way that may change the result.
    harmless: bool = True


@dataclass(frozen=True)
class Parent:
    name: str
    definition: str
    callee: str = "step@"
    needs_cxx: bool = False
    inline: bool = False
    strong: bool = False


SIGNATURE = "unsigned step@(unsigned x) {\n$body}"
STATIC = Parent("static", f"static {SIGNATURE}")
# Units may disagree about an inline function only if each has inlined its own.
INLINE = Parent("always-inline", f"INLINED inline {SIGNATURE}", inline=True)
PARENTS = [
    STATIC,
    INLINE,
    Parent(
        "external",
        "unsigned JOIN(RUN, @)(unsigned x) {\n$body}",
        callee="JOIN(RUN, @)",
        strong=True,
    ),
    Parent("weak", f"__attribute__((weak)) {SIGNATURE}"),
    Parent("anonymous-namespace", f"namespace {{ {SIGNATURE} }}", needs_cxx=True),
    Parent("static-template", f"template <int = 0> static {SIGNATURE}", needs_cxx=True),
    Parent(
        "always-inline-member",
        f"struct owner@ {{ INLINED static {SIGNATURE} }};",
        callee="owner@::step@",
        needs_cxx=True,
        inline=True,
    ),
]


def choose_parent(random: Random, recipe: Recipe, cxx: bool, may_be_strong: bool) -> Parent:
    fitting = [
        parent
        for parent in PARENTS
        if (cxx or not parent.needs_cxx)
        and (recipe.inlinable or not parent.inline)
        and (may_be_strong or not parent.strong)
    ]
    weights = [{STATIC: 2, INLINE: 5}.get(parent, 1) for parent in fitting]
    return random.choices(fitting, weights)[0]


@dataclass(frozen=True)
class Snippet:
    """A recipe in a parent, with its placeholders filled."""

    recipe: Recipe
    parent: Parent
    index: int
    number: int

    def fill(self, text: str) -> str:
        text = text.replace("$target", "#pragma omp target map(tofrom : x)")
        return text.replace("$n", str(self.number)).replace("@", f"_{self.index}")

    def source(self) -> str:
        body = f"{whole_lines(self.recipe.body)}return x;\n"
        function = self.parent.definition.replace("$body", body)
        return self.fill(f"{whole_lines(self.recipe.declarations)}{function}\n\n")

    def files(self) -> dict[str, str]:
        files = self.recipe.files.items()
        return {self.fill(name): self.fill(whole_lines(text)) for name, text in files}

    def call(self) -> str:
        label = f"{self.recipe.name} in {self.parent.name}"
        return self.fill(f'  report("{label}", {self.parent.callee}($n));\n')


def whole_lines(text: str) -> str:
    lines = dedent(text).strip()
    return f"{lines}\n" if lines else ""
