#!/usr/bin/env python3
"""Measures `dlink --cache` and a host link, paired against Clang's own link, for gfx90a.

Needs build/MAJOR, and a Clang that has a device runtime for AMD.
"""

import argparse
import os
import shlex
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
sys.path.insert(0, str(ROOT / "scripts"))
from offload_runtime import find_runtime, link_flags  # noqa: E402

UNIT = """\
void NAME(double *a, double *b, int n) {
#pragma omp target teams distribute parallel for map(tofrom : a[0:n]) map(to : b[0:n])
  for (int i = 0; i < n; i++)
    a[i] = a[i] * FACTOR + b[i];
  double sum = 0;
#pragma omp target teams distribute parallel for reduction(+ : sum) map(to : a[0:n], b[0:n])
  for (int i = 0; i < n; i++)
    sum += a[i] * b[i];
  a[0] = sum;
}
"""


def cost(*commands: list[str]) -> tuple[float, float]:
    """Seconds of processor time, and of wall time."""
    processor, wall = sum(os.times()[2:4]), time.perf_counter()
    for command in commands:
        subprocess.run(command, check=True, stderr=subprocess.DEVNULL)
    return sum(os.times()[2:4]) - processor, time.perf_counter() - wall


def spread(ratios: list[float]) -> str:
    return f"{statistics.median(ratios):.3f} ({min(ratios):.3f} to {max(ratios):.3f})"


def measure(major: int, count: int, pairs: int, edits: int) -> None:
    build = ROOT / f"build/{major}"
    runtime = find_runtime(major, Path(f"/usr/lib/llvm-{major}/bin"))
    clang = [f"clang-{major}", "-fopenmp", "--offload-arch=gfx90a", "-nogpulib", "-O2"]
    plugin = f"-fplugin={build}/lib/libompnames-{major}.so"
    names = [f"unit{number}" for number in range(count)]
    objects = [f"{name}.o" for name in names]

    def compile_unit(name: str, factor: int = 2) -> None:
        macros = [f"-DNAME={name}", f"-DFACTOR={factor}"]
        subprocess.run([*clang, plugin, *macros, "-c", "unit.c", "-o", f"{name}.o"], check=True)

    Path("unit.c").write_text(UNIT)
    calls = "".join(f"void {name}(double *, double *, int); {name}(a, a, 1);\n" for name in names)
    Path("main.c").write_text(f"int main(void) {{ double a[1] = {{0}};\n{calls}}}\n")
    subprocess.run([clang[0], "-c", "main.c"], check=True)
    with ThreadPoolExecutor() as pool:
        list(pool.map(compile_unit, names))

    dlink = [f"{build}/bin/ompnames", "dlink", f"--clang={clang[0]}", f"--clang-arg=-L{runtime}"]
    flags = shlex.split(subprocess.check_output([*dlink, "--print-link-flags"], text=True))
    own = [*clang, "main.o", *objects, "-lomptarget.devicertl", *link_flags(runtime), "-o", "whole"]
    device = [*dlink, "--clang-arg=-O2", "--cache=kept", "-o", "lib.a", *objects]
    host = ["gcc", "main.o", "lib.a", *flags, *link_flags(runtime)[1:], "-o", "parted"]

    stock, cold, cold_wall, edited = [], [], [], []
    for pair in range(pairs):
        shutil.rmtree("kept", ignore_errors=True)
        if pair % 2:
            theirs, ours = cost(own), cost(device, host)
        else:
            ours, theirs = cost(device, host), cost(own)
        stock.append(theirs[0])
        cold.append(ours[0] / theirs[0])
        cold_wall.append(ours[1] / theirs[1])
        for edit in range(pair * edits, (pair + 1) * edits):
            compile_unit(names[edit * 7 % count], 3 + edit)
            edited.append(cost(device, host)[0] / theirs[0])

    images = subprocess.check_output(["ar", "t", "lib.a"], text=True).count("ompnames-")
    os.environ["LD_LIBRARY_PATH"] = f"{build}/test/stand-in-hsa:{runtime}"
    starts = [min(cost([f"./{name}"])[1] for _ in range(5)) * 1000 for name in ("whole", "parted")]
    print(
        f"| {count} | {statistics.median(stock):.1f} | {spread(edited)} | {spread(cold)} "
        f"| {spread(cold_wall)} | {images} "
        f"| {Path('parted').stat().st_size / Path('whole').stat().st_size:.2f} "
        f"| {starts[0]:.0f}, {starts[1]:.0f} |",
        flush=True,
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("major", type=int, metavar="MAJOR")
    parser.add_argument("--units", type=int, nargs="+", default=[40])
    parser.add_argument("--pairs", type=int, default=3)
    parser.add_argument("--edits", type=int, default=5, help="for each pair")
    args = parser.parse_args()
    print("| units | Clang's seconds | edit | cold | cold, wall | images | size | start, ms |")
    for count in args.units:
        with tempfile.TemporaryDirectory() as folder:
            os.chdir(folder)
            measure(args.major, count, args.pairs, args.edits)


if __name__ == "__main__":
    main()
