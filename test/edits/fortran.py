"""Tests the rule that if a Fortran region's unoptimised device IR changes, its name must.

Each seed writes a file of procedures with one region each, and edits one thing in each of them.
The status is 1 if an edit changes the IR and not the name, or if `diff` doesn't call it a change.
"""

import argparse
import re
import subprocess
import sys
import tempfile
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from random import Random

from ir import Module

PROCEDURES = 40
PROCEDURE = """\
module m{number}
  {kind} :: gain = 1, loss = 2
  {kind}, parameter :: table(3) = [1, {entry}, 3], factor = {factor}
  type cell
    {kind} :: {members}
  end type
contains
  {kind} function helper(x)
    !$omp declare target
    {kind} :: x
    helper = x {helper_operator} factor + table(int(x))
  end function
  subroutine parent_{number}_(a, b, c, first, last, n)
    integer :: first, last, n, i, k
    {kind} :: a({extent}), b(40), s, t
    type(cell) :: c
    !$omp target {construct} {map} {teams} {private} {wait} {condition}
    do i = {lower}, {upper}{step}
      {statement}
    end do
  end subroutine
end module
"""
STATEMENTS = [
    "a(i) = {left} {operator} {right}",
    "if ({left} {comparison} {right}) a(i) = helper({left})",
    "t = {left}; b(i) = {intrinsic}(t, {right})",
]
OPERANDS = ["a(i)", "b(i)", "b(i + 1)", "s", "gain", "loss", "c%lo", "c%hi", "factor"]
CHOICES = {
    "kind": ["real(4)", "real(8)", "integer(4)", "integer(8)"],
    "entry": ["2", "5"],
    "factor": ["2", "3"],
    "members": ["lo, hi", "hi, lo", "pad, lo, hi"],
    "helper_operator": ["+", "*"],
    "extent": ["40", "50", "n", ":"],
    "construct": ["teams distribute parallel do", "teams distribute", "teams loop"],
    "map": ["", "map(a)", "map(to: a)", "map(a(1:n))", "map(a(2:n))", "map(b)", "map(a, b)"],
    "teams": ["", "num_teams(4)", "num_teams(8)", "num_teams(n)", "thread_limit(4)"],
    "private": ["", "private(k)", "reduction(+: s)", "reduction(max: s)"],
    "wait": ["", "", "nowait"],
    "condition": ["", "", "if(n > 1)", "if(n > 2)"],
    "lower": ["1", "2", "first", "first - 1", "last", "min(first, n)"],
    "upper": ["30", "last", "last + 1", "last + 3", "n", "size(b) - n"],
    "step": ["", ", 2", ", n"],
    "shape": STATEMENTS,
    "left": OPERANDS,
    "right": OPERANDS,
    "operator": ["+", "-", "*", "/"],
    "comparison": ["<", "<=", "=="],
    "intrinsic": ["min", "max", "sign"],
}
KERNEL = re.compile(r"@__omp_offloading_\w+?parent_(\d+)__l\d+")


def write(choices: list[dict[str, str]]) -> str:
    return "".join(
        PROCEDURE.format(number=number, statement=slots["shape"].format(**slots), **slots)
        for number, slots in enumerate(choices)
    )


def without_names(code: str, kernel: str) -> str:
    return "".join(map(renumber, code.replace(kernel[1:], "").split("define ")))


def renumber(function: str) -> str:
    numbers: dict[str, int] = {}
    return re.sub(
        r"(?<=%)[\w.]+|^[\w.]+(?=:)",
        lambda name: str(numbers.setdefault(name[0], len(numbers))),
        function,
        flags=re.M,
    )


def compile_file(args: argparse.Namespace, folder: str, stem: str) -> dict[int, tuple[str, str]]:
    """Gives each procedure's kernel, with its device IR."""
    flang = [str(args.flang), "-w", "-fopenmp", "-fopenmp-targets=x86_64-pc-linux-gnu"]
    flang += [f"-fpass-plugin={args.plugin}", "unit.f90"]
    for flags in (["--offload-host-only", "-c", "-o", f"{stem}.o"],
                  ["--offload-device-only", "-S", "-emit-llvm", "-o", "device.ll"]):
        subprocess.run([*flang, *flags], cwd=folder, check=True)
    device = Module(Path(folder, "device.ll").read_text())
    return {
        int(found[1]): (symbol, without_names(device.describe([symbol]), symbol))
        for symbol in device.definitions
        if (found := KERNEL.fullmatch(symbol))
    }


def attempt(seed: int, args: argparse.Namespace) -> Counter[str]:
    random = Random(seed)
    old = [{slot: random.choice(ways) for slot, ways in CHOICES.items()} for _ in range(PROCEDURES)]
    edited = [random.choice(list(CHOICES)) for _ in old]
    new = [
        slots | {slot: random.choice([way for way in CHOICES[slot] if way != slots[slot]])}
        for slots, slot in zip(old, edited)
    ]
    with tempfile.TemporaryDirectory() as folder:
        kernels = []
        for stem, choices in (("old", old), ("new", new)):
            Path(folder, "unit.f90").write_text(write(choices))
            kernels.append(compile_file(args, folder, stem))
        command = [str(args.tool), "diff", "old.o", "new.o"]
        said = subprocess.run(command, cwd=folder, capture_output=True, text=True).stdout
    changed = {int(n) for n in re.findall(r"^changed .*?parent_(\d+)_", said, re.M)}
    counts: Counter[str] = Counter()
    for number, slot in enumerate(edited):
        (old_name, old_code), (new_name, new_code) = kernels[0][number], kernels[1][number]
        if old_name != new_name and number in changed:
            counts["renamed, and changed for diff"] += 1
        elif old_code == new_code and old_name == new_name:
            counts["the same code and name"] += 1
        else:
            counts["hole"] += 1
            print(f"seed {seed}: hole in {slot}: `{old[number][slot]}`, `{new[number][slot]}`")
    return counts


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    for option in ("--flang", "--plugin", "--tool"):
        parser.add_argument(option, type=lambda text: Path(text).absolute(), required=True)
    parser.add_argument("--seeds", type=int, nargs=2, required=True, metavar=("FIRST", "LAST"))
    parser.add_argument("-j", "--jobs", type=int, default=1)
    args = parser.parse_args()
    seeds = range(args.seeds[0], args.seeds[1] + 1)
    with ThreadPoolExecutor(args.jobs) as pool:
        counts = sum(pool.map(lambda seed: attempt(seed, args), seeds), Counter[str]())
    for end, count in sorted(counts.items()):
        print(f"{count:5}  {end}")
    return int("hole" in counts)


if __name__ == "__main__":
    sys.exit(main())
