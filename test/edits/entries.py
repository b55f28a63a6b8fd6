"""Reads the catalogue: pieces of code with slots, each of which has several alternatives.

    = NAME [c | c++] [MAJOR+] [alone] [host] [FLAG...]
    declarations
    --
    statements

A slot is `one @ another`, or `:LIST` for those of a line `: LIST one @ another` at the file's top.
Lines that begin with `  @` continue such a list. `$` makes an identifier the trial's own.
The statements may use the variables of `placements.PRELUDE`, and may hold the target directive.

The declarations are `declare target`, unless the entry says `host`. `alone` is for what affects a
whole unit.
"""

import re
from dataclasses import dataclass
from pathlib import Path

CATALOGUE = Path(__file__).with_name("catalogue")
LANGUAGES = ("c", "c++")
SLOT = re.compile(r"`([^`\n]*)`")


@dataclass(frozen=True)
class Entry:
    name: str
    languages: tuple[str, ...]
    oldest_clang: int
    is_alone: bool
    is_for_host: bool
    flags: tuple[str, ...]
    text: str
    slots: tuple[tuple[str, ...], ...]

    def fill(self, choices: tuple[int, ...]) -> str:
        chosen = (slot[choice] for slot, choice in zip(self.slots, choices))
        return SLOT.sub(lambda _: next(chosen), self.text)


def split_alternatives(text: str) -> tuple[str, ...]:
    alternatives = tuple(each.strip() for each in text.split("@"))
    if not 1 < len(alternatives) == len(set(alternatives)):
        raise ValueError(f"a slot needs distinct alternatives: {text}")
    return alternatives


def parse_entry(heading: str, text: str, lists: dict[str, str]) -> Entry:
    name, *words = heading.split()
    languages = tuple(word for word in words if word in LANGUAGES)
    majors = [word for word in words if re.fullmatch(r"\d+\+", word)]
    flags = tuple(word for word in words if word.startswith("-"))
    if unknown := set(words) - {*languages, *majors, *flags, "alone", "host"}:
        raise ValueError(f"{name} has unknown words: {' '.join(sorted(unknown))}")
    slots = tuple(split_alternatives(lists.get(slot, slot)) for slot in SLOT.findall(text))
    if not slots:
        raise ValueError(f"{name} has no slot")
    oldest = int(majors[0][:-1]) if majors else 0
    is_alone, is_for_host = "alone" in words, "host" in words
    return Entry(name, languages or LANGUAGES, oldest, is_alone, is_for_host, flags, text, slots)


def read_catalogue() -> list[Entry]:
    entries = []
    for path in sorted(CATALOGUE.glob("*.txt")):
        text = re.sub(r"^(//.*)?\n", "", path.read_text(), flags=re.M).replace("\n  @", " @")
        preamble, *parts = re.split(r"^= (.*)\n", text, flags=re.M)
        lists = {f":{name}": rest for name, rest in re.findall(r"^: (\S+)(.*)", preamble, re.M)}
        entries += [parse_entry(*part, lists) for part in zip(parts[::2], parts[1::2])]
    return entries
