"""Random nests of includes, macros and dead code, in which a few lines give all the regions."""

from random import Random

from recipe import Recipe

MACROS = """\
#define REGION(n) TARGET { x = x * 31 + (n) + UNIT; }
#define NEVER_OFFLOADED(n) _Pragma("omp target if(0) map(tofrom : x)") { x = x * 31 + (n); }
#define REPEAT(code) code code
#define DEAD(code) if (0) { code }
#ifdef ON_DEVICE
#define DEVICE_ONLY(code) if (x == 1) { code }
#define HOST_ONLY(code)
#else
#define DEVICE_ONLY(code)
#define HOST_ONLY(code) code
#endif
"""
LEAF = "$target\nx = x * 31 + STEP + UNIT;\n"
NEST = "nest"


class Nest:
    def __init__(self, random: Random, cxx: bool, harmless: bool) -> None:
        self.random = random
        self.cxx = cxx
        self.harmless = harmless
        self.files = {"leaf.inc": LEAF}
        self.macros: list[str] = []

    def number(self) -> int:
        return self.random.randrange(1, 1000)

    def tokens(self, depth: int) -> str:
        """Statements on one line, fit for a macro's body or argument."""
        choices = ["region", "region", "never"]
        choices += ["lambda"] * self.cxx + ["macro"] * bool(self.macros)
        if depth:
            choices += ["REPEAT", "DEAD", "DEVICE_ONLY", "pair", "pair"] + ["call"] * self.cxx
            choices += [] if self.harmless else ["HOST_ONLY"]
        kind = self.random.choice(choices)
        if kind == "region":
            return f"REGION({self.number()})"
        if kind == "never":
            return f"NEVER_OFFLOADED({self.number()})"
        if kind == "lambda":
            step = f"[](unsigned y) {{ return y * 31 + {self.number()} + UNIT; }}"
            return f"HOST_ONLY([] {{}}();) x = forall(x, {step});"
        if kind == "macro":
            return f"M{self.random.randrange(len(self.macros))}"
        if kind == "call":
            return f"[&] {{ {self.tokens(depth - 1)} }}();"
        if kind == "pair":
            return f"{self.tokens(depth - 1)} {self.tokens(depth - 1)}"
        return f"{kind}({self.tokens(depth - 1)})"

    def lines(self) -> str:
        text = ""
        for _ in range(self.random.randint(1, 3)):
            include = f'#include "{self.random.choice(list(self.files))}"\n'
            stepped = f"#undef STEP\n#define STEP {self.number()}\n{include}"
            text += self.random.choice(
                [
                    stepped,
                    stepped + include,
                    f"if (0) {{\n{stepped}}}\n",
                    f"#ifdef ON_DEVICE\nif (x == 1) {{\n#pragma push_macro(\"STEP\")\n"
                    f'{stepped}#pragma pop_macro("STEP")\n}}\n#endif\n',
                    self.tokens(2) + "\n",
                ]
            )
        return text


def random_nest(random: Random, cxx: bool, harmless: bool) -> Recipe:
    """Any nest may hide regions from the host; a harmful one may hide them from the device too."""
    nest = Nest(random, cxx, harmless)
    for _ in range(3):
        nest.macros.append(nest.tokens(2))
    for level in range(2):
        nest.files[f"level{level}.inc"] = nest.lines()
    macros = "".join(f"#define M{index} {body}\n" for index, body in enumerate(nest.macros))
    body = f"{nest.lines()}{nest.lines()}REGION(1)"
    return Recipe(NEST, body, MACROS + macros, nest.files, inlinable=False, harmless=harmless)
