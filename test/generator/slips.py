"""Programs of two units, each built rightly or with one slip that is common in real builds."""

from dataclasses import dataclass
from random import Random

DEVICE = "#pragma omp declare target\n{}\n#pragma omp end declare target\n"
REGION = "int r = 0;\n#pragma omp target map(r)\n{};\nreturn r;"
# The host's copy is stale while the data region is open.
DOUBLES = "#pragma omp target map(p[0:1])\np[0] *= 2;\n"
DOUBLED = """\
int v = 1;
#pragma omp target data map(v)
{{
#pragma omp target map(v)
v += 1;
{};
}}
return v != 4;"""


@dataclass(frozen=True)
class Kind:
    header: str
    part: str
    main: str
    # What may go wrong: another way to compile part.cpp, or to link it.
    slips: tuple[str, ...]


def counter(declarations: str, increment: str) -> Kind:
    part = f"int part() {{ {REGION.format(f'r = {increment}')} }}"
    main = f"part(); {REGION.format('r = total != 1')}"
    return Kind(DEVICE.format("inline int total;\n" + declarations), part, main, ("library",))


def inline_launch(around: str, clause: str) -> Kind:
    region = DOUBLES.replace("target", f"target {clause}") + "#pragma omp taskwait\n"
    header = f"inline void twice(int *p) {{\n{around}\n{{\n{region}}}\n}}\n"
    part = "void part(int *p) { twice(p); }"
    return Kind(header, part, DOUBLED.format("twice(&v)"), ("no OpenMP", "no target"))


KINDS = [
    counter("", "++total"),
    counter("static int *at = &total;", "++*at"),
    counter("struct Step { virtual int go() { return ++total; } };", "(Step().*&Step::go)()"),
    inline_launch("", ""),
    inline_launch("", "nowait"),
    inline_launch("#pragma omp parallel num_threads(1)", ""),
    Kind(
        "",
        f"void part(int *p) {{\n{DOUBLES}}}",
        "void part(int *);" + DOUBLED.format("part(&v)"),
        ("no OpenMP", "no target", "library without a target", "-march", "other triple"),
    ),
    Kind(
        "",
        "#ifndef HOST_ONLY\n#pragma omp declare target\n#endif\nint hook() { return 0; }\n"
        "#ifndef HOST_ONLY\n#pragma omp end declare target\n#endif\n",
        REGION.format("r = hook()"),
        ("override for the host",),
    ),
]
WEAK_HOOK = DEVICE.format("__attribute__((weak)) int hook() { return 1; }")


@dataclass(frozen=True)
class Build:
    files: dict[str, str]
    commands: str
    objects: list[str]


def choose_build(random: Random, plugin: str) -> Build:
    """`plugin` is the flag that loads it, or empty."""
    kind = random.choice(KINDS)
    slip = random.choice(kind.slips) if random.random() < 0.6 else ""
    first = WEAK_HOOK if "hook" in kind.main else "int part();\n" * ("total" in kind.main)
    files = {
        "part.cpp": f"{kind.header}{kind.part}\n",
        "main.cpp": f"{kind.header}{first}int main() {{\n{kind.main}\n}}\n",
    }
    flags = f"-w -std=c++17 -fPIC -fno-rtti {random.choice(['-O0', '-O2'])}"
    compiler = {
        "no OpenMP": f"plain {plugin}",
        "no target": f"plain {plugin} -fopenmp",
        "library without a target": f"plain {plugin} -fopenmp",
        "other triple": f"plain {plugin} -fopenmp -fopenmp-targets=x86_64-unknown-linux-gnu",
        "-march": "offloading -march=x86-64-v2",
        "override for the host": "offloading -DHOST_ONLY",
    }.get(slip, "offloading")
    commands = f"{compiler} {flags} -c part.cpp\noffloading {flags} -c main.cpp\n"
    objects, part = ["part.o", "main.o"], "part.o"
    if slip.startswith("library"):
        commands += f"{compiler} -w --driver-mode=g++ -shared part.o -o libpart.so\n"
        objects, part = [], "./libpart.so"
    return Build(files, f"{commands}offloading --driver-mode=g++ {part} main.o -o app\n", objects)
