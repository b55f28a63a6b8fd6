"""The ways in which a target region reaches an entry's statements."""

from dataclasses import dataclass

from entries import Entry

PRELUDE = """\
#define PARAMETERS \\
  int x, int i, unsigned u, long l, float f, float g, double d, int *p, char *s, void *v
#define ARGUMENTS x, i, u, l, f, g, d, p, s, v
#define A(...) __attribute__((__VA_ARGS__))
#ifdef __cplusplus
namespace std { class type_info; }
#define restrict __restrict
#define _Bool bool
#endif
"""


@dataclass(frozen=True)
class Placement:
    """One of the three texts has BODY, which stands for the statements."""

    name: str
    region: str = "callee$(ARGUMENTS);"
    outside: str = ""
    in_parent: str = ""
    is_parent_template: bool = False


IN_REGION = Placement("region", "BODY")
IN_TEMPLATE_PARENT = Placement("template's region", "BODY", is_parent_template=True)
CALLEE = "static void callee$(PARAMETERS) BODY\n"
FOR_BOTH = [
    IN_REGION,
    Placement("static callee", outside=CALLEE),
    Placement("parallel", "\n#pragma omp parallel\nBODY"),
    Placement(
        "callee's callee",
        "outer$(ARGUMENTS);",
        CALLEE + "static inline void outer$(PARAMETERS) { callee$(ARGUMENTS); }",
    ),
    Placement("task", "\n#pragma omp task\nBODY"),
    Placement(
        "table of functions",
        "static void (*const table[])(PARAMETERS) = {callee$, 0}; table[x](ARGUMENTS);",
        CALLEE,
    ),
    Placement(
        "declared reduction",
        "\n#pragma omp parallel reduction(merge$ : x)\n++x;",
        CALLEE + "#pragma omp declare reduction(merge$ : int : "
        "callee$(omp_in, omp_out, 0, 0, 0, 0, 0, 0, 0, 0))",
    ),
]
FOR_CXX = [
    IN_TEMPLATE_PARENT,
    Placement("inline callee", outside="inline void callee$(PARAMETERS) BODY"),
    Placement("template", outside="template <class = int> void callee$(PARAMETERS) BODY"),
    Placement("lambda", "[&] BODY ();"),
    Placement("captured lambda", in_parent="auto callee$ = [](PARAMETERS) BODY;"),
    Placement("generic lambda", "[](auto, PARAMETERS) BODY (0, ARGUMENTS);"),
    Placement("constructor", outside="struct callee$ { callee$(PARAMETERS) BODY };"),
    Placement(
        "virtual function",
        "Holder$ holder, *held = &holder; held->run(ARGUMENTS);",
        "struct Holder$ { virtual void run(PARAMETERS) BODY };",
    ),
    Placement(
        "default argument",
        "outer$();",
        CALLEE + "inline void outer$(void (*)(PARAMETERS) = callee$) {}",
    ),
    Placement(
        "member initialiser",
        "Holder$ holder;",
        CALLEE + "struct Holder$ { void (*run)(PARAMETERS) = callee$; };",
    ),
]


def has_own_directive(entry: Entry) -> bool:
    return "#pragma omp target" in entry.text


def placements_for(entry: Entry, language: str) -> list[Placement]:
    if has_own_directive(entry):
        return [IN_REGION] + [IN_TEMPLATE_PARENT] * (language == "c++")
    return FOR_BOTH + FOR_CXX * (language == "c++")


def place(entry: Entry, choices: tuple[int, ...], placement: Placement) -> str:
    """A function parent$ with one region. No choice moves a line."""
    declarations, _, statements = entry.fill(choices).rpartition("\n--\n")
    if not entry.is_for_host:
        declarations = f"#pragma omp declare target\n{declarations}\n#pragma omp end declare target"
    directive = "" if has_own_directive(entry) else "#pragma omp target"
    parent = f"void parent$(PARAMETERS) {{\n{placement.in_parent}\n{directive}\n"
    parent += f"{{ {placement.region} }}\n}}"
    if placement.is_parent_template:
        parent = f"template <class> {parent}\ntemplate void parent$<int>(PARAMETERS);"
    return f"{declarations}\n{placement.outside}\n{parent}\n".replace("BODY", f"{{\n{statements}}}")
