"""Builds seeded random programs with and without offloading, and compares them.

Each program must build in silence, print what it prints without offloading, and have the same
kernel names in another folder. With --per-side, each has one difference between the host and the
device; it must be right and silent, unless the difference may do harm and the plugin reports it.

A program that fails keeps its folder, in which `build` repeats the commands.
"""

import argparse
import os
import shutil
import sys
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from checks import Fault, Finding, check
from linking import ONE_UNIT
from program import Program, every_feature, per_side_program, random_program, unknown_features
from script import Toolchain

EVIDENCE_LINES = 12
OUTCOMES = {
    None: "right",
    Fault.REPORTED: "reported",
    Fault.OUTPUT: "wrong",
    Fault.NAMES: "unstable",
    Fault.BUILD: "unbuilt",
    Fault.REFERENCE: "invalid",
}


@dataclass(frozen=True)
class Trial:
    seed: int
    folder: Path
    program: Program
    findings: list[Finding]

    def failures(self) -> list[Finding]:
        harmless = all(snippet.recipe.harmless for snippet in self.program.snippets)
        return [f for f in self.findings if harmless or f.fault != Fault.REPORTED]


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="test/generator",
        description=__doc__,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    add = parser.add_argument
    add("--major", type=int, required=True, help="Clang's major version")
    add("--clang", type=Path, help="default: /usr/lib/llvm-MAJOR/bin/clang")
    compiler = parser.add_mutually_exclusive_group(required=True)
    compiler.add_argument("--plugin", type=Path)
    compiler.add_argument("--stock", action="store_true", help="test Clang without the plugin")
    add("--seeds", type=int, nargs=2, required=True, metavar=("FIRST", "LAST"))
    add("--folder", type=Path, default=Path(), help="where to build; default: here")
    add("-j", "--jobs", type=int, default=1)
    add(
        "--without",
        nargs="+",
        default=[],
        metavar="FEATURE",
        help="look past a known fault: drop a recipe, or skip programs with another feature",
    )
    mode = parser.add_mutually_exclusive_group()
    mode.add_argument("--per-side", action="store_true")
    mode.add_argument("--every-feature", action="store_true", help="fail if the seeds miss one")
    args = parser.parse_args()
    if args.seeds[0] > args.seeds[1]:
        parser.error("--seeds names no seed")
    if unknown := unknown_features(set(args.without)):
        parser.error(f"--without names no feature in: {', '.join(sorted(unknown))}")
    return args


def choose_programs(args: argparse.Namespace) -> dict[int, Program]:
    unwanted = set(args.without)
    chosen = {}
    for seed in range(args.seeds[0], args.seeds[1] + 1):
        program = per_side_program(seed) if args.per_side else random_program(seed, args.major)
        program = program.without(unwanted)
        if program.snippets and not program.features() & unwanted:
            chosen[seed] = program
    if not chosen:
        sys.exit("--without leaves no program")
    return chosen


def print_failures(trial: Trial) -> None:
    program = trial.program
    kind = program.snippets[0].recipe.name if program.linking is ONE_UNIT else program.linking.name
    for finding in trial.failures():
        print(f"seed {trial.seed} ({kind}): {finding.fault.value}; see {trial.folder}/build")
        for line in finding.evidence.splitlines()[:EVIDENCE_LINES]:
            print(f"    {line}")
    sys.stdout.flush()


def print_outcomes(trials: list[Trial]) -> None:
    rows: dict[str, Counter[Fault | None]] = {}
    for trial in trials:
        recipe = trial.program.snippets[0].recipe
        kind = f"{'harmless' if recipe.harmless else 'harmful':9}{recipe.name}"
        fault = trial.findings[0].fault if trial.findings else None
        rows.setdefault(kind, Counter())[fault] += 1
    width = max(map(len, rows))
    print(" " * width + "".join(f"{outcome:>10}" for outcome in OUTCOMES.values()))
    for kind, counts in sorted(rows.items()):
        print(kind.ljust(width) + "".join(f"{counts[fault] or '.':>10}" for fault in OUTCOMES))


def main() -> int:
    args = parse_arguments()
    clang = args.clang or Path(f"/usr/lib/llvm-{args.major}/bin/clang")
    toolchain = Toolchain(args.major, clang.absolute(), args.plugin and args.plugin.absolute())
    programs = choose_programs(args)

    def attempt(seed: int) -> Trial:
        kind = "per-side" if args.per_side else "seed"
        folder = args.folder / f"clang-{args.major}-{kind}-{seed}"
        program = programs[seed]
        findings = check(folder, program, toolchain)
        trial = Trial(seed, folder, program, findings)
        if not trial.failures():
            shutil.rmtree(folder)
        return trial

    trials = []
    with ThreadPoolExecutor(args.jobs) as pool:
        for trial in pool.map(attempt, programs):
            print_failures(trial)
            trials.append(trial)

    if args.per_side:
        print_outcomes(trials)
    missed = every_feature(args.major) if args.every_feature else set()
    missed = missed.difference(*(trial.program.features() for trial in trials))
    if missed:
        print("No program has", ", ".join(sorted(missed)))
    failed = sum(bool(trial.failures()) for trial in trials)
    cost = sum(os.times()[:4]) / len(trials)
    print(f"{failed} of {len(trials)} programs failed; each took {cost:.2f} CPU seconds")
    return int(bool(failed or missed))


if __name__ == "__main__":
    sys.exit(main())
