#!/usr/bin/env python3
"""Measures the cached link of any project against Clang's own, and compares their kernels.

Run it where the project links. Both commands are for the shell, and the link's has no `-o`.
"""

import argparse
import shlex
import subprocess
import tempfile
from pathlib import Path

from relink_cost import cost, spread


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tool", type=Path, help="the command ompnames")
    parser.add_argument("--link", required=True)
    parser.add_argument("--edit", required=True, help="puts $1 into a kernel, and compiles it")
    parser.add_argument("--pairs", type=int, default=3)
    args = parser.parse_args()
    own, cold, edited, unchanged = [], [], [], []
    with tempfile.TemporaryDirectory() as folder:
        link = shlex.split(args.link)
        for pair in range(args.pairs):
            asking = [args.tool, "flags", "--link", f"--cache={folder}/{pair}"]
            flags = shlex.split(subprocess.check_output(asking, text=True))
            ours = [*link, *flags, "-o", f"{folder}/parted"]
            cold_seconds = cost(ours)[0]
            subprocess.run(["sh", "-ec", args.edit, "edit", str(pair + 3)], check=True)
            own.append(cost([*link, "-o", f"{folder}/whole"])[0])
            cold.append(cold_seconds / own[-1])
            edited.append(cost(ours)[0] / own[-1])
            unchanged.append(cost(ours)[0] / own[-1])
        print("| Clang's seconds | edit | no edit | cold |")
        print("|", " | ".join(map(spread, (own, edited, unchanged, cold))), "|", flush=True)
        programs = [f"{folder}/whole", f"{folder}/parted"]
        subprocess.run([args.tool, "diff", "--resources", *programs], check=False)


if __name__ == "__main__":
    main()
