#!/usr/bin/env python3
"""Compiles each unit of a project with stock Clang and with skip-empty, and sums the CPU time.

A unit that is skipped is also compiled with the plugin alone, which must give the same object.
"""

import argparse
import json
import os
import shlex
import subprocess
import sys
import tempfile
from pathlib import Path

from compile_cost import SKIP, resources


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("plugin", type=Path)
    parser.add_argument("commands", type=Path, help="compile_commands.json, for stock Clang")
    args = parser.parse_args()
    load = f"-fplugin={args.plugin.resolve()}"
    units = json.loads(args.commands.read_text())
    seconds = {"stock": 0.0, "skip-empty": 0.0}
    skipped = different = 0
    with tempfile.TemporaryDirectory() as folder:
        output = Path(folder, "unit.o")
        for number, unit in enumerate(units):
            os.chdir(unit["directory"])
            stock = [*shlex.split(unit["command"]), "-w", "-o", str(output)]
            jobs = [("stock", stock), ("skip-empty", [*stock, load, SKIP])]
            for name, command in reversed(jobs) if number % 2 else jobs:
                seconds[name] += resources(command)[0]

            asking = [*stock, load, SKIP, "-fplugin-arg-ompnames-remarks"]
            remarks = subprocess.run(asking, stderr=subprocess.PIPE, text=True, check=True).stderr
            if " is skipped for " not in remarks:
                continue
            skipped += 1
            without_parse = output.read_bytes()
            subprocess.run([*stock, load], check=True)
            if output.read_bytes() != without_parse:
                different += 1
                print(f"{unit['file']} differs")
    print(
        f"{skipped} of {len(units)} units skipped, {different} different; "
        f"stock {seconds['stock']:.1f} s, skip-empty {seconds['skip-empty']:.1f} s, "
        f"ratio {seconds['skip-empty'] / seconds['stock']:.3f}"
    )
    return int(different > 0)


if __name__ == "__main__":
    sys.exit(main())
