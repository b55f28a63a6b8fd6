"""Tests the rule that if a region's unoptimised IR changes, its name must.

An edit changes one thing in a region or in what it reaches, and leaves its parent and its line.
Each seed tries every slot of catalogue/, in another place and context; no edit is tried twice.

The status is 1 if an edit changes the IR and not the name, if only the plugin refuses a variant,
or if Clang leaves an entry without an edit.
"""

import argparse
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from batches import Outcomes, pack, try_unit, without_hashes
from compiler import Compiler
from entries import read_catalogue
from findings import Findings
from trials import Trial, trials_of, variants_of


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    add = parser.add_argument
    add("--major", type=int, required=True, help="Clang's major version")
    add("--clang", type=Path, help="default: /usr/lib/llvm-MAJOR/bin/clang")
    add("--plugin", type=Path, required=True)
    add("--no-hash", action="store_true", help="drop the hashes, to see holes found")
    add("--seeds", type=int, nargs=2, required=True, metavar=("FIRST", "LAST"))
    add("--only", nargs="+", default=[], metavar="ENTRY")
    add("--without", nargs="+", default=[], metavar="ENTRY", help="look past a known hole")
    add("--hints", action="store_true", help="also compare what -O1 tells the optimiser")
    add("--rejections", action="store_true", help="list the variants that Clang rejects")
    add("-j", "--jobs", type=int, default=1)
    args = parser.parse_args()
    if args.seeds[0] > args.seeds[1]:
        parser.error("--seeds names no seed")
    return args


def main() -> int:
    args = parse_arguments()
    clang = args.clang or Path(f"/usr/lib/llvm-{args.major}/bin/clang")
    plugin = args.plugin.absolute()
    compiler = Compiler(args.major, clang.absolute(), plugin, args.hints)

    catalogue = read_catalogue()
    names = {entry.name for entry in catalogue}
    if unknown := {*args.only, *args.without} - names:
        sys.exit(f"The catalogue has no {', '.join(sorted(unknown))}")
    wanted = set(args.only or names) - set(args.without)
    entries = [e for e in catalogue if e.name in wanted and e.oldest_clang <= args.major]
    if not entries:
        sys.exit("No entry is left")

    findings = Findings()
    tried: set[Trial] = set()
    with ThreadPoolExecutor(args.jobs) as pool:
        for seed in range(args.seeds[0], args.seeds[1] + 1):
            fresh = [trial for trial in trials_of(seed, entries) if trial not in tried]
            tried.update(fresh)
            trials = [variants_of(trial, number) for number, trial in enumerate(fresh)]
            outcomes: Outcomes = {}
            for each in pool.map(lambda unit: try_unit(unit, compiler), pack(trials)):
                outcomes |= each
            if args.no_hash:
                outcomes = without_hashes(outcomes)
            for variants in trials:
                findings.add_trial(variants, outcomes)

    findings.print_holes()
    findings.print_rejections(every=args.rejections)
    untried = [entry.name for entry in entries if not findings.edits[entry.name]]
    if untried:
        print("Clang left no edit of", ", ".join(untried))
    print(findings.summary())
    return int(findings.is_failure() or bool(untried))


if __name__ == "__main__":
    sys.exit(main())
