"""The shell commands that build and check a program, in stages.

The checks run the same text that the `build` script holds, so the script reproduces a failure.
"""

import shlex
import sys
from dataclasses import dataclass
from pathlib import Path

from linking import Unit
from program import Program

ROOT = Path(__file__).resolve().parents[2]
sys.path.insert(0, str(ROOT / "scripts"))
from offload_runtime import find_runtime, link_flags, offload_flags  # noqa: E402

OTHER_FOLDER = "a-folder-with-a-longer-path"
RUN_LIMIT_S = 20


@dataclass(frozen=True)
class Toolchain:
    major: int
    clang: Path
    plugin: Path | None

    def preamble(self) -> str:
        runtime = find_runtime(self.major, self.clang.parent)
        clang = shlex.quote(str(self.clang))
        inputs = shlex.quote(str(ROOT / "test/inputs"))
        plugin = [f"-fplugin={self.plugin}"] if self.plugin else []
        offload = shlex.join([*offload_flags(runtime), *plugin])
        # Otherwise GNU ld reads all of libLLVM, which libomptarget needs: half a second a link.
        link = shlex.join(link_flags(runtime))
        library_path = shlex.quote(str(runtime))
        return f"""\
export LIBRARY_PATH={library_path} LD_LIBRARY_PATH={library_path} OMP_TARGET_OFFLOAD=mandatory
plain() {{ {clang} "$@"; }}
offloading() {{ {clang} {offload} -Xopenmp-target -DON_DEVICE "$@" {link}; }}
run_on_device() {{ timeout {RUN_LIMIT_S} {inputs}/expect-kernel "$@"; }}
kernel_names() {{ {inputs}/kernel-names "$@"; }}
"""


@dataclass(frozen=True)
class Script:
    preamble: str
    compile: str
    reference: str
    link: str
    output: str
    names: str

    def text(self) -> str:
        stages = [
            ("Compile with offloading, which should print nothing.", self.compile),
            ("Build and run without offloading.", self.reference),
            ("Link with offloading.", self.link),
            ("The output should be the same.", self.output),
            ("Another folder should give the same names.", self.names),
        ]
        body = "".join(f"\n# {title}\n{commands}\n" for title, commands in stages)
        return f'#!/bin/sh\nset -e\ncd "$(dirname "$0")"\n{self.preamble}{body}'


def source_flags(program: Program, unit: Unit) -> str:
    flags = ["-std=c++17 -fno-exceptions" if program.cxx else "-Wno-static-in-inline"]
    if program.linking.shared:
        flags.append("-fPIC")
    # Only its path may tell such a unit's device variables from another's.
    if not program.linking.entries:
        flags.append('-ffile-prefix-map="$PWD"=.')
    prefix = '"$PWD"/' if program.absolute_paths else ""
    return " ".join([*flags, unit.defines, f"-I{prefix}src", prefix + program.source_of(unit)])


def offloading_compile(program: Program, unit: Unit) -> str:
    modules = " -fmodules -fmodules-cache-path=cache" if program.modules else ""
    return f"offloading {program.optimisation}{modules} {source_flags(program, unit)}"


def link_in(folder: str, driver: str, program: Program) -> str:
    commands = [command.replace("$LINK", driver) for command in program.linking.commands]
    return "\n".join([f"cd {folder}", *commands, "cd .."])


def write_script(program: Program, toolchain: Toolchain) -> Script:
    units = program.linking.units
    compile_stage = [
        "mkdir -p offloaded",
        *(f"{offloading_compile(program, u)} -c -o offloaded/{u.name}.o" for u in units),
    ]
    reference = [
        "mkdir -p plain",
        "plain -c src/main.c -o plain/main.o",
        *(f"plain {source_flags(program, u)} -c -o plain/{u.name}.o" for u in units),
        link_in("plain", "plain", program),
        "(cd plain && ./app) >expected",
    ]
    names = [
        *(f"kernel_names offloaded/{u.name}.o >{u.name}.names" for u in units),
        f"mkdir -p {OTHER_FOLDER}",
        f"cp -R src {OTHER_FOLDER}",
        f"cd {OTHER_FOLDER}",
        *compile_stage,
        *(f"kernel_names offloaded/{u.name}.o | diff ../{u.name}.names -" for u in units),
    ]
    return Script(
        toolchain.preamble(),
        compile="\n".join(compile_stage),
        reference="\n".join(reference),
        link=f"cp plain/main.o offloaded\n{link_in('offloaded', 'offloading', program)}",
        output="(cd offloaded && run_on_device ./app) >actual\ndiff expected actual",
        names="\n".join(names),
    )
