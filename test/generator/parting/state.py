"""The kinds of device state that units share, as source text and as the answers it should give."""

from collections.abc import Callable
from dataclasses import dataclass, field
from random import Random

START = 5
OVERRIDDEN = 700


@dataclass(frozen=True)
class Call:
    function: str
    argument: int
    answer: int


@dataclass
class Sharing:
    """One piece of state. The first of its units owns it."""

    name: str
    units: list[int]
    random: Random
    texts: dict[int, str] = field(default_factory=dict)
    calls: list[Call] = field(default_factory=list)
    value: int = START

    @property
    def owner(self) -> int:
        return self.units[0]

    def write(self, unit: int, text: str) -> None:
        self.texts[unit] = self.texts.get(unit, "") + text + "\n"

    def declare(self, text: str, elsewhere: str | None = None) -> None:
        for unit in self.units:
            self.write(unit, on_device(text if unit == self.owner else elsewhere or text))

    def define(self, unit: int, verb: str, body: str) -> str:
        function = f"unit{unit}_{verb}{self.name.removeprefix('shared')}"
        self.write(unit, f"int {function}(int x) {{\n{body}\n}}")
        return function

    def kernels(self, expression: str, clauses: str = "") -> list[str]:
        body = f"  int r;\n#pragma omp target map(from : r){clauses}\n  r = {expression};"
        return [self.define(unit, "run", f"{body}\n  return r;") for unit in self.units]

    def add_in_turn(self, functions: list[str]) -> None:
        """Twice round, so that each unit must see what every other did."""
        for function in self.random.sample(functions, len(functions)) * 2:
            argument = self.random.randint(1, 99)
            self.value += argument
            self.calls.append(Call(function, argument, self.value))

    def call_each(self, functions: list[str]) -> None:
        self.calls += [Call(function, 1, 1 + START) for function in functions]


def on_device(text: str) -> str:
    return f"#pragma omp declare target\n{text}\n#pragma omp end declare target"


def function(s: Sharing) -> None:
    s.declare(f"int {s.name}(int x) {{ return x + {START}; }}", f"int {s.name}(int);")
    s.call_each(s.kernels(f"{s.name}(x)"))


def variable(s: Sharing) -> None:
    s.declare(f"int {s.name} = {START};", f"extern int {s.name};")
    s.add_in_turn(s.kernels(f"{s.name} += x"))


def override(s: Sharing, definition: Callable[[int], str]) -> None:
    strong = s.random.choice(s.units)
    for unit in s.units:
        weak = f"__attribute__((weak)) {definition(OVERRIDDEN)}"
        s.write(unit, on_device(definition(START) if unit == strong else weak))


def overridden_function(s: Sharing) -> None:
    override(s, lambda value: f"int {s.name}(int x) {{ return x + {value}; }}")
    s.call_each(s.kernels(f"{s.name}(x)"))


def overridden_variable(s: Sharing) -> None:
    override(s, lambda value: f"int {s.name} = {value};")
    s.add_in_turn(s.kernels(f"{s.name} += x"))


# Weak definitions are alike, so that the answer doesn't depend on which one the link keeps.
def weak_variables(s: Sharing) -> None:
    s.declare(f"__attribute__((weak)) int {s.name} = {START};")
    s.add_in_turn(s.kernels(f"{s.name} += x"))


def counter(s: Sharing) -> str:
    return f"int {s.name}(int x) {{ static int n = {START}; return n += x; }}"


def weak_functions(s: Sharing) -> None:
    s.declare(f"__attribute__((weak)) {counter(s)}")
    s.add_in_turn(s.kernels(f"{s.name}(x)"))


def inline_variable(s: Sharing) -> None:
    s.declare(f"inline int {s.name} = {START};")
    s.add_in_turn(s.kernels(f"{s.name} += x"))


def template_variable(s: Sharing) -> None:
    # Clang ignores `declare target` around a variable template, but not around a static member.
    holder = f"template <class T> struct {s.name} {{ static T n; }};"
    s.declare(f"{holder}\ntemplate <class T> T {s.name}<T>::n = {START};")
    s.add_in_turn(s.kernels(f"{s.name}<int>::n += x"))


def local_static(s: Sharing) -> None:
    s.declare(f"inline {counter(s)}")
    s.add_in_turn(s.kernels(f"{s.name}(x)"))


def hidden_static(s: Sharing) -> None:
    state = f"{s.name}_state"
    text = f"static int {state} = {START};\nint {s.name}(int x) {{ return {state} += x; }}"
    s.declare(text, f"int {s.name}(int);")
    s.add_in_turn(s.kernels(f"{s.name}(x)"))


def link_kernels(s: Sharing) -> list[str]:
    for unit in s.units:
        text = f"int {s.name} = {START};" if unit == s.owner else f"extern int {s.name};"
        s.write(unit, f"{text}\n#pragma omp declare target link({s.name})")
    return s.kernels(f"{s.name} += x", f" map(tofrom : {s.name})")


def mapped_link(s: Sharing) -> None:
    s.add_in_turn(link_kernels(s))


def entered_link(s: Sharing) -> None:
    kernels = link_kernels(s)

    def move(verb: str, direction: str) -> None:
        body = f"#pragma omp target {verb} data map({direction} : {s.name})\n  return {s.name};"
        s.calls.append(Call(s.define(s.random.choice(s.units), verb, body), 0, s.value))

    move("enter", "to")
    s.add_in_turn(kernels)
    move("exit", "from")


def updated_variable(s: Sharing) -> None:
    s.declare(f"int {s.name} = {START};", f"extern int {s.name};")
    # A unit that only updates the variable has no kernel that would show its need.
    everyone = s.units
    s.units = s.random.sample(everyone, s.random.randint(1, len(everyone)))
    kernels = s.kernels(f"{s.name} += x")
    s.units = everyone
    for unit in everyone:
        put = f"  {s.name} = x;\n#pragma omp target update to({s.name})\n  return x;"
        get = f"#pragma omp target update from({s.name})\n  return {s.name};"
        s.value = s.random.randint(100, 999)
        s.calls.append(Call(s.define(unit, "put", put), s.value, s.value))
        s.add_in_turn(kernels)
        s.calls.append(Call(s.define(unit, "get", get), 0, s.value))


def unified_variable(s: Sharing) -> None:
    s.declare(f"int {s.name} = {START};", f"extern int {s.name};")
    on_host = s.define(s.random.choice(s.units), "host", f"  return {s.name} += x;")
    s.add_in_turn([*s.kernels(f"{s.name} += x"), on_host])


@dataclass(frozen=True)
class Kind:
    write: Callable[[Sharing], None]
    needs_owner: bool = False
    needs_cxx: bool = False
    since: int = 14


FUNCTION = Kind(function, needs_owner=True)
OVERRIDDEN_FUNCTION = Kind(overridden_function)
UNIFIED = Kind(unified_variable, needs_owner=True, since=19)
# Unified memory changes what every other variable means.
BESIDE_UNIFIED = [FUNCTION, OVERRIDDEN_FUNCTION]
KINDS = [
    *BESIDE_UNIFIED,
    Kind(variable, needs_owner=True),
    Kind(overridden_variable),
    Kind(weak_variables),
    Kind(weak_functions),
    Kind(inline_variable, needs_cxx=True),
    Kind(template_variable, needs_cxx=True),
    Kind(local_static, needs_cxx=True),
    Kind(hidden_static, needs_owner=True),
    # Before Clang 16 a CPU's entries pair by position, and dlink refuses these.
    Kind(mapped_link, needs_owner=True, since=16),
    Kind(entered_link, needs_owner=True, since=16),
    Kind(updated_variable, needs_owner=True),
]
