"""What a region does to each cell of the array `a`, in Python and in equivalent C."""

from dataclasses import dataclass

from equivalents.draft import Draft, Sides

CELLS = 4


@dataclass(frozen=True)
class Step:
    """Steps don't commute, so a kernel in another's place changes the result."""

    shift: int
    offset: int

    def apply(self, cell: int, operand: int) -> int:
        return (cell << self.shift) + cell + self.offset + operand

    def spell(self, draft: Draft, cell: str, operand: str) -> Sides:
        factor = 2**self.shift + 1
        spellings = [
            f"{cell} * {factor} + {self.offset} + {operand}",
            f"{self.offset} + {factor} * {cell} + {operand}",
            f"({cell} << {self.shift}) + {cell} + ({operand} + {self.offset})",
            f"({cell} + 1) * {factor} + {operand} + ({self.offset - factor})",
        ]
        if draft.pick("body", "same", "per-side") == "same":
            return Sides(spellings[0], spellings[0])
        return draft.two_of(spellings)


def choose_steps(draft: Draft) -> list[Step]:
    def new_step() -> Step:
        return Step(draft.random.randint(1, 6), draft.random.randrange(1, 1000))

    # A repeated step gives several regions or lambdas whose code is equal.
    repeated = new_step()
    count = draft.random.choice([1, 1, 1, 2, 2, 3])
    return [draft.random.choice([repeated, new_step()]) for _ in range(count)]
