#!/usr/bin/env python3
"""Times a CMake project's program through each way to use ompnames, and each command on it.

Needs an installed ompnames and Ninja. The project's compiler is Clang, in $CXX.
"""

import argparse
import json
import os
import shlex
import statistics
import subprocess
import tempfile
from collections import deque
from pathlib import Path

from compile_cost import resources


def output(*command: str | Path) -> str:
    return subprocess.check_output(command, text=True)


def seconds(command: str, folder: Path) -> float:
    os.chdir(folder)
    return resources(["sh", "-c", f"({command}) >/dev/null"])[0]


def interfaces(tool: Path, folder: Path) -> dict[str, list[str]]:
    """What each adds to CMake's arguments."""
    adopting = folder / "adopting.cmake"
    adopting.write_text("find_package(ompnames REQUIRED)\nompnames_enable(ALL INCREMENTAL)\n")
    flag = output(tool, "flags", "--clang", os.environ["CXX"]).strip()
    return {
        "stock": [],
        "flag": [f"-DCMAKE_CXX_FLAGS={os.environ.get('CXXFLAGS', '')} {flag}"],
        "launcher": [f"-DCMAKE_CXX_COMPILER_LAUNCHER={tool};run;--"],
        "cmake": [f"-DCMAKE_PROJECT_INCLUDE={adopting}", f"-DCMAKE_PREFIX_PATH={tool.parents[1]}"],
    }


def report_builds(args: argparse.Namespace, folder: Path) -> None:
    ways = interfaces(args.tool, folder)
    configuring, steps = {}, {}
    for way, added in ways.items():
        cmake = ["cmake", "-G", "Ninja", "-S", args.source, "-B", way, *args.cmake, *added]
        configuring[way] = seconds(shlex.join(map(str, cmake)), folder)
        steps[way] = output("ninja", "-C", way, "-t", "commands", args.target).splitlines()
    compiling, order = dict.fromkeys(ways, 0.0), deque(ways)
    # Each step is taken all ways in turn, so that the machine's drift falls on all alike.
    for number in range(len(steps["stock"]) - 1):
        order.rotate()
        for way in order:
            compiling[way] += seconds(steps[way][number], folder / way)
    print("| seconds | configure | compile | link | link again |")
    for way in ways:
        links = [seconds(steps[way][-1], folder / way) for _ in range(4)]
        cells = [configuring[way], compiling[way], links[0], statistics.median(links[1:])]
        print(f"| {way} |", " | ".join(f"{cell:.2f}" for cell in cells), "|", flush=True)


def report_commands(args: argparse.Namespace, folder: Path) -> None:
    build = folder / "flag"
    program = next(path for path in build.rglob(args.target) if path.is_file())
    listed = json.loads(output(args.tool, "list", "--json", program))
    names = [entry["name"] for entry in listed["files"][0]["entries"] if entry["kind"] == "kernel"]
    (build / "log").write_text("".join(f"{names[n % len(names)]} 1.5\n" for n in range(100000)))
    objects = shlex.join(str(path) for path in build.rglob("*.o"))
    file = shlex.quote(str(program))
    commands = {
        "flags": "flags --clang $CXX",
        "list": f"list --resources {file}",
        "explain": f"explain {file} {names[0]}",
        "lookup": f"lookup --index 0 {file}",
        "filter, 100,000 names": f"filter {file} < log",
        "diff": f"diff --resources {file} {file}",
        "verify, the program": f"verify {file}",
        "verify, the folder": "verify .",
        "dlink -o": f"dlink --clang $CXX {args.dlink} -o all.a {objects}",
    }
    print(f"{len(names)} kernels")
    for name, command in commands.items():
        runs = [seconds(f"{shlex.quote(str(args.tool))} {command}", build) for _ in range(3)]
        print(f"| {name} | {statistics.median(runs):.3f} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("tool", type=lambda text: Path(text).resolve(), help="the installed command")
    add("source", type=lambda text: Path(text).resolve())
    add("target", help="a program of the project")
    add("cmake", nargs="*", help="arguments for CMake, after --")
    add("--dlink", default="", help="options for dlink, as in --dlink=--clang-arg=-O3")
    add("--keep", type=lambda text: Path(text).resolve(), help="a new folder for the builds")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as temporary:
        folder = args.keep or Path(temporary)
        folder.mkdir(exist_ok=True)
        report_builds(args, folder)
        report_commands(args, folder)


if __name__ == "__main__":
    main()
