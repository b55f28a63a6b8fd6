"""A piece while it is composed: what its independent choices have added so far.

As in a recipe, `@` stands for a suffix that keeps its names apart from those of other pieces.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from random import Random
from typing import TypeVar

Option = TypeVar("Option")


@dataclass(frozen=True)
class Sides:
    host: str
    device: str

    def by_macro(self) -> str:
        return self.host if self.host == self.device else f"BY_SIDE({self.host}, {self.device})"

    def by_ifdef(self) -> str:
        return f"\n#ifdef ON_DEVICE\n{self.device}\n#else\n{self.host}\n#endif\n"


@dataclass
class Draft:
    random: Random
    major: int
    cxx: bool
    optimised: bool
    choices: list[str] = field(default_factory=list)
    declarations: list[str] = field(default_factory=list)
    files: dict[str, str] = field(default_factory=dict)
    symlinks: dict[str, str] = field(default_factory=dict)
    # False once the sides differ in a way that the plugin may warn of.
    silent: bool = True
    serial: int = 0

    def choose(self, topic: str, options: Mapping[str, Option]) -> Option:
        name = self.random.choice(list(options))
        self.choices.append(f"{topic}={name}")
        return options[name]

    def pick(self, topic: str, *names: str) -> str:
        return self.choose(topic, {name: name for name in names})

    def two_of(self, spellings: list[str]) -> Sides:
        return Sides(*self.random.sample(spellings, 2))

    def declare(self, *lines: str) -> None:
        self.declarations += lines

    def new_name(self, stem: str) -> str:
        self.serial += 1
        return f"{stem}{self.serial}@"

    def on_equal_lines(self, text: Sides) -> str:
        """Stock Clang pairs regions by their lines, both in the branches and after them."""
        self.serial += 2
        inside, after = (f"#line {1000 * n}\n" for n in (self.serial - 1, self.serial))
        return Sides(inside + text.host, inside + text.device).by_ifdef() + after

    def include_by_two_paths(self, name: str, path: str) -> str:
        other = {"same-path": name, "other-path": f"../piece@/{name}", "symlink": f"link-{name}"}
        if path == "symlink":
            self.symlinks[other[path]] = name
        paths = self.two_of([name, other[path]])
        return Sides(f'#include "{paths.host}"', f'#include "{paths.device}"').by_ifdef()
