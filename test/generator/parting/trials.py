"""Builds and runs a parted program, and says how that ended."""

import re
import subprocess
from dataclasses import dataclass
from enum import Enum
from pathlib import Path

from parting.commands import Commands

NAMES_THE_CAUSE = re.compile(
    r"__ompnames_give_one_dlink_all_libraries"
    r"|(undefined reference to|multiple definition of) .*shared\d"
)


class End(Enum):
    RIGHT = "right"
    SUSPECTED = "right, but verify objects"
    DLINK = "stopped by dlink"
    LINK = "stopped by the link"
    PROGRAM = "stopped by verify on the program"
    ARCHIVES = "stopped by verify on the archives"
    FAILED = "failed"
    UNJUDGED = "not judged: the plain link is wrong"


@dataclass(frozen=True)
class Outcome:
    end: End
    why: str = ""
    evidence: str = ""


@dataclass(frozen=True)
class Shell:
    folder: Path
    preamble: str

    def __call__(self, commands: str) -> tuple[int, str]:
        done = subprocess.run(
            ["sh", "-ec", self.preamble + commands],
            cwd=self.folder,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            errors="replace",
        )
        return done.returncode, done.stdout


def only_blames_the_fallback(said: str) -> bool:
    """The caller's region is meant to run on the host. That finding must not excuse a fault."""
    errors = [line for line in said.splitlines() if ": error: " in line]
    return bool(errors) and all("calls GOMP_offload_register" in line for line in errors)


def observe(shell: Shell, commands: Commands) -> Outcome:
    status, said = shell(commands.dlink)
    if status == 2 and said:
        return Outcome(End.DLINK, evidence=said)
    if status:
        return Outcome(End.FAILED, f"dlink ended with status {status}", said)
    status, said = shell(commands.link)
    if status and NAMES_THE_CAUSE.search(said):
        return Outcome(End.LINK, evidence=said)
    if status:
        return Outcome(End.FAILED, "the link failed without naming the cause", said)

    is_wrong, output = shell(commands.run)
    views = {End.PROGRAM: commands.verify_program, End.ARCHIVES: commands.verify_archives}
    for end, verify in views.items():
        status, said = shell(verify)
        if status not in (0, 1, 2):
            return Outcome(End.FAILED, f"verify ended with status {status}", said)
        if status and not only_blames_the_fallback(said):
            return Outcome(end if is_wrong else End.SUSPECTED, evidence=said + output)
    if is_wrong:
        return Outcome(End.FAILED, "wrong or crashing, and nothing stops it", output)
    return Outcome(End.RIGHT)


def judge(shell: Shell, commands: Commands, is_proper: bool, always_plain: bool) -> Outcome:
    status, said = shell(commands.compile)
    if status:
        return Outcome(End.FAILED, "it does not compile", said)
    outcome = observe(shell, commands)
    if is_proper and outcome.end not in (End.RIGHT, End.SUSPECTED, End.FAILED):
        outcome = Outcome(End.FAILED, f"properly joined, but {outcome.end.value}", outcome.evidence)
    # The answers are computed, so the plain link is worth its cost only to confirm a failure.
    if always_plain or outcome.end is End.FAILED:
        status, said = shell(commands.plain)
        if status:
            return Outcome(End.UNJUDGED, evidence=said)
    return outcome
