"""Links seeded programs with `dlink --cache`, before and after an edit.

Each time the program must print what the plain Clang link of its objects prints, and pass `verify`.
A program that is reported keeps its folder.
"""

import re
import shlex
import shutil
import sys
from argparse import Namespace
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from random import Random

from arguments import parse, parser_for
from parting.commands import preamble, write_commands
from parting.plans import Library, Plan, apart, objects
from parting.sources import write_sources
from parting.trials import End, Shell, observe
from script import Toolchain

# In a kernel or beside one; either way the unit's object changes.
EDITS = [(r"\br = (.*);", r"r = (\1) + 3;"), (r"(return )(r|x);", r"\1\2 + 3;")]


def attempt(seed: int, args: Namespace, start: str) -> str:
    random = Random(seed)
    sources = write_sources(random, args.major)
    while len(apart(random, sources).libraries) == 1:
        sources = write_sources(random, args.major)
    library = Library("lib.a", ["-v --cache kept -j1", *objects([*range(len(sources.units))])], [])
    commands = write_commands(random, sources, Plan("cached", [library], [library.name]))
    folder = args.folder.absolute() / f"clang-{args.major}-relinking-{seed}"
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    for name, text in sources.files.items():
        (folder / name).write_text(text)

    shell = Shell(folder, start)
    unit = random.choice([name for name in sources.units if "omp target" in sources.files[name]])
    compile_again = next(line for line in commands.compile.splitlines() if line.endswith(unit))
    edited = sources.files[unit]
    for pattern, replacement in EDITS:
        edited = re.sub(pattern, replacement, edited)
    # The plain link's answer is the reference.
    plain = commands.plain.replace("diff expected plain.out", "mv plain.out expected")
    for stage, compile_units in (("before", commands.compile), ("after", compile_again)):
        if shell(f"{compile_units}\n{plain}")[0]:
            print(f"seed {seed}: the plain link fails {stage} the edit; see {folder}", flush=True)
            return "not judged"
        outcome = observe(shell, commands)
        if outcome.end is not End.RIGHT:
            print(f"seed {seed}, {stage} the edit: {outcome}; see {folder}", flush=True)
            return "failed"
        (folder / unit).write_text(edited)
    images = int(shell("ar t lib.a | grep -c '^ompnames-[0-9a-f]*.o'")[1])
    shutil.rmtree(folder)
    return "right, in several images" if images > 1 else "right, in one image"


def main() -> int:
    parser = parser_for(__doc__)
    parser.add_argument("--tool", type=Path, required=True)
    args = parse(parser)
    toolchain = Toolchain(args.major, args.clang, args.plugin.absolute())
    start = preamble(toolchain, args.tool.absolute())
    _, link_flags = Shell(Path(), start)("dlink --print-link-flags")
    start += f"LINK_FLAGS={shlex.quote(link_flags.strip())}\n"
    seeds = range(args.seeds[0], args.seeds[1] + 1)
    with ThreadPoolExecutor(args.jobs) as pool:
        counts = Counter(pool.map(lambda seed: attempt(seed, args, start), seeds))
    for end, count in sorted(counts.items()):
        print(f"{count:5}  {end}")
    return int("failed" in counts or "right, in several images" not in counts)


if __name__ == "__main__":
    sys.exit(main())
