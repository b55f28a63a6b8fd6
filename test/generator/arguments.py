"""The options that the generators share."""

import argparse
from pathlib import Path


def parser_for(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        description=description, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    add = parser.add_argument
    add("--major", type=int, required=True, help="Clang's major version")
    add("--clang", type=Path, help="default: /usr/lib/llvm-MAJOR/bin/clang")
    add("--plugin", type=Path, required=True)
    add("--seeds", type=int, nargs=2, required=True, metavar=("FIRST", "LAST"))
    add("--folder", type=Path, default=Path(), help="where to build; default: here")
    add("-j", "--jobs", type=int, default=1)
    return parser


def parse(parser: argparse.ArgumentParser) -> argparse.Namespace:
    args = parser.parse_args()
    if not 0 <= args.seeds[0] <= args.seeds[1]:
        parser.error("--seeds needs 0 <= FIRST <= LAST")
    args.clang = (args.clang or Path(f"/usr/lib/llvm-{args.major}/bin/clang")).absolute()
    return args
