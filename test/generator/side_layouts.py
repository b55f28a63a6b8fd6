"""A struct that the sides lay out differently, and the ways in which a region can reach it."""

from dataclasses import dataclass
from random import Random

from recipe import Recipe, whole_lines

# Each moves `value` or changes its meaning, and some keep the struct's size.
HARMFUL_MEMBERS = [
    "BY_SIDE(unsigned extra;, ) unsigned value, weight;",
    "BY_SIDE(, unsigned extra;) unsigned value, weight;",
    "unsigned BY_SIDE(value, weight), BY_SIDE(weight, value);",
    "BY_SIDE(long double, double) weight; unsigned value;",
    "BY_SIDE(unsigned, float) value; unsigned weight;",
    "char weight; unsigned value BY_SIDE(, __attribute__((packed))); unsigned last;",
    "unsigned weight : BY_SIDE(4, 8), value : 16;",
]
TRAILING_MEMBER = "unsigned value, weight; BY_SIDE(unsigned extra;, )"
CELL = "struct cell@ cell = {0};\ncell.value = $n;\n"


@dataclass(frozen=True)
class Access:
    name: str
    body: str
    declarations: str = ""
    methods: str = ""
    needs_cxx: bool = False
    # Whether the kernel depends on the struct's size, and not only on its members' offsets.
    needs_size: bool = False

    def recipe(self, difference: str, members: str, harmless: bool) -> Recipe:
        struct = f"struct cell@ {{\n{members}\n{whole_lines(self.methods)}}};\n"
        return Recipe(
            f"{difference}-{self.name}",
            CELL + whole_lines(self.body),
            struct + whole_lines(self.declarations),
            needs_cxx=self.needs_cxx,
            harmless=harmless,
        )


ACCESSES = [
    Access("in-mapped-struct", "$target map(to : cell)\nx += cell.value;"),
    Access(
        "behind-pointer",
        "struct cell@ *pointer = &cell;\n$target map(to : pointer[0 : 1])\nx += pointer->value;",
    ),
    Access(
        "behind-reference",
        "cell@ &reference = cell;\n$target map(to : reference)\nx += reference.value;",
        needs_cxx=True,
    ),
    Access(
        "behind-this",
        "x = cell.add(x);",
        methods="""
            unsigned add(unsigned x) {
            $target map(to : this[0 : 1])
              x += value;
              return x;
            }""",
        needs_cxx=True,
    ),
    Access(
        "behind-member-pointer",
        """
        struct view@ view = {&cell};
        $target map(to : view, view.cell[0 : 1])
        x += view.cell->value;""",
        declarations="struct view@ { struct cell@ *cell; };",
    ),
    Access(
        "in-callee",
        "$target map(to : cell)\nx += read@(&cell);",
        declarations="static unsigned read@(struct cell@ *cell) { return cell->value; }",
    ),
    Access(
        "in-callee-behind-void",
        """
        char *bytes = (char *)&cell;
        $target map(to : bytes[0 : sizeof cell])
        x += read@(bytes);""",
        declarations="static unsigned read@(void *cell) { return ((struct cell@ *)cell)->value; }",
    ),
    Access(
        "in-array",
        "struct cell@ cells[] = {cell, cell};\n$target map(to : cells)\nx += cells[1].value;",
        needs_size=True,
    ),
    Access(
        "in-array-behind-pointer",
        """
        struct cell@ cells[] = {cell, cell}, *pointer = cells;
        $target map(to : pointer[0 : 2])
        x += pointer[1].value;""",
        needs_size=True,
    ),
    Access(
        "in-outer-struct",
        """
        struct outer@ outer = {cell, 7};
        $target map(to : outer)
        x += outer.cell.value * outer.scale;""",
        declarations="struct outer@ { struct cell@ cell; unsigned scale; };",
        needs_size=True,
    ),
    Access(
        "in-nested-closure",
        """
        unsigned scale = 7;
        auto inner = [cell, scale] { return cell.value * scale; };
        x = forall(x, [inner](unsigned y) -> unsigned { return y + inner(); });""",
        needs_cxx=True,
        needs_size=True,
    ),
    Access(
        "in-device-variable",
        """
        global@ = cell;
        #pragma omp target update to(global@)
        $target
        x += global@.value;""",
        declarations="""
            #pragma omp declare target
            struct cell@ global@;
            #pragma omp end declare target""",
        needs_size=True,
    ),
    Access(
        "in-device-variable-of-callee",
        """
        global@ = cell;
        #pragma omp target update to(global@)
        $target
        x += read@();""",
        declarations="""
            #pragma omp declare target
            struct cell@ global@;
            static unsigned read@(void) { return global@.value; }
            #pragma omp end declare target""",
        needs_size=True,
    ),
]

TRAILING = [
    access.recipe("trailing-member", TRAILING_MEMBER, harmless=not access.needs_size)
    for access in ACCESSES
]


def harmful_layouts(random: Random) -> list[Recipe]:
    return [
        access.recipe("layout", random.choice(HARMFUL_MEMBERS), harmless=False)
        for access in ACCESSES
    ]
