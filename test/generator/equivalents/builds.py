"""Builds and runs programs with one compiler.

A link costs as much as a compile, so several programs share one. Only a program that has failed
in an executable of its own counts as wrong.
"""

import shlex
import shutil
import subprocess
from dataclasses import dataclass
from pathlib import Path

from checks import RUNTIME_INFO
from equivalents.units import SpelledProgram
from script import Toolchain

# Idle threads would spin for longer than a program runs.
FEW_THREADS = "export OMP_NUM_THREADS=2 OMP_NUM_TEAMS=2 OMP_WAIT_POLICY=passive\n"
COMPILE_MAIN = "plain -c main.c"


@dataclass(frozen=True)
class Compiler:
    name: str
    toolchain: Toolchain
    plugin_options: list[str]

    def preamble(self) -> str:
        return self.toolchain.preamble() + FEW_THREADS

    def compile(self, program: SpelledProgram) -> str:
        options = shlex.join(f"-fplugin-arg-ompnames-{option}" for option in self.plugin_options)
        return f"offloading {program.source_and_flags()} {options} -c -o {self.name}.o"

    def link_and_run(self, objects: list[str]) -> str:
        return f"offloading {shlex.join(objects)} -o {self.name}\nrun_on_device ./{self.name}"

    def run(self, folder: Path, commands: str) -> subprocess.CompletedProcess[str]:
        return subprocess.run(
            ["sh", "-ec", self.preamble() + commands],
            cwd=folder,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            errors="replace",
        )


@dataclass
class Build:
    program: SpelledProgram
    folder: Path
    diagnostics: str
    # Empty for a program that is right.
    failure: str


def repeating_script(program: SpelledProgram, compilers: list[Compiler]) -> str:
    script = '#!/bin/sh\nset -e\ncd "$(dirname "$0")"\n'
    for compiler in compilers:
        name = compiler.name
        script += f"""
echo '== {name}'
{compiler.preamble()}{compiler.compile(program)}
{COMPILE_MAIN}
{compiler.link_and_run(["main.o", f"{name}.o"])} >{name}.out
diff expected {name}.out
"""
    return script


def write_folder(folder: Path, program: SpelledProgram, compilers: list[Compiler]) -> None:
    if folder.exists():
        shutil.rmtree(folder)
    for name, text in (program.files() | {"build": repeating_script(program, compilers)}).items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text(text)
    for piece in program.pieces:
        for name, target in piece.symlinks.items():
            (folder / name).symlink_to(target)
    (folder / "build").chmod(0o755)


def run_together(compiler: Compiler, builds: list[Build], main_object: Path) -> None:
    """Fills in the failures."""
    if not builds:
        return
    objects = [main_object, *(build.folder / f"{compiler.name}.o" for build in builds)]
    done = compiler.run(builds[0].folder, compiler.link_and_run([str(path) for path in objects]))
    suspects = [build for build in builds if build.program.expected() not in done.stdout]
    if done.returncode and not suspects:
        suspects = builds
    if len(builds) > 1:
        middle = (len(suspects) + 1) // 2
        run_together(compiler, suspects[:middle], main_object)
        run_together(compiler, suspects[middle:], main_object)
    elif suspects:
        expected = builds[0].program.expected()
        evidence = RUNTIME_INFO.sub("", done.stderr)
        builds[0].failure = evidence or f"printed\n{done.stdout}in place of\n{expected}"


def build_all(compiler: Compiler, programs: dict[Path, SpelledProgram]) -> dict[Path, Build]:
    builds = {}
    for folder, program in programs.items():
        done = compiler.run(folder, compiler.compile(program))
        failure = (done.stderr or f"exit status {done.returncode}") if done.returncode else ""
        builds[folder] = Build(program, folder, done.stderr, failure)
    if compiled := [build for build in builds.values() if not build.failure]:
        compiler.run(compiled[0].folder, COMPILE_MAIN).check_returncode()
        run_together(compiler, compiled, compiled[0].folder / "main.o")
    return builds
