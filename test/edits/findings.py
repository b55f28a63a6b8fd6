"""Compares the variants of each trial, and prints what that shows."""

import re
from collections import Counter
from difflib import unified_diff
from itertools import combinations

from batches import Kernel, Outcomes, Rejection
from trials import Variant

DIFFERENCE_LINES = 3
DIFFERENCE_WIDTH = 160
STRING_ATTRIBUTES = re.compile(r' "[-\w]+"="[^"]*"')


def changed_lines(one: str, other: str) -> list[str]:
    lines = list(unified_diff(one.splitlines(), other.splitlines(), n=0))[2:]
    by_side = [[line for line in lines if line.startswith(sign)] for sign in "-+"]
    return [line[:DIFFERENCE_WIDTH] for side in by_side for line in side[:DIFFERENCE_LINES]]


def outline(code: str) -> str:
    """Leaves out what would bury a change: numbers that shift, and long lists of defaults."""
    return re.sub(r"(?<=%)\d+|^\d+(?=:)| noundef", "", STRING_ATTRIBUTES.sub("", code), flags=re.M)


def difference(one: Kernel, other: Kernel) -> list[str]:
    in_outline = changed_lines(outline(one.code), outline(other.code))
    return in_outline or changed_lines(one.code, other.code)


def indent(text: str) -> str:
    return "".join(f"    {line}\n" for line in text.splitlines())


class Findings:
    def __init__(self) -> None:
        self.edits: Counter[str] = Counter()
        self.changes = 0
        # By entry and slot, then by the two alternatives.
        self.holes: dict[tuple[str, int], dict[tuple[str, str], list[Variant]]] = {}
        self.examples: dict[tuple[str, int], str] = {}
        self.rejections: dict[Variant, Rejection] = {}

    def add_trial(self, variants: list[Variant], outcomes: Outcomes) -> None:
        accepted = []
        for variant in variants:
            outcome = outcomes[variant]
            if isinstance(outcome, Rejection):
                self.rejections[variant] = outcome
            else:
                accepted.append((variant, outcome))
        for (one, before), (other, after) in combinations(accepted, 2):
            entry = one.trial.entry
            self.edits[entry.name] += 1
            self.changes += before.code != after.code
            if before.code == after.code or before.name != after.name:
                continue
            key = entry.name, one.trial.slot
            self.holes.setdefault(key, {}).setdefault((one.text(), other.text()), []).append(one)
            if key not in self.examples:
                self.examples[key] = (
                    f"  With `{one.text()}` ({one.trial.language}, {one.trial.placement.name}):\n"
                    + indent(entry.fill(one.choices()))
                    + f"  `{other.text()}` changes the IR thus:\n"
                    + indent("\n".join(difference(before, after)))
                )

    def print_holes(self) -> None:
        for key, pairs in sorted(self.holes.items()):
            print(f"hole in {key[0]}, slot {key[1] + 1}")
            for (one, other), variants in pairs.items():
                languages = " and ".join(sorted({each.trial.language for each in variants}))
                print(f"  `{one}` and `{other}`: {len(variants)} in {languages}")
            print(self.examples[key])

    def print_rejections(self, every: bool) -> None:
        lines = {
            f"rejected: {variant.trial.entry.name}, `{variant.text()}`, {variant.trial.language}: "
            f"{rejection.reason}"
            for variant, rejection in self.rejections.items()
            if every or rejection.is_plugins_fault
        }
        for line in sorted(lines):
            print(line)

    def summary(self) -> str:
        missed = sum(len(variants) for pairs in self.holes.values() for variants in pairs.values())
        return (
            f"{self.edits.total()} edits, {self.changes} changed the IR, {missed} of those kept "
            f"the name; {len(self.rejections)} variants were rejected"
        )

    def is_failure(self) -> bool:
        return bool(self.holes) or any(each.is_plugins_fault for each in self.rejections.values())
