"""Checks that the plugin is never worse than stock Clang, on seeded programs.

Each piece of a program is written in two equivalent ways, one for the host and one for the device.
If stock Clang's program prints the right answer, the plugin's must too. The plugin may warn, but
not of a piece whose header calls it silent.

A program that fails keeps its folder, in which `build` repeats the commands.
"""

import argparse
import math
import os
import shutil
import sys
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import TextIO

from arguments import parse, parser_for
from equivalents.builds import Compiler, build_all, write_folder
from equivalents.trials import Trial
from equivalents.units import spelled_program
from script import Toolchain

PROGRAMS_PER_LINK = 20
EVIDENCE_LINES = 8


def parse_arguments() -> argparse.Namespace:
    parser = parser_for(__doc__)
    add = parser.add_argument
    add("--plugin-arg", action="append", default=[], metavar="OPTION", help="such as remarks")
    add("--log", type=Path, default=Path(os.devnull), help="keep all compiler output in this file")
    add("--lazy-stock", action="store_true", help="try stock Clang only where the plugin fails")
    args = parse(parser)
    if not 0 <= args.seeds[0] <= args.seeds[1]:
        parser.error("--seeds needs 0 <= FIRST <= LAST")
    if not args.plugin.is_file():
        parser.error(f"--plugin names no file: {args.plugin}")
    return args


def try_batch(seeds: range, args: argparse.Namespace) -> list[Trial]:
    stock = Compiler("stock", Toolchain(args.major, args.clang, None), [])
    with_plugin = Toolchain(args.major, args.clang, args.plugin.absolute())
    plugin = Compiler("plugin", with_plugin, args.plugin_arg)
    programs = {}
    for seed in seeds:
        folder = args.folder.absolute() / f"clang-{args.major}-spellings-{seed}"
        programs[folder] = spelled_program(seed, args.major)
        write_folder(folder, programs[folder], [stock, plugin])

    plugin_builds = build_all(plugin, programs)
    if args.lazy_stock:
        programs = {f: b.program for f, b in plugin_builds.items() if Trial(b, None).complaint()}
    stock_builds = build_all(stock, programs)
    trials = [Trial(build, stock_builds.get(folder)) for folder, build in plugin_builds.items()]
    for trial in trials:
        if not trial.complaint():
            shutil.rmtree(trial.plugin.folder)
    return trials


def record(trial: Trial, log: TextIO) -> None:
    seed = trial.plugin.program.seed
    for name, build in (("stock", trial.stock), ("plugin", trial.plugin)):
        if build:
            log.write(f"== seed {seed}, {name}: {'wrong' if build.failure else 'right'}\n")
            log.write(build.diagnostics)
            if build.failure != build.diagnostics:
                log.write(build.failure)
    if complaint := trial.complaint():
        title, *evidence = complaint.splitlines()
        # Remarks and notes would bury the errors.
        evidence = [line for line in evidence if "error: " in line] or evidence
        print(f"seed {seed}: {title}; see {trial.plugin.folder}/build")
        print(*(f"    {line}" for line in evidence[:EVIDENCE_LINES]), sep="\n", flush=True)


def print_summary(trials: list[Trial]) -> None:
    judged = [trial for trial in trials if not trial.stock_is_wrong()]
    tried = sum(trial.stock is not None for trial in trials)
    right = sum(trial.stock is not None for trial in judged)
    wrong = sum(bool(trial.plugin.failure) for trial in judged)
    noisy = sum(bool(trial.complaint()) for trial in judged) - wrong
    print(f"{len(trials)} programs; each took {sum(os.times()[:4]) / len(trials):.2f} CPU seconds")
    print(f"{right} right with stock Clang, of {tried} tried")
    print(f"{wrong} of those wrong with the plugin, and {noisy} more warn of a silent piece")
    warnings = Counter(name for trial in judged for name in trial.warning_names())
    print("warnings:", ", ".join(f"{n} {name}" for name, n in warnings.most_common()) or "none")


def main() -> int:
    args = parse_arguments()
    seeds = range(args.seeds[0], args.seeds[1] + 1)
    size = min(PROGRAMS_PER_LINK, math.ceil(len(seeds) / args.jobs))
    batches = [seeds[start:start + size] for start in range(0, len(seeds), size)]
    trials = []
    with args.log.open("w") as log, ThreadPoolExecutor(args.jobs) as pool:
        for batch in pool.map(lambda batch: try_batch(batch, args), batches):
            for trial in batch:
                record(trial, log)
            trials += batch
    print_summary(trials)
    proves_nothing = all(trial.stock_is_wrong() for trial in trials)
    return int(proves_nothing or any(trial.complaint() for trial in trials))


if __name__ == "__main__":
    sys.exit(main())
