#!/usr/bin/env python3
"""Measures a link with `ompnames flags --link --cache`, paired against Clang's own link.

Needs build/MAJOR, lld, and a device runtime: Debian has one for Clang 19.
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
from offload_runtime import find_cuda_tools, find_runtime  # noqa: E402

# Every unit shares a variable and a helper, and an edit changes both of its kernels.
UNIT = """\
#pragma omp declare target
extern double scale;
double helper(double);
#ifdef OWNER
double scale = 1;
double helper(double x) { return x * scale + 1; }
#endif
#pragma omp end declare target
void NAME(double *a, double *b, int n) {
#pragma omp target teams distribute parallel for map(tofrom : a[0:n]) map(to : b[0:n])
  for (int i = 0; i < n; i++)
    a[i] = helper(a[i]) * FACTOR + b[i];
  double sum = 0;
#pragma omp target teams distribute parallel for reduction(+ : sum) map(to : a[0:n], b[0:n])
  for (int i = 0; i < n; i++)
    sum += a[i] * b[i] * scale + FACTOR;
  a[0] = sum + ON_HOST;
}
"""


def cost(command: list[str]) -> tuple[float, float]:
    """Seconds of processor time, and of wall time."""
    wall = time.perf_counter()
    _, status, usage = os.wait4(os.posix_spawnp(command[0], command, os.environ), 0)
    if status:
        sys.exit(f"failed: {shlex.join(command)}")
    return usage.ru_utime + usage.ru_stime, time.perf_counter() - wall


def spread(values: list[float]) -> str:
    return f"{statistics.median(values):.3f} ({min(values):.3f} to {max(values):.3f})"


def measure(args: argparse.Namespace, gpu: str, count: int) -> None:
    build = args.build or ROOT / f"build/{args.major}"
    runtime = find_runtime(args.major, Path(f"/usr/lib/llvm-{args.major}/bin"))
    clang = [f"clang-{args.major}", "-fopenmp", f"--offload-arch={gpu}", "-nogpulib", "-O2", "-w"]
    if gpu.startswith("sm_"):
        cuda = find_cuda_tools() or sys.exit("there is no ptxas of CUDA 11 or 12")
        clang += ["-foffload-lto", "-nogpuinc", f"--cuda-path={cuda.parent}"]
        clang += ["--cuda-feature=+ptx78"]
    clang += shlex.split(args.flags)
    plugin = f"-fplugin={build}/lib/libompnames-{args.major}.so"

    def compile_unit(number: int, factor: int = 2, on_host: int = 0) -> None:
        macros = [f"-DNAME=unit{number}", f"-DFACTOR={factor}", f"-DON_HOST={on_host}"]
        macros += ["-DOWNER"] * (number == 0)
        subprocess.run([*clang, plugin, *macros, "-c", "unit.c", "-o", f"{number}.o"], check=True)

    Path("unit.c").write_text(UNIT)
    Path("main.c").write_text("int main(void) {}\n")
    subprocess.run([clang[0], "-c", "main.c"], check=True)
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        list(pool.map(compile_unit, range(count)))

    link = [*clang, "main.o", *(f"{number}.o" for number in range(count)), "-fuse-ld=lld"]
    link += [f"-L{runtime}", *shlex.split(args.device_runtime)]
    flags = subprocess.check_output([build / "bin/ompnames", "flags", "--link", "--cache=kept"])
    ours = [*link, *shlex.split(flags.decode()), "-o", "parted"]

    own: list[tuple[float, float]] = []
    cold: list[tuple[float, float]] = []
    edited, unchanged = [], []
    for pair in range(args.pairs):
        shutil.rmtree("kept", ignore_errors=True)
        turns = [(cold, ours), *[(own, [*link, "-o", "whole"])] * (not args.alone)]
        for costs, command in turns[:: 1 if pair % 2 else -1]:
            costs.append(cost(command))
        unit = 1 if args.alone else own[-1][0]
        for edit in range(pair * args.edits, (pair + 1) * args.edits):
            number = 1 + edit * 7 % (count - 1)
            compile_unit(number, 3 + edit)
            edited.append(cost(ours)[0] / unit)
            compile_unit(number, 3 + edit, on_host=1)
            unchanged.append(cost(ours)[0] / unit)

    cells = [gpu, str(count), spread([seconds for seconds, _ in own] or [0])]
    cells += [spread(edited), spread(unchanged)]
    for kind in (0, 1):
        bases = [pair[kind] for pair in own] or [1] * len(cold)
        cells.append(spread([pair[kind] / base for pair, base in zip(cold, bases)]))
    size = Path("parted").stat().st_size / (Path("whole").stat().st_size if own else 1)
    print("|", " | ".join(cells), f"| {size:.2f} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("major", type=int, metavar="MAJOR")
    add("--build", type=lambda text: Path(text).resolve(), help="default: build/MAJOR")
    add("--gpus", nargs="+", default=["gfx90a", "sm_90"])
    add("--units", type=int, nargs="+", default=[40])
    add("--pairs", type=int, default=3)
    add("--edits", type=int, default=5, help="for each pair")
    add("--flags", default="", help="for compiling and linking, as in --flags=-g")
    add("--device-runtime", default="-lomptarget.devicertl", help="the flags that link it")
    add("--alone", action="store_true", help="leave out Clang's link, and give seconds and bytes")
    args = parser.parse_args()
    print("| GPU | units | Clang's seconds | edit | edit on the host | cold | cold, wall | size |")
    for gpu in args.gpus:
        for count in args.units:
            with tempfile.TemporaryDirectory() as folder:
                os.chdir(folder)
                measure(args, gpu, count)


if __name__ == "__main__":
    main()
