"""A seeded program: units for Clang, a caller for GCC, and what they should print."""

from dataclasses import dataclass
from random import Random

from parting.state import BESIDE_UNIFIED, KINDS, UNIFIED, Call, Kind, Sharing

OWN_KERNEL = """\
  int r;
#pragma omp target map(from : r)
  r = x + 1;
  return r;"""
# Only a region that fell back to the host changes the host's x.
ON_DEVICE = """\
#pragma omp target map(to : x)
  x = 0;
  return x;"""
DEVICES = "  return omp_get_num_devices() > 0;"
THREADS = """\
  int sum = 0;
#pragma omp parallel num_threads(3) reduction(+ : sum)
  sum += 1 << 4 * omp_get_thread_num();
  return sum;"""
THREADS_ANSWER = 0x111
TEAMS = """\
  int sum = 0;
#pragma omp target teams distribute parallel for num_teams(4) reduction(+ : sum) map(sum)
  for (int i = 1; i <= x; i++)
    sum += i;
  return sum;"""
RUNTIME = "int omp_get_num_devices(void), omp_get_thread_num(void);\n"


@dataclass(frozen=True)
class Sources:
    units: list[str]
    files: dict[str, str]
    expected: str
    shared: list[tuple[Kind, list[int]]]
    caller_has_target: bool

    def kinds(self) -> str:
        return ", ".join(kind.write.__name__ for kind, _ in self.shared)


def choose_kinds(random: Random, major: int, offered: list[Kind]) -> list[Kind]:
    if major >= UNIFIED.since and random.random() < 0.12:
        return [UNIFIED, *random.sample(BESIDE_UNIFIED, random.randint(0, 1))]
    kinds = [kind for kind in offered if major >= kind.since]
    return random.sample(kinds, random.choice([1, 1, 2, 2, 3]))


def interleave(random: Random, sequences: list[list[Call]]) -> list[Call]:
    turns = [iterator for each in sequences for iterator in [iter(each)] * len(each)]
    random.shuffle(turns)
    return [next(iterator) for iterator in turns]


def write_sources(random: Random, major: int, offered: list[Kind] = KINDS) -> Sources:
    count = random.choice([3, 3, 3, 4, 4, 5])
    kinds = choose_kinds(random, major, offered)
    is_cxx = [random.random() < 0.3 for _ in range(count)]
    sharings = []
    for index, kind in enumerate(kinds):
        users = sorted(random.sample(range(count), random.choice([2, 2, 3])))
        sharings.append(Sharing(f"shared{index}", users, random))
        kind.write(sharings[-1])
        for unit in users:
            is_cxx[unit] |= kind.needs_cxx
    sequences = [sharing.calls for sharing in sharings]

    def own(name: str, body: str, argument: int, answer: int) -> str:
        sequences.append([Call(name, argument, answer)])
        return f"int {name}(int x) {{\n{body}\n}}\n"

    files = {}
    for unit in range(count):
        text = RUNTIME
        for kind, sharing in zip(kinds, sharings):
            piece = sharing.texts.get(unit, "")
            if piece and kind.needs_cxx:
                declarations, end, functions = piece.partition("end declare target\n")
                piece = f'extern "C++" {{\n{declarations}{end}}}\n{functions}'
            text += piece
        if text == RUNTIME or random.random() < 0.5:
            body, answer = (OWN_KERNEL, 2) if UNIFIED in kinds else (ON_DEVICE, 1)
            text += own(f"unit{unit}_alone", body, 1, answer)
        if random.random() < 0.12:
            text += own(f"unit{unit}_devices", DEVICES, 0, 1)
        if random.random() < 0.12:
            text += own(f"unit{unit}_threads", THREADS, 0, THREADS_ANSWER)
        if is_cxx[unit]:
            text = f'extern "C" {{\n{text}}}\n'
        if UNIFIED in kinds:
            text = f"#pragma omp requires unified_shared_memory\n{text}"
        files[f"unit{unit}.{'cpp' if is_cxx[unit] else 'c'}"] = text
    units = list(files)

    caller = f"int printf(const char *, ...);\n{RUNTIME}"
    caller += "".join(sorted({f"int {c.function}(int);\n" for each in sequences for c in each}))
    caller += own("caller_threads", THREADS, 0, THREADS_ANSWER)
    if has_target := random.random() < 0.3:
        caller += own("caller_teams", TEAMS, 100, 5050)
    calls = interleave(random, sequences)
    prints = [f'  printf("{c.function} %d\\n", {c.function}({c.argument}));\n' for c in calls]
    files["main.c"] = f"{caller}int main(void) {{\n{''.join(prints)}}}\n"
    expected = "".join(f"{call.function} {call.answer}\n" for call in calls)
    shared = [(kind, sharing.units) for kind, sharing in zip(kinds, sharings)]
    return Sources(units, files, expected, shared, has_target)
