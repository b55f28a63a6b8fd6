"""Tests whose kernel a launch runs, in programs of several shared libraries with one header.

Each seed writes a header, builds it into libraries in many ways, and loads those in many
combinations. The same program without OpenMP says what is right. The status is 1 if stock's program
is right and the plugin's is not, or if `verify` passes a wrong one that was linked whole.
"""

import shutil
import sys
from argparse import Namespace
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from random import Random

from arguments import parse, parser_for
from parting.commands import FAST, preamble
from parting.trials import Shell
from script import Toolchain

LIBRARIES = 8
CPU_RUNTIME = Path(__file__).resolve().parents[1] / "lit/fortran/Inputs/cpu-runtime.f90"
PARENTS = ["inline", "template <class = int> inline", "static inline"]
# What the header declares for the device, what another unit defines, and the state's name.
STATES = {
    "no state": ("", "", ""),
    "inline variable": ("inline int total;", "", "total"),
    "extern variable": ("extern int total;", "int total;", "total"),
    "inline function's static": ("inline int &at() { static int n; return n; }", "", "at()"),
    "variable behind a function": ("int &at();", "int n; int &at() { return n; }", "at()"),
    "static behind a function": ("int &at();", "int &at() { static int n; return n; }", "at()"),
}
HEADER = """\
#pragma omp declare target
{declared}
int same(int);
#pragma omp end declare target
#ifdef NDEBUG
#define CHECK(x)
#else
#define CHECK(x) if (!(x)) __builtin_trap();
#endif
{parent} __attribute__((always_inline)) int step() {{
  int r = 0;
{body}
  return r;
}}
"""
FORTRAN = """\
module physics
  integer :: total = 0
  !$omp declare target(total)
contains
  integer function step()
    integer :: r, twice(2)
    twice = 0
{body}
    step = r
  end function
end module
integer function ENTRY() bind(c)
  use physics
  ENTRY = step()
end
"""


@dataclass(frozen=True)
class Library:
    number: int
    flags: str
    link: str
    scale: int
    is_copy: bool


def write_sources(random: Random, folder: Path, is_fortran: bool) -> str:
    """Returns the kind of the header."""
    kind = "module variable" if is_fortran else random.choice(list(STATES))
    declared, defined, state = STATES.get(kind, ("", "", "total"))
    use = random.choice(["counts", "sets, then reads"]) if state else "computes"
    steps = {
        "computes": ["r = SCALE"],
        "counts": [f"{state} = {state} + 1; r = {state}"],
        "sets, then reads": [f"{state} = 10", f"r = {state} * SCALE"],
    }[use]
    if is_fortran:
        region = "!$omp target map(r, twice)\n{}\ntwice(1) = sum(twice)\n!$omp end target"
        (folder / "k.h").write_text(FORTRAN.format(body="\n".join(map(region.format, steps))))
        (folder / "unit.F90").write_text('#include "k.h"\n')
        return f"Fortran, {use}"
    region = "#pragma omp target map(r)\n  {{ {}; r = same(r); CHECK(r >= 0) }}"
    body = "\n".join(map(region.format, steps))
    parent = random.choice(PARENTS)
    (folder / "k.h").write_text(HEADER.format(declared=declared, parent=parent, body=body))
    (folder / "unit.cpp").write_text(
        '#include <k.h>\nextern "C" __attribute__((visibility("default"))) int ENTRY()'
        " { return step(); }\n"
    )
    (folder / "state.cpp").write_text(
        f"#pragma omp declare target\n{defined}\nint same(int x) {{ return x; }}\n"
        "#pragma omp end declare target\n"
    )
    return f"{parent.split()[0]}, {kind}, {use}"


def choose_library(random: Random, number: int, is_fortran: bool) -> Library:
    flags = [random.choice(["-O0", "-O2"])]
    if not is_fortran:
        flags += [random.choice(["", "", "-DNDEBUG"])]
        flags += [random.choice(["", "", "-fvisibility=hidden", "-fvisibility-inlines-hidden"])]
    links = ["", "", "-Wl,-Bsymbolic", "-Wl,-Bsymbolic-functions", "-Wl,--version-script=../map"]
    link = random.choice(links)
    # Where the loader may mix two libraries' functions, the language demands equal ones.
    scale = random.choice([2, 3]) if link or "hidden" in flags[-1] else 2
    return Library(number, " ".join(flags), link, scale, random.random() < 0.5)


def build(library: Library, args: Namespace, is_fortran: bool) -> str:
    number = library.number
    include = f"copy{number}" if library.is_copy else "one"
    common = f"{library.flags} -w -fPIC -I../{include} -DENTRY=part{number} -DSCALE={library.scale}"
    link = f"-shared {library.link} {FAST} -o libpart{number}.so"
    offload = '-fopenmp -fopenmp-targets=x86_64-pc-linux-gnu -L"$runtime"'
    if is_fortran:
        compiler = f"{args.clang.resolve().with_name('flang')} ../unit.F90"
        offload += f" {CPU_RUNTIME}"
        plugin = f"-fpass-plugin={args.plugin.with_name(f'libompnames-flang-{args.major}.so')}"
    else:
        compiler = f"{args.clang} -std=c++17 -fno-exceptions ../unit.cpp ../state.cpp"
        plugin = f"-fplugin={args.plugin}"
    ways = {"truth": "", "stock": offload, "plugin": f"{offload} {plugin}"}
    return f"mkdir -p {include} truth stock plugin && cp -n given/k.h {include}\n" + "".join(
        f"(cd {way} && {compiler} {common} {flags} {link})\n" for way, flags in ways.items()
    )


def write_main(random: Random, parts: list[int], loading: str) -> str:
    calls = parts + random.choices(parts, k=2)
    text = "#include <dlfcn.h>\n#include <stdio.h>\n"
    if loading == "linked":
        text += "".join(f"int part{n}(void);\n" for n in parts) + "int main(void) {\n"
    else:
        text += "int main(void) {\n" + "".join(
            f'int (*part{n})(void) = dlsym(dlopen("libpart{n}.so", RTLD_NOW | {loading}),'
            f' "part{n}");\n'
            for n in parts
        )
    return text + "".join(f'printf("%d ", part{n}());\n' for n in calls) + "}\n"


def judge(shell: Shell, parts: list[int], loading: str) -> str:
    linked = " ".join(f"-lpart{n}" for n in parts) if loading == "linked" else ""
    status, said = shell(f"gcc main.c -Ltruth {linked} {FAST} -o app\n" + "".join(
        f'LD_LIBRARY_PATH="{way}:$runtime" OMP_TARGET_OFFLOAD=mandatory ./app 2>/dev/null || :\n'
        "echo\n"
        for way in ("truth", "stock", "plugin")
    ))
    if status:
        return "FAILED to link"
    truth, stock, plugin = said.split("\n")[-4:-1]
    if plugin == truth:
        return "right" if stock == truth else "right, where stock is wrong"
    if stock == truth:
        return "FAILED: wrong, where stock is right"
    if linked and shell('LD_LIBRARY_PATH="plugin:$runtime" ompnames verify app')[1].endswith(
        "app: sound\n"
    ):
        return "FAILED: wrong, and verify says nothing"
    return "wrong, as is stock"


def has_two_differences(chosen: list[Library], is_fortran: bool) -> bool:
    """NDEBUG or Flang's -O excuses other code, and so hides that SCALE differs too."""
    mode = "-O2" if is_fortran else "-DNDEBUG"
    return any(
        one.scale != other.scale and (mode in one.flags) != (mode in other.flags)
        for one in chosen
        for other in chosen
    )


def attempt(seed: int, args: Namespace, start: str) -> Counter[str]:
    random = Random(seed)
    folder = args.folder.absolute() / f"clang-{args.major}-sharing-{seed}"
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    kind = write_sources(random, folder, args.fortran)
    (folder / "map").write_text("{ global: part*; local: *; };\n")
    libraries = [choose_library(random, number, args.fortran) for number in range(LIBRARIES)]
    shell = Shell(folder, start)
    builds = "".join(build(library, args, args.fortran) for library in libraries)
    status, said = shell(f"mkdir given && mv k.h given\n{builds}")
    if status:
        print(f"seed {seed}: {said}", flush=True)
        return Counter(["FAILED to build"])
    counts: Counter[str] = Counter()
    for _ in range(args.programs):
        chosen = random.sample(libraries, random.choice([2, 2, 3]))
        parts = [library.number for library in chosen]
        loading = random.choice(["linked", "linked", "RTLD_LOCAL", "RTLD_GLOBAL"])
        (folder / "main.c").write_text(write_main(random, parts, loading))
        end = judge(shell, parts, loading)
        if "then reads" in kind and "FAILED: " in end and has_two_differences(chosen, args.fortran):
            end = f"known: {end.removeprefix('FAILED: ')}"
        counts[end] += 1
        if end.startswith("FAILED"):
            print(f"seed {seed}, {kind}, {loading}: {end}", *chosen, sep="\n  ", flush=True)
    if not any(end.startswith("FAILED") for end in counts):
        shutil.rmtree(folder)
    return counts


def main() -> int:
    parser = parser_for(__doc__)
    parser.add_argument("--tool", type=Path, required=True)
    parser.add_argument("--fortran", action="store_true", help="use Flang, and its plugin")
    parser.add_argument("--programs", type=int, default=40, help="for each seed; default: 40")
    args = parse(parser)
    args.plugin = args.plugin.absolute()
    start = preamble(Toolchain(args.major, args.clang, args.plugin), args.tool.absolute())
    seeds = range(args.seeds[0], args.seeds[1] + 1)
    with ThreadPoolExecutor(args.jobs) as pool:
        counts = sum(pool.map(lambda seed: attempt(seed, args, start), seeds), Counter[str]())
    for end, count in sorted(counts.items()):
        print(f"{count:5}  {end}")
    return int(any(end.startswith("FAILED") for end in counts))


if __name__ == "__main__":
    sys.exit(main())
