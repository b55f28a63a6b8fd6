"""Compares a device's code with the option skip-empty and without, for seeded units.

A unit is one recipe of a random program, which nothing calls. With an odd seed the sides differ.
A unit whose code is not the same keeps its folder.
"""

import argparse
import os
import shutil
import subprocess
import sys
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from random import Random

from arguments import parse, parser_for
from program import per_side_program, random_program
from recipe import PRELUDE
from script import ROOT

TRIPLES = ["x86_64-pc-linux-gnu", "nvptx64-nvidia-cuda", "amdgcn-amd-amdhsa"]


def compare(seed: int, args: argparse.Namespace) -> list[str]:
    """The outcome for each device."""
    program = per_side_program(seed // 2) if seed % 2 else random_program(seed // 2, args.major)
    snippet = Random(seed).choice(program.snippets)
    folder = args.folder / f"clang-{args.major}-skip-{seed}"
    source = "unit.cpp" if program.cxx else "unit.c"
    files = {"prelude.h": PRELUDE, source: f'#include "prelude.h"\n{snippet.source()}'}
    for name, text in (files | snippet.files()).items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    flags = [*program.linking.units[0].defines.split(), "-I.", "-w"]
    flags += ["-std=c++17"] * program.cxx + ["-O2"] * (seed % 3 == 0)
    if not seed % 2:
        flags.append("-UON_DEVICE")
    outcomes = []
    for triple in TRIPLES:
        command = [ROOT / "test/inputs/compare-skip", args.plugin.resolve(), triple, source, *flags]
        (folder / "full").unlink(missing_ok=True)
        done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
        if not (folder / "full").exists():
            outcomes.append("refused without the option")
        elif done.returncode != 0:
            print(f"seed {seed} differs for {triple}; see {folder}\n{done.stderr}", flush=True)
            return [*outcomes, "different"]
        else:
            outcomes.append("compiled" if "not skipped" in done.stdout else "skipped")
    shutil.rmtree(folder)
    return outcomes


def main() -> int:
    args = parse(parser_for(__doc__))
    os.environ["CLANG_MAJOR"] = str(args.major)
    os.environ["PATH"] = f"{args.clang.parent}:{os.environ['PATH']}"
    with ThreadPoolExecutor(args.jobs) as pool:
        seeds = range(args.seeds[0], args.seeds[1] + 1)
        counts = Counter(o for each in pool.map(lambda s: compare(s, args), seeds) for o in each)
    print(", ".join(f"{count} {outcome}" for outcome, count in sorted(counts.items())))
    return int(bool(counts["different"] or not counts["skipped"]))


if __name__ == "__main__":
    sys.exit(main())
