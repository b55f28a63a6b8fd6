#!/usr/bin/env python3
"""Measures what the plugin adds to `clang -c` or `flang -c`, paired against the stock compiler.

Needs valgrind, and a plugin that was built without assertions.
"""

import argparse
import os
import re
import statistics
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import compile_inputs

ROOT = Path(__file__).resolve().parent.parent
TABLES = ["usual", "extreme", "growth", "skipping"]
ONE_DEVICE = ["-fopenmp-targets=x86_64-pc-linux-gnu"]
THREE_GPUS = ["--offload-arch=gfx906,gfx90a,gfx942", "-nogpulib", "-nogpuinc"]
SKIP = "-fplugin-arg-ompnames-skip-empty"


class Compile:
    """One source's compile command, without the plugin and with it."""

    def __init__(
        self, major: int, plugin: list[str], flags: list[str], source: Path, text: str
    ) -> None:
        source.write_text(text)
        compiler = "flang" if source.suffix == ".f90" else "clang"
        self.stock = [f"{compiler}-{major}", "-fopenmp", *flags]
        self.stock += [f"-J{source.parent}"] * (compiler == "flang")
        self.stock += ["-std=c++17"] * (source.suffix == ".cpp")
        self.stock += ["-c", str(source), "-o", str(source.with_suffix(".o"))]
        self.plugin = [*self.stock, *plugin]

    def instructions(self) -> list[list[int]]:
        """The counts without the plugin and with it. They don't depend on the machine's load."""
        with ThreadPoolExecutor() as pool:
            return list(pool.map(count_instructions, [self.stock, self.plugin]))


def count_instructions(command: list[str]) -> list[int]:
    """The count for each process, in the order in which they end; the host's is first."""
    valgrind = ["valgrind", "--tool=cachegrind", "--cache-sim=no", "--trace-children=yes"]
    valgrind.append(f"--cachegrind-out-file={os.devnull}")
    log = subprocess.run([*valgrind, *command], stderr=subprocess.PIPE, text=True, check=True)
    return [int(n.replace(",", "")) for n in re.findall(r"I +refs: +([\d,]+)", log.stderr)]


def resources(command: list[str]) -> tuple[float, int]:
    """CPU seconds of all processes, and the peak memory of the largest."""
    _, status, usage = os.wait4(os.posix_spawnp(command[0], command, os.environ), 0)
    if status != 0:
        sys.exit(f"failed: {' '.join(command)}")
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss


def paired_ratios(job: Compile, pairs: int) -> str:
    times, memories = [], []
    for pair in range(pairs):
        # Taking turns to go first cancels any drift.
        if pair % 2:
            stock, plugin = resources(job.stock), resources(job.plugin)
        else:
            plugin, stock = resources(job.plugin), resources(job.stock)
        times.append(plugin[0] / stock[0])
        memories.append(plugin[1] / stock[1])
    return (
        f"{statistics.median(times):.3f} ({min(times):.2f} to {max(times):.2f}) "
        f"| {statistics.median(memories):.3f}"
    )


def report_ratios(name: str, job: Compile, pairs: int) -> None:
    without, with_plugin = job.instructions()
    counted = sum(with_plugin) / sum(without)
    print(f"| {name} | {counted:.3f} | {paired_ratios(job, pairs)} |", flush=True)


def report_growth(name: str, small: Compile, large: Compile) -> None:
    """The device's saving would hide the plugin's own work, so the host is shown apart."""
    host, total = [], []
    for job in (small, large):
        stock, plugin = job.instructions()
        host.append((plugin[0] - stock[0]) / 1e6)
        total.append((sum(plugin) - sum(stock)) / 1e6)
    print(
        f"| {name} | {host[0]:+.1f}, {host[1]:+.1f} | {host[1] / host[0]:.1f} "
        f"| {total[0]:+.1f}, {total[1]:+.1f} |",
        flush=True,
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("major", type=int, metavar="MAJOR")
    parser.add_argument("--pairs", type=int, default=11, help="timed pairs for each source")
    parser.add_argument("--flags", default="-O0", help="for Clang, as in --flags='-O2 -g'")
    parser.add_argument("--plugin", type=Path, help="default: the one in build/MAJOR")
    parser.add_argument("--tables", nargs="+", choices=[*TABLES, "fortran"], default=TABLES)
    args = parser.parse_args()
    plugin = args.plugin or ROOT / f"build/{args.major}/lib/libompnames-{args.major}.so"
    load = [f"-fplugin={plugin}"]

    with tempfile.TemporaryDirectory() as folder:

        def job(file: str, text: str, flags: str = "") -> Compile:
            every_flag = ONE_DEVICE + f"{args.flags} {flags}".split()
            return Compile(args.major, load, every_flag, Path(folder, file), text)

        if "usual" in args.tables:
            print("| plugin / stock | instructions | CPU time | peak memory |")
            for name, file, text in compile_inputs.usual():
                report_ratios(name, job(file, text), args.pairs)
        if "extreme" in args.tables:
            print("\n| plugin / stock | CPU time | peak memory |")
            for name, file, text, flags in compile_inputs.extreme():
                ratios = paired_ratios(job(file, text, flags), args.pairs)
                print(f"| {name} | {ratios} |", flush=True)
        if "growth" in args.tables:
            print("\n| million instructions added at 200, 2,000 regions | host | growth | all |")
            for make in (compile_inputs.separate_lines, compile_inputs.one_line):
                name = make.__name__.replace("_", " ")
                report_growth(name, job("small.c", make(200)), job("large.c", make(2000)))
        if "skipping" in args.tables:
            print("\n| skip-empty / stock | CPU time | peak memory |")
            for name, file, text in compile_inputs.skipping():
                for title, devices in (("one device", ONE_DEVICE), ("three GPUs", THREE_GPUS)):
                    options = devices + args.flags.split()
                    unit = Compile(args.major, [*load, SKIP], options, Path(folder, file), text)
                    print(f"| {name}, {title} | {paired_ratios(unit, args.pairs)} |", flush=True)
        if "fortran" in args.tables:
            print("\n| Flang's plugin / stock | instructions | CPU time | peak memory |")
            flang = [f"-fpass-plugin={plugin.with_name(f'libompnames-flang-{args.major}.so')}"]
            options = ONE_DEVICE + args.flags.split()
            for name, text in compile_inputs.fortran():
                unit = Compile(args.major, flang, options, Path(folder, "unit.f90"), text)
                report_ratios(name, unit, args.pairs)


if __name__ == "__main__":
    main()
