"""Runs a program's script, and says which properties it breaks."""

import re
import shutil
import subprocess
from dataclasses import dataclass
from enum import Enum
from pathlib import Path

from program import Program
from script import Script, Toolchain, write_script

PLUGIN_DIAGNOSTIC = re.compile(r"(warning|error): .*\[ompnames\]")

RUNTIME_INFO = re.compile(r"^\w*omptarget device \d+ info: .*\n", re.MULTILINE)


class Fault(Enum):
    REPORTED = "the plugin reports something"
    BUILD = "the offloading build fails or warns"
    OUTPUT = "the output is not that of the build without offloading"
    NAMES = "two folders give different kernel names"
    REFERENCE = "the generator is at fault: the build without offloading fails or warns"


@dataclass(frozen=True)
class Finding:
    fault: Fault
    evidence: str


def complaint(folder: Path, script: Script, stage: str) -> str:
    """A stage that goes well is silent."""
    done = subprocess.run(
        ["sh", "-ec", script.preamble + stage],
        cwd=folder,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        errors="replace",
    )
    # A failed run prints the runtime's whole log, in which launches bury the error.
    evidence = RUNTIME_INFO.sub("", done.stdout)
    return evidence or (f"exit status {done.returncode}" if done.returncode else "")


def write_folder(folder: Path, program: Program, script: Script) -> None:
    if folder.exists():
        shutil.rmtree(folder)
    for name, text in (program.files() | {"build": script.text()}).items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    (folder / "build").chmod(0o755)


def check(folder: Path, program: Program, toolchain: Toolchain) -> list[Finding]:
    script = write_script(program, toolchain)
    write_folder(folder, program, script)
    builds = [
        (Fault.BUILD, script.compile),
        (Fault.REFERENCE, script.reference),
        (Fault.BUILD, script.link),
    ]
    for fault, stage in builds:
        if evidence := complaint(folder, script, stage):
            crashed = "PLEASE submit a bug report" in evidence
            reported = PLUGIN_DIAGNOSTIC.search(evidence) and not crashed
            return [Finding(Fault.REPORTED if reported else fault, evidence)]
    comparisons = [(Fault.OUTPUT, script.output), (Fault.NAMES, script.names)]
    return [
        Finding(fault, evidence)
        for fault, stage in comparisons
        if (evidence := complaint(folder, script, stage))
    ]
