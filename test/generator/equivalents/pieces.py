"""Composes a piece from independent choices, and works out what it returns."""

from dataclasses import dataclass

from equivalents.callables import launch
from equivalents.draft import Draft, Sides
from equivalents.operands import Operand, choose_operand
from equivalents.routes import offload
from equivalents.steps import CELLS, Step, choose_steps
from equivalents.surroundings import define_parent, place, wrap

ARGUMENT = 5
FOLD_FACTOR = 31
FIRST_VALUES = ", ".join(f"(unsigned)x + {i}" for i in range(CELLS))
FILL = f"unsigned cells[] = {{{FIRST_VALUES}}}, *a = cells;"
FOLD = f"for (int i = 0; i < {CELLS}; ++i) x = x * {FOLD_FACTOR} + cells[i];"


@dataclass(frozen=True)
class Piece:
    """All its files are in the folder of its name, so a warning's place tells whose it is."""

    name: str
    files: dict[str, str]
    symlinks: dict[str, str]
    call: str
    result: int
    silent: bool
    choices: list[str]


def expected_result(steps: list[Step], operand: int) -> int:
    result = ARGUMENT
    for cell in range(ARGUMENT, ARGUMENT + CELLS):
        for step in steps:
            cell = step.apply(cell, operand)
        result = result * FOLD_FACTOR + cell
    return result % 2**32


def regions_in_place(draft: Draft, steps: list[Step], operand: Operand) -> str:
    results = [step.spell(draft, "a[i]", operand.term) for step in steps]
    return offload(draft, [Sides(f"a[i] = {r.host};", f"a[i] = {r.device};") for r in results])


def compose_piece(draft: Draft, suffix: str) -> Piece:
    value = draft.random.randrange(1, 1000)
    steps = choose_steps(draft)
    operand = choose_operand(draft, value)
    uses_template = draft.cxx and draft.pick("region", "in-place", "in-template") == "in-template"
    regions = (launch if uses_template else regions_in_place)(draft, steps, operand)
    if draft.random.random() < 0.4:
        # A lambda around a callable changes the name of the template's instance.
        regions = wrap(draft, regions, may_add_lambda=not uses_template)
    parent, callee = define_parent(draft, "\n".join([FILL, operand.setup, regions, FOLD]))
    header = place(draft, "\n".join([*draft.declarations, parent]))
    choices = list(dict.fromkeys(draft.choices))
    comment = f"// {'Silent' if draft.silent else 'May warn'}: {' '.join(choices)}"
    files = draft.files | {"piece.h": f"{comment}\n{header}"}

    def fill(text: str) -> str:
        return text.replace("@", suffix)

    return Piece(
        name=fill("piece@"),
        files={fill(f"piece@/{name}"): fill(f"{text}\n") for name, text in files.items()},
        symlinks={fill(f"piece@/{name}"): fill(to) for name, to in draft.symlinks.items()},
        call=fill(f"{callee}({ARGUMENT})"),
        result=expected_result(steps, value),
        silent=draft.silent,
        choices=choices,
    )
