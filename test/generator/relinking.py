"""Links seeded programs with a cache, before and after an edit, with LTO for a CPU's image.

Each time the program must print what Clang's own link of its objects prints, be in several parts
or say why not, get no worse verdict from `verify`, and have the bytes that an empty cache gives. A
program that is reported keeps its folder.
"""

import re
import shutil
import sys
from argparse import Namespace
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from random import Random

from arguments import parse, parser_for
from parting import addresses, state
from parting.commands import preamble
from parting.sources import write_sources
from parting.trials import Shell
from script import Toolchain

# In a kernel or beside one; either way the unit's object changes.
EDITS = [(r"\br = (.*);", r"r = (\1) + 3;"), (r"(return )(r|x);", r"\1\2 + 3;")]
COMPARE = """\
link $(ompnames flags --link --cache kept -v -j1) -o app 2>log
grep -E 'reused [0-9]+ of ([2-9]|[0-9]{2}) parts|kernels are one part' log
test "$(grep -c "Clang's own" log)" = 0
run OMP_TARGET_OFFLOAD=mandatory ./app | diff plain.out -
ompnames verify app || ! ompnames verify plain
"""
COLD = "link $(ompnames flags --link --cache fresh) -o cold && cmp app cold"


def attempt(seed: int, args: Namespace, start: str) -> str:
    random = Random(seed)
    sources = write_sources(random, args.major, [*state.KINDS, *addresses.KINDS])
    folder = args.folder.absolute() / f"clang-{args.major}-relinking-{seed}"
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    for name, text in sources.files.items():
        (folder / name).write_text(text)

    flags = f"-foffload-lto {random.choice(['-O0', '-O1', '-O2', '-O2 -g', '-O3'])}"
    flags += random.choice(["", "", " -fvisibility=hidden"])
    # From Clang 20 the device's linker loads the plugin, which for a CPU only lld can.
    lld = "-Wl,--device-compiler=-fuse-ld=lld" if args.major >= 20 else ""
    objects = " ".join(f"{Path(name).stem}.o" for name in sources.files)
    link = f'link() {{ offloading --driver-mode=g++ {flags} {lld} {objects} "$@"; }}\n'
    shell = Shell(folder, start + link)

    def compile_unit(name: str) -> str:
        language = "-std=c++17" if name.endswith(".cpp") else ""
        return f"offloading -w {flags} {language} -fPIC -c {name}\n"

    unit = random.choice([name for name in sources.units if "omp target" in sources.files[name]])
    edited = sources.files[unit]
    for pattern, replacement in EDITS:
        edited = re.sub(pattern, replacement, edited)
    plain = "link -o plain\nrun OMP_TARGET_OFFLOAD=mandatory ./plain >plain.out"
    for stage, names, checks in (("before", sources.files, ""), ("after", [unit], COLD)):
        if shell("".join(map(compile_unit, names)) + plain)[0]:
            print(f"seed {seed}: Clang's link fails {stage} the edit; see {folder}", flush=True)
            return "not judged"
        status, said = shell(COMPARE + checks)
        if status:
            print(f"seed {seed}, {stage} the edit: {said}; see {folder}", flush=True)
            return "failed"
        (folder / unit).write_text(edited)
    shutil.rmtree(folder)
    return "right, with no part reused" if "reused 0 " in said else "right"


def main() -> int:
    parser = parser_for(__doc__)
    parser.add_argument("--tool", type=Path, required=True)
    args = parse(parser)
    toolchain = Toolchain(args.major, args.clang, args.plugin.absolute())
    start = preamble(toolchain, args.tool.absolute())
    seeds = range(args.seeds[0], args.seeds[1] + 1)
    with ThreadPoolExecutor(args.jobs) as pool:
        counts = Counter(pool.map(lambda seed: attempt(seed, args, start), seeds))
    for end, count in sorted(counts.items()):
        print(f"{count:5}  {end}")
    return int("failed" in counts or "right" not in counts)


if __name__ == "__main__":
    sys.exit(main())
