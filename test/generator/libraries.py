"""Parts the units of seeded programs into device-linked libraries, and links those with GCC.

A program must print what the plain Clang link of its objects prints. Unless its libraries are
properly joined, dlink, the link or verify may stop it instead.

A program that is reported keeps its folder, in which `build` repeats the commands.
"""

import argparse
import os
import shlex
import shutil
import sys
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from random import Random

from arguments import parse, parser_for
from parting.commands import preamble, write_commands
from parting.plans import choose_plan
from parting.sources import write_sources
from parting.trials import End, Shell, judge
from script import Toolchain

EVIDENCE_LINES = 6


def parse_arguments() -> argparse.Namespace:
    parser = parser_for(__doc__)
    add = parser.add_argument
    add("--tool", type=Path, required=True)
    add("--plain", action="store_true", help="try the plain link always, not only after a failure")
    return parse(parser)


def attempt(seed: int, args: argparse.Namespace, start: str, link_flags: str) -> tuple[End, bool]:
    random = Random(seed)
    sources = write_sources(random, args.major)
    plan = choose_plan(random, sources)
    commands = write_commands(random, sources, plan)
    folder = args.folder.absolute() / f"clang-{args.major}-libraries-{seed}"
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    files = {**sources.files, "expected": sources.expected, "build": commands.script(start)}
    for name, text in files.items():
        (folder / name).write_text(text)
    (folder / "build").chmod(0o755)

    shell = Shell(folder, f"{start}LINK_FLAGS={shlex.quote(link_flags)}\n")
    outcome = judge(shell, commands, plan.is_proper, args.plain)
    if outcome.end in (End.FAILED, End.UNJUDGED) or plan.is_proper and outcome.end is End.SUSPECTED:
        title = f"seed {seed} ({plan.way}; {sources.kinds()}): {outcome.why or outcome.end.value}"
        evidence = [f"see {folder}/build", *outcome.evidence.splitlines()[:EVIDENCE_LINES]]
        print("\n    ".join([title, *evidence]), flush=True)
    else:
        shutil.rmtree(folder)
    return outcome.end, plan.is_proper


def print_summary(results: list[tuple[End, bool]]) -> None:
    seconds = sum(os.times()[:4]) / len(results)
    print(f"{len(results)} programs; each took {seconds:.2f} CPU seconds")
    counts = Counter(results)
    print(f"{'all':>5}{'proper':>8}{'other':>7}")
    for end in End:
        proper, other = counts[end, True], counts[end, False]
        print(f"{proper + other:5}{proper:8}{other:7}  {end.value}")


def main() -> int:
    args = parse_arguments()
    toolchain = Toolchain(args.major, args.clang, args.plugin.absolute())
    start = preamble(toolchain, args.tool.absolute())
    status, link_flags = Shell(Path(), start)("dlink --print-link-flags")
    if status:
        sys.exit(link_flags)

    seeds = range(args.seeds[0], args.seeds[1] + 1)
    with ThreadPoolExecutor(args.jobs) as pool:
        results = list(pool.map(lambda seed: attempt(seed, args, start, link_flags.strip()), seeds))
    print_summary(results)
    ends = {end for end, _ in results}
    return int(End.FAILED in ends or ends == {End.UNJUDGED})


if __name__ == "__main__":
    sys.exit(main())
