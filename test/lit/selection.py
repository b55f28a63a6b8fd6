"""Leaves out the tests that a run has no use for.

--param place=oldest|middle|newest: where this Clang stands among several under test. A test with
    a `CLANGS:` line runs only in the places that the line names.
--param without-tool: only the tests that need neither the command nor the unit tests.
"""

import re
from pathlib import Path
from typing import Any, Iterator

from strict_shell import StrictShell

PLACES = {"oldest", "middle", "newest"}
TOOL_FOLDERS = set("dlink fortran gpu inspect install newer people released verify".split())


def places_of(path: Path) -> set[str]:
    line = re.search(r"^(?:# |// )?CLANGS:(.*)", path.read_text(errors="replace"), re.MULTILINE)
    places = set(line[1].split()) if line else PLACES
    if not places or not places <= PLACES:
        raise ValueError(f"{path}: CLANGS takes one or more of {', '.join(sorted(PLACES))}")
    return places


def needs_tool(path: Path, folder: str) -> bool:
    return folder in TOOL_FOLDERS or bool(re.search(rb"%ompnames|/bin/ompnames", path.read_bytes()))


def is_wanted(test: Any, params: dict[str, str]) -> bool:
    path = Path(test.getSourcePath())
    if "without-tool" in params and needs_tool(path, test.path_in_suite[0]):
        return False
    places = places_of(path)
    return "place" not in params or params["place"] in places


class SelectedTests(StrictShell):
    def getTestsInDirectory(
        self, suite: Any, folder: Any, lit_config: Any, config: Any
    ) -> Iterator[Any]:
        for test in super().getTestsInDirectory(suite, folder, lit_config, config):
            if is_wanted(test, lit_config.params):
                yield test
