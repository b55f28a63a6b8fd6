#!/usr/bin/env python3
"""Times the ompnames command: reading large programs, and launching a compile.

Needs build/MAJOR, and 1 GB in the temporary folder.
"""

import argparse
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import compile_inputs

ROOT = Path(__file__).resolve().parent.parent
sys.path.insert(0, str(ROOT / "scripts"))
from offload_runtime import find_runtime, link_flags, offload_flags  # noqa: E402

BALLAST = '__asm__(".section .rodata.ballast; .fill 1 << 30, 1, 42; .text");\n'

SHARED_KERNEL = """\
static int scale(int x) {
#pragma omp target map(tofrom : x)
  x *= 2;
  return x;
}
#pragma omp declare target
int fnAAAAA(void) { return 0; }
#pragma omp end declare target
__attribute__((constructor)) static void start(void) { scale(1); }
"""


def seconds(command: list[str]) -> float:
    start = time.perf_counter()
    subprocess.run(command, stdout=subprocess.DEVNULL, check=True)
    return time.perf_counter() - start


def report_reading(name: str, tool: str, program: Path) -> None:
    cells = []
    commands = [["list"], ["list", "--json"], ["verify"], ["lookup", "--index=0"]]
    for command in [*commands, ["diff", str(program)]]:
        runs = [seconds([tool, *command, str(program)]) for _ in range(5)]
        cells.append(f"{statistics.median(runs):.3f}")
    print(f"| {name} | {' | '.join(cells)} |", flush=True)


def report_many_files(tool: str, clang: list[str], folder: Path) -> None:
    """Each object has other bitcode, and all share a static function's kernel."""
    source = folder / "unit.c"
    source.write_text(SHARED_KERNEL)
    subprocess.run([*clang, "-O2", "-foffload-lto", "-c", source.name], cwd=folder, check=True)
    subprocess.run([*clang, "-O2", "-c", source.name, "-o", "native.o"], cwd=folder, check=True)
    link = ["-O2", "-DfnAAAAA=main", "-w", source.name, "native.o", "-o", "program"]
    subprocess.run([*clang, *link], cwd=folder, check=True)
    for count in (800, 8000):
        objects = folder / f"objects-{count}"
        objects.mkdir()
        for index in range(count):
            (objects / f"{index}.o").write_bytes(renumbered(folder / "unit.o", index))
        (folder / "list").write_text("\n".join(map(str, objects.iterdir())))
        print(f"verify, {count} objects: {seconds([tool, 'verify', f'@{folder}/list']):.2f} s")

    # Of every ten files one is a program, four are objects, and the rest are text.
    for count in (1000, 10000):
        tree = folder / f"tree-{count}"
        tree.mkdir()
        for index in range(count):
            kind = ["program", *["native.o"] * 4, *["unit.c"] * 5][index % 10]
            (tree / f"{index}-{kind}").write_bytes(renumbered(folder / kind, index))
        print(f"verify, a tree of {count} files: {seconds([tool, 'verify', str(tree)]):.2f} s")


def renumbered(file: Path, index: int) -> bytes:
    return file.read_bytes().replace(b"fnAAAAA", b"fn%05d" % index)


def report_launcher(tool: str, compile_command: list[str], plugin: str) -> None:
    direct, launched = [], []
    for _ in range(101):
        direct.append(seconds([*compile_command, plugin]))
        launched.append(seconds([tool, "run", "--", *compile_command]))
    added = statistics.median(after - before for before, after in zip(direct, launched))
    print(f"\n`run` adds {added * 1e3:.1f} ms to {statistics.median(direct) * 1e3:.0f} ms")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("major", type=int, metavar="MAJOR")
    major = parser.parse_args().major
    tool = f"{ROOT}/build/{major}/bin/ompnames"
    plugin = f"-fplugin={ROOT}/build/{major}/lib/libompnames-{major}.so"
    runtime = find_runtime(major, Path(f"/usr/lib/llvm-{major}/bin"))
    clang = [f"clang-{major}", *offload_flags(runtime)]

    with tempfile.TemporaryDirectory() as folder:
        small, many, ballast = (Path(folder, name) for name in ("small.c", "many.c", "ballast.c"))
        small.write_text(compile_inputs.SMALL)
        many.write_text(compile_inputs.separate_lines(10000) + "int main(void) {}\n")
        ballast.write_text(BALLAST)
        program = Path(folder, "program")
        link = [*clang, plugin, *link_flags(runtime), "-o", str(program)]

        print("| seconds | list | list --json | verify | lookup | diff |")
        subprocess.run([*link, str(many)], check=True)
        report_reading("10,000 kernels", tool, program)
        subprocess.run(["cc", "-c", ballast.name], cwd=folder, check=True)
        subprocess.run([*link, str(small), str(ballast.with_suffix(".o"))], check=True)
        report_reading("1 GiB", tool, program)
        report_many_files(tool, [*clang, *link_flags(runtime)], Path(folder))
        report_launcher(tool, [*clang, "-c", str(small), "-o", f"{folder}/small.o"], plugin)


if __name__ == "__main__":
    main()
