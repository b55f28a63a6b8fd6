"""Judges the plugin's build of a program against stock Clang's."""

import re
from dataclasses import dataclass

from equivalents.builds import Build

WARNING = re.compile(r"^(?P<place>.*?)warning: .*?(?: \[(?P<name>[\w-]+)\])? \[ompnames\]$", re.M)


@dataclass(frozen=True)
class Trial:
    plugin: Build
    # None if the verdict did not depend on it, and it was left out to save time.
    stock: Build | None

    def stock_is_wrong(self) -> bool:
        return bool(self.stock and self.stock.failure)

    def warning_names(self) -> list[str]:
        return [found["name"] or "unnamed" for found in WARNING.finditer(self.plugin.diagnostics)]

    def needless_warnings(self) -> list[str]:
        """A warning is needless unless a piece that may warn can be its cause."""
        pieces = self.plugin.program.pieces
        needless = []
        for found in WARNING.finditer(self.plugin.diagnostics):
            causes = [piece for piece in pieces if f"{piece.name}/" in found["place"]] or pieces
            if all(piece.silent for piece in causes):
                needless.append(found[0])
        return needless

    def complaint(self) -> str:
        if self.stock_is_wrong():
            return ""
        if self.plugin.failure:
            return f"wrong with the plugin\n{self.plugin.failure}"
        if needless := self.needless_warnings():
            return "\n".join(["a silent piece has a warning", *needless])
        return ""
