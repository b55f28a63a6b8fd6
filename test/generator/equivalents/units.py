"""Turns a seed into a program of one unit, which can share an executable with other seeds'."""

from dataclasses import dataclass
from random import Random

from equivalents.draft import Draft
from equivalents.pieces import Piece, compose_piece
from program import OPTIMISATIONS
from recipe import PRELUDE

PIECES_PER_PROGRAM = 3

# A kernel that stops the executable must not take the earlier programs' output with it.
MAIN = """\
int printf(const char *, ...), fflush(void *);
static void (*programs[256])(void);
static int count;
void report(const char *label, unsigned value) { printf("%s: %u\\n", label, value), fflush(0); }
void enrol(void (*program)(void)) { programs[count++] = program; }
int main(void) {
  for (int i = 0; i < count; ++i)
    programs[i]();
}
"""

UNIT = """\
#include "prelude.h"
#ifdef __cplusplus
#define C_LINKAGE extern "C"
#else
#define C_LINKAGE
#endif
C_LINKAGE void report(const char *, unsigned);
C_LINKAGE void enrol(void (*)(void));
$includes
static void run(void) {
$calls}
__attribute__((constructor)) static void start(void) { enrol(run); }
"""


@dataclass(frozen=True)
class SpelledProgram:
    seed: int
    cxx: bool
    optimisation: str
    pieces: list[Piece]

    def source_and_flags(self) -> str:
        language = "-std=c++17 -fno-exceptions" if self.cxx else "-Wno-static-in-inline"
        return f"{self.optimisation} -fopenmp-version=51 {language} {self.source_name()}"

    def source_name(self) -> str:
        return f"unit_{self.seed}.{'cpp' if self.cxx else 'c'}"

    def expected(self) -> str:
        return "".join(f"{piece.name}: {piece.result}\n" for piece in self.pieces)

    def files(self) -> dict[str, str]:
        includes = "".join(f'#include "{piece.name}/piece.h"\n' for piece in self.pieces)
        calls = "".join(f'  report("{piece.name}", {piece.call});\n' for piece in self.pieces)
        unit = UNIT.replace("$includes", includes).replace("$calls", calls)
        files = {self.source_name(): unit, "prelude.h": PRELUDE, "main.c": MAIN}
        for piece in self.pieces:
            files |= piece.files
        return files | {"expected": self.expected()}


def spelled_program(seed: int, major: int) -> SpelledProgram:
    random = Random(seed)
    cxx = random.random() < 0.7
    optimisation = random.choice(OPTIMISATIONS)
    pieces = [
        compose_piece(Draft(random, major, cxx, optimisation != "-O0"), f"_{seed}_{index}")
        for index in range(PIECES_PER_PROGRAM)
    ]
    return SpelledProgram(seed, cxx, optimisation, pieces)
