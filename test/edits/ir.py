"""Prints all that a symbol reaches in a module of LLVM IR, free of names that don't matter."""

import re
from typing import Iterable

NAME = r'(?:"[^"]*"|[-\w.$]+)'
SYMBOL = re.compile(rf"@{NAME}")
# Strings match too, so that nothing inside one is taken for a reference.
REFERENCE = re.compile(rf'@{NAME}|!\d+\b|"[^"]*"')
TYPE_OR_ATTRIBUTES = re.compile(rf'%(?!\d){NAME}\*?|#\d+\b|"[^"]*"')
OWN_DEFINITION = re.compile(r"(define|\S+ =) (internal|private|linkonce_odr|weak_odr|available_)")
NOISE = re.compile(
    r"\b(internal|private|linkonce_odr|weak_odr|weak|dso_local|hidden|protected|unnamed_addr) "
    rf"|,? comdat(\(\${NAME}\))?|, !srcloc !\d+| +; preds = .*"
)
MAPPING = re.compile(r'@"?\.(offload_maptypes|offload_sizes|omp_mapper)')


class Module:
    def __init__(self, text: str):
        self.definitions: dict[str, str] = {}
        self.abbreviations: dict[str, str] = {}
        for match in re.finditer(r"^define .*\n(?:(?:[^}\n].*)?\n)*|^[@!%ad].*", text, re.M):
            item = match[0]
            if item.startswith(("define ", "declare ", "@")):
                self.definitions[SYMBOL.findall(item.partition("\n")[0])[0]] = item
            elif item.startswith("!"):
                self.definitions[item.partition(" ")[0]] = item
            else:
                name, _, meaning = item.removeprefix("attributes ").partition(" = ")
                self.abbreviations[name] = meaning.removeprefix("type ")

    def expand(self, text: str, enclosing: tuple[str, ...] = ()) -> str:
        def meaning(match: re.Match[str]) -> str:
            # Clang 14's pointers have types, which say nothing of the code.
            if match[0].endswith("*"):
                return "i8*"
            if match[0] not in self.abbreviations or match[0] in enclosing:
                return match[0]
            return self.expand(self.abbreviations[match[0]], (*enclosing, match[0]))

        return TYPE_OR_ATTRIBUTES.sub(meaning, text)

    def describe(self, roots: Iterable[str]) -> str:
        reached = list(roots)
        new_names = {root: f"@{number}" for number, root in enumerate(reached)}

        def rename(match: re.Match[str]) -> str:
            name = match[0]
            if name in self.definitions and name not in new_names:
                is_local = name[0] == "!" or OWN_DEFINITION.match(self.definitions[name])
                new_names[name] = f"{name[0]}{len(reached)}" if is_local else name
                reached.append(name)
            return new_names.get(name, name)

        parts = []
        for name in reached:
            text = self.definitions[name]
            if new_names[name] == name and text.startswith("define"):
                # The linker chooses the body.
                text = text.partition("\n")[0]
            parts.append(self.expand(REFERENCE.sub(rename, NOISE.sub("", text))))
        return "\n".join(parts)

    def describe_mapping(self, parent: str) -> str:
        """The map types, sizes and mappers with which a host's function launches its kernel."""
        used = dict.fromkeys(SYMBOL.findall(self.definitions[parent]))
        return self.describe(filter(MAPPING.match, used))
