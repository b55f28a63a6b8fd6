"""The ways in which one source becomes several units, and those become a program."""

from dataclasses import dataclass

from recipe import Recipe
from templates import INLINE_STATE
from variants import PRAGMA_PACK, STATIC_STATE


@dataclass(frozen=True)
class Unit:
    name: str
    defines: str
    folder: str = "."


@dataclass(frozen=True)
class Linking:
    name: str
    units: list[Unit]
    # They run in the folder of the objects, where $LINK is the driver and main.o has no regions.
    commands: list[str]
    # What main() calls. Without any, the units have no strong symbol and enrol themselves.
    entries: tuple[str, ...] = ("first", "second")
    # What this arrangement is most likely to get wrong.
    recipe: Recipe | None = None
    oldest_clang: int = 14
    shared: bool = False


FIRST = Unit("first", "-DUNIT=0 -DPACK=1 -DENTRY=first -DRUN=run_first")
SECOND = Unit("second", "-DUNIT=1 -DPACK=4 -DENTRY=second -DRUN=run_second")
LINK_BOTH = ["$LINK main.o first.o second.o -o app"]

ONE_UNIT = Linking("one-unit", [FIRST], ["$LINK main.o first.o -o app"], entries=("first",))

LINKINGS = [
    Linking("objects", [FIRST, SECOND], LINK_BOTH),
    Linking(
        "shared-library",
        [FIRST, SECOND],
        [
            "$LINK -shared second.o -o libsecond.so",
            "$LINK main.o first.o ./libsecond.so -o app",
        ],
        recipe=INLINE_STATE,
        shared=True,
    ),
    Linking(
        "two-shared-libraries",
        [FIRST, SECOND],
        [
            "$LINK -shared first.o -o libfirst.so",
            "$LINK -shared second.o -o libsecond.so",
            "$LINK main.o ./libfirst.so ./libsecond.so -o app",
        ],
        shared=True,
    ),
    # Clang 14's driver finds no device code in an archive given by its path.
    Linking(
        "archive",
        [FIRST, SECOND],
        ["ar rcs libsecond.a second.o", "$LINK main.o first.o libsecond.a -o app"],
        oldest_clang=15,
    ),
    # In the next two, the device's link takes a member that the host's does not. Clang 15 runs
    # that member's code even if all kernel names differ.
    Linking(
        "archive-with-unlinked-member",
        [FIRST, SECOND, Unit("unlinked", "-DUNIT=2 -DPACK=2 -DENTRY=unused -DRUN=run_second")],
        ["ar rcs libboth.a unlinked.o second.o", "$LINK main.o first.o libboth.a -o app"],
        oldest_clang=16,
    ),
    Linking(
        "archive-listed-twice",
        [FIRST, SECOND, Unit("default", "-DUNIT=2 -DPACK=2 -DENTRY=second -DRUN=run_second")],
        [
            "ar rcs libdefault.a default.o",
            "ar rcs libsecond.a second.o",
            "$LINK libdefault.a main.o first.o libsecond.a libdefault.a -o app",
        ],
        oldest_clang=16,
    ),
    Linking(
        "self-registering",
        [Unit("first", "-DUNIT=0 -DPACK=1"), Unit("second", "-DUNIT=1 -DPACK=4")],
        LINK_BOTH,
        entries=(),
    ),
    Linking(
        "self-registering-with-equal-tokens",
        [Unit("first", "-DUNIT=0 -DPACK=1"), Unit("second", "-DUNIT=0 -DPACK=4")],
        LINK_BOTH,
        entries=(),
        recipe=PRAGMA_PACK,
    ),
    Linking(
        "self-registering-copies",
        [Unit("first", "-DUNIT=0 -DPACK=1", "left"), Unit("second", "-DUNIT=0 -DPACK=1", "right")],
        LINK_BOTH,
        entries=(),
        recipe=STATIC_STATE,
    ),
]
