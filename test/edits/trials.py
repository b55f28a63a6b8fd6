"""Chooses what a seed tries: every slot of the catalogue, each somewhere and in some context."""

from dataclasses import dataclass
from random import Random
from typing import Iterator

from entries import Entry
from placements import Placement, place, placements_for


@dataclass(frozen=True)
class Trial:
    """Any two alternatives of the slot are an edit. The other slots keep to `context`."""

    entry: Entry
    slot: int
    context: tuple[int, ...]
    language: str
    placement: Placement


@dataclass(frozen=True)
class Variant:
    trial: Trial
    trial_number: int
    alternative: int

    def text(self) -> str:
        return self.trial.entry.slots[self.trial.slot][self.alternative]

    def choices(self) -> tuple[int, ...]:
        context, slot = self.trial.context, self.trial.slot
        return (*context[:slot], self.alternative, *context[slot + 1:])

    def source(self) -> str:
        """Has the same lines and symbols wherever it stands in a unit."""
        text = place(self.trial.entry, self.choices(), self.trial.placement)
        return f'#line 1 "trial$"\n{text}'.replace("$", f"_{self.trial_number}_")


def trials_of(seed: int, entries: list[Entry]) -> Iterator[Trial]:
    """Seed 0 leaves the other slots at their first alternatives, which every Clang must accept."""
    for entry in entries:
        for slot in range(len(entry.slots)):
            for language in entry.languages:
                key = f"{entry.name} {slot} {language}"
                # Successive seeds go round the placements.
                placements = placements_for(entry, language)
                placement = placements[(Random(key).randrange(1000) + seed) % len(placements)]
                random = Random(f"{key} {seed}")
                context = tuple(
                    random.randrange(len(alternatives)) if seed and other != slot else 0
                    for other, alternatives in enumerate(entry.slots)
                )
                yield Trial(entry, slot, context, language, placement)


def variants_of(trial: Trial, number: int) -> list[Variant]:
    return [Variant(trial, number, each) for each in range(len(trial.entry.slots[trial.slot]))]
