"""Builds random programs with and without offloading, and compares their output.

Every region folds a constant of its own into a running total, so running the wrong kernel,
or none, changes what is printed. The same few lines of text give all the regions.
"""

import argparse
import random
import subprocess
import sys
from pathlib import Path

PRELUDE = """\
#define REGION(n) _Pragma("omp target map(tofrom : x)") { x = x * 31 + (n) + UNIT; }
#define NEVER_OFFLOADED(n) _Pragma("omp target if(0) map(tofrom : x)") { x = x * 31 + (n); }
#define REPEAT(code) code code
#define DEAD(code) if (0) { code }
#ifdef ON_DEVICE
#define DEVICE_ONLY(code) if (x == 1) { code }
#define HOST_ONLY(code)
#else
#define DEVICE_ONLY(code)
#define HOST_ONLY(code) code
#endif
template <class Step> unsigned apply(unsigned x, Step step) {
#pragma omp target map(tofrom : x) firstprivate(step)
  x = step(x);
  return x;
}
"""
LEAF = "#pragma omp target map(tofrom : x)\nx = x * 31 + STEP + UNIT;\n"


class Program:
    def __init__(self, seed: int) -> None:
        self.random = random.Random(seed)
        self.files = {"leaf.inc": LEAF}
        self.macros: list[str] = []
        self.includes = ["leaf.inc"]

    def number(self) -> int:
        return self.random.randrange(1, 1000)

    def tokens(self, depth: int) -> str:
        """Statements on one line, fit for a macro's body or argument."""
        choices = ["region", "region", "never", "lambda"] + ["macro"] * bool(self.macros)
        if depth:
            choices += ["REPEAT", "DEAD", "DEVICE_ONLY", "call", "pair", "pair"]
        kind = self.random.choice(choices)
        if kind == "region":
            return f"REGION({self.number()})"
        if kind == "never":
            return f"NEVER_OFFLOADED({self.number()})"
        if kind == "lambda":
            step = f"[](unsigned y) {{ return y * 31 + {self.number()} + UNIT; }}"
            return f"HOST_ONLY([] {{}}();) x = apply(x, {step});"
        if kind == "macro":
            return f"M{self.random.randrange(len(self.macros))}"
        if kind == "call":
            return f"[&] {{ {self.tokens(depth - 1)} }}();"
        if kind == "pair":
            return f"{self.tokens(depth - 1)} {self.tokens(depth - 1)}"
        return f"{kind}({self.tokens(depth - 1)})"

    def lines(self) -> str:
        text = ""
        for _ in range(self.random.randint(1, 3)):
            include = f'#include "{self.random.choice(self.includes)}"\n'
            stepped = f"#undef STEP\n#define STEP {self.number()}\n{include}"
            text += self.random.choice(
                [
                    stepped,
                    stepped + include,
                    f"if (0) {{\n{stepped}}}\n",
                    f"#ifdef ON_DEVICE\nif (x == 1) {{\n#pragma push_macro(\"STEP\")\n"
                    f'{stepped}#pragma pop_macro("STEP")\n}}\n#endif\n',
                    self.tokens(2) + "\n",
                ]
            )
        return text

    def write(self, folder: Path) -> None:
        for _ in range(3):
            self.macros.append(self.tokens(2))
        for index in range(2):
            self.files[f"level{index}.inc"] = self.lines()
            self.includes.append(f"level{index}.inc")
        parents = [
            "static unsigned run(unsigned x)",
            "template <int = 0> static unsigned run(unsigned x)",
        ]
        unit = PRELUDE + "".join(f"#define M{i} {body}\n" for i, body in enumerate(self.macros))
        unit += f"{self.random.choice(parents)} {{\n{self.lines()}{self.lines()}"
        unit += "REGION(1)\nreturn x;\n}\nunsigned ENTRY() { return run(2); }\n"
        self.files["unit.cpp"] = unit
        self.files["main.cpp"] = (
            'extern "C" int printf(const char *, ...);\nunsigned first(), second();\n'
            'int main() { printf("%u %u\\n", first(), second()); }\n'
        )
        folder.mkdir()
        for name, text in self.files.items():
            (folder / name).write_text(text)


def output_of(folder: Path, compiler: list[str], runner: list[str]) -> str:
    for index, entry in enumerate(["first", "second"]):
        flags = [f"-DUNIT={index}", f"-DENTRY={entry}", "-c", "unit.cpp", "-o", f"{entry}.o"]
        subprocess.run([*compiler, *flags], cwd=folder, check=True)
    link = [*compiler, "main.cpp", "first.o", "second.o", "-o", "app"]
    subprocess.run(link, cwd=folder, check=True)
    return subprocess.check_output([*runner, "./app"], cwd=folder, text=True)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, nargs=2, required=True, metavar=("FIRST", "LAST"))
    parser.add_argument("--offloading", required=True, metavar="COMPILER")
    parser.add_argument("--plain", required=True, metavar="COMPILER")
    parser.add_argument("runner", nargs="+", help="command that runs an offloading program")
    args = parser.parse_args()

    failed = False
    for seed in range(args.seeds[0], args.seeds[1] + 1):
        folder = Path(f"seed-{seed}")
        Program(seed).write(folder)
        expected = output_of(folder, [args.plain], [])
        offloading = [args.offloading, "-Werror", "-Xopenmp-target", "-DON_DEVICE"]
        actual = output_of(folder, offloading, args.runner)
        if actual != expected:
            print(f"{folder}: printed {actual!r}, not {expected!r}")
            failed = True
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
