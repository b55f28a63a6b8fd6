"""Ways to part a program's units into libraries, and to give those to the link."""

from dataclasses import dataclass
from random import Random

from parting.sources import Sources


@dataclass(frozen=True)
class Library:
    name: str
    inputs: list[str]
    dependencies: list[str]
    closed: bool = False

    def arguments(self) -> str:
        dependencies = [f"--dependency {each}" for each in self.dependencies]
        closed = ["--closed"] if self.closed else []
        return " ".join([*closed, "-o", self.name, *self.inputs, *dependencies])


@dataclass(frozen=True)
class Plan:
    way: str
    libraries: list[Library]
    linked: list[str]
    is_proper: bool = True


def objects(units: list[int]) -> list[str]:
    return [f"unit{unit}.o" for unit in units]


def names(libraries: list[Library]) -> list[str]:
    return [library.name for library in libraries]


def shuffled(random: Random, items: list[str]) -> list[str]:
    return random.sample(items, len(items))


def cut(random: Random, sources: Sources) -> list[list[int]]:
    """An owner precedes its users, so no part needs a later one."""
    count = len(sources.units)
    cuts = sorted(random.sample(range(1, count), random.choice([1, 1, 2])))
    return [list(range(start, end)) for start, end in zip([0, *cuts], [*cuts, count])]


def missing_owners(sources: Sources, part: list[int]) -> list[int]:
    owners = {u[0] for kind, u in sources.shared if kind.needs_owner and set(u) & set(part)}
    missing = sorted(owners - set(part))
    return missing + missing_owners(sources, part + missing) if missing else []


def apart(random: Random, sources: Sources) -> Plan:
    """Nothing is shared between the libraries."""
    parts = [{unit} for unit in range(len(sources.units))]
    for _, users in sources.shared:
        touched = [part for part in parts if part & set(users)]
        parts = [part for part in parts if part not in touched] + [set().union(*touched)]
    libraries = [
        Library(f"lib{index}.a", objects(sorted(part)), [], random.random() < 0.4)
        for index, part in enumerate(parts)
    ]
    return Plan("apart", libraries, shuffled(random, names(libraries)))


def chained(random: Random, sources: Sources) -> Plan:
    """Each library depends on all the earlier ones, and precedes them in the link."""
    libraries: list[Library] = []
    parts = cut(random, sources)
    for index, part in enumerate(parts):
        closed = part is parts[-1] and random.random() < 0.3
        earlier = shuffled(random, names(libraries))
        libraries.append(Library(f"lib{index}.a", objects(part), earlier, closed))
    return Plan("chained", libraries, names(libraries)[::-1])


def joined(random: Random, sources: Sources) -> Plan:
    """A last dlink is given all the libraries."""
    libraries: list[Library] = []
    for index, part in enumerate(cut(random, sources)):
        owners = missing_owners(sources, part)
        if owners and random.random() < 0.3:
            libraries.append(Library(f"lib{index}.a", objects(owners + part), []))
        else:
            earlier = names(libraries) if owners else []
            libraries.append(Library(f"lib{index}.a", objects(part), earlier))
    whole = Library("liball.a", shuffled(random, names(libraries)), [], random.random() < 0.3)
    return Plan("joined", [*libraries, whole], [whole.name])


def careless(random: Random, sources: Sources) -> Plan:
    libraries: list[Library] = []
    for index, part in enumerate(cut(random, sources)):
        owners = missing_owners(sources, part)
        # A missing owner mostly stops dlink at once, which shows little.
        weights = [1, 4, 4] if owners else [5, 2, 2]
        [way] = random.choices(["alone", "dependent", "copying"], weights)
        earlier = names(libraries) if way == "dependent" else []
        if len(earlier) > 1 and random.random() < 0.5:
            earlier = [random.choice(earlier)]
        if way == "copying" and index:
            copy = random.randrange(part[0])
            part = part + (owners or [copy, *missing_owners(sources, [copy])])
        libraries.append(Library(f"lib{index}.a", objects(part), earlier, random.random() < 0.15))
    linked = names(libraries)
    if random.random() < 0.2:
        pair = random.sample(linked, 2)
        libraries.append(Library("libpair.a", pair, []))
        linked = [name for name in names(libraries) if name not in pair]
    return Plan("careless", libraries, shuffled(random, linked), is_proper=False)


def choose_plan(random: Random, sources: Sources) -> Plan:
    [way] = random.choices([apart, chained, joined, careless], [1, 5, 4, 10])
    return way(random, sources)
