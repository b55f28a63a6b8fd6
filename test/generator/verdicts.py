"""Compares what `ompnames verify` says of seeded programs with what they do when they run.

Each program has one or two recipes, so that no fault hides behind another, and is built by stock
Clang and with the plugin. A program that verify misjudges keeps its folder.
"""

import json
import shutil
import subprocess
import sys
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field, replace
from pathlib import Path
from random import Random

from arguments import parse, parser_for
from checks import complaint, write_folder
from linking import Linking
from ordinary import ORDINARY
from parting.trials import Shell
from program import Program, linkings_for
from recipe import Snippet, choose_parent
from script import Toolchain, write_script
from slips import choose_build
from templates import TEMPLATES
from variants import VARIANTS

OTHER_FLAGS = [
    "-O0",
    "-O1",
    "-O3",
    "-Os",
    "-g",
    "-fcf-protection",
    "-fno-omit-frame-pointer",
    "-fstack-protector-all",
    "-ffunction-sections",
]
VERDICTS = ["sound", "not checked", "unknown", "faulty"]


@dataclass(frozen=True)
class Judgement:
    compiler: str
    view: str
    is_right: bool
    verdict: str
    leaves_a_trace: bool = field(default=True, compare=False)

    def is_mistake(self) -> bool:
        if self.is_right:
            mistakes = ["faulty", "unknown"] if self.compiler == "plugin" else ["faulty"]
            return self.verdict in mistakes
        return self.view == "objects" and self.verdict == "sound" and self.leaves_a_trace


def vary_units(random: Random, linking: Linking) -> Linking:
    """Units that mean the same make programs that stock Clang gets right."""
    mean_the_same, mix_flags = random.random() < 0.4, random.random() < 0.4
    units = []
    for unit in linking.units:
        flags = unit.defines
        if mean_the_same:
            flags += " -UUNIT -UPACK -DUNIT=0 -DPACK=1"
        if mix_flags:
            flags += " " + random.choice(OTHER_FLAGS)
        units.append(replace(unit, defines=flags))
    return replace(linking, units=units)


def add_ordinary_code(random: Random, program: Program) -> Program:
    recipe, index = random.choice(ORDINARY), len(program.snippets)
    parent = choose_parent(random, recipe, True, bool(program.linking.entries))
    memory = " -DUNIFIED" if random.random() < 0.25 else ""
    units = [replace(unit, defines=unit.defines + memory) for unit in program.linking.units]
    units[0] = replace(units[0], defines=f"{units[0].defines} -DDEFINER")
    commands = [
        command.replace(" -o ", " -lstdc++ -o ") for command in program.linking.commands
    ]
    return replace(
        program,
        linking=replace(program.linking, units=units, commands=commands),
        cxx=True,
        snippets=[*program.snippets, Snippet(recipe, parent, index, 1 + index)],
    )


def small_program(seed: int, major: int) -> Program:
    random = Random(seed)
    linking = vary_units(random, random.choice(linkings_for(major)))
    recipes = random.sample(VARIANTS + TEMPLATES, random.choice([1, 1, 2]))
    cxx = any(recipe.needs_cxx for recipe in recipes) or random.random() < 0.5
    snippets = [
        Snippet(recipe, choose_parent(random, recipe, cxx, bool(linking.entries)), index, 1 + index)
        for index, recipe in enumerate(recipes)
    ]
    return Program(linking, cxx, random.choice(["-O0", "-O2"]), False, snippets)


def ask(tool: Path, folder: Path, paths: list[str]) -> str:
    """The verdict on the objects, or on the program; a folder also has libraries."""
    done = subprocess.run([tool, "verify", "--json", *paths], cwd=folder, capture_output=True)
    if done.stderr:
        raise RuntimeError(f"{folder}: {done.stderr!r}")
    files = json.loads(done.stdout)["files"]
    verdicts = [
        "not checked" if each["verdict"] == "sound" and each["not_checked"] else each["verdict"]
        for each in files
        if paths != ["."] or each["path"] == "./app"
    ]
    return str(max(verdicts, key=VERDICTS.index))


def judge(folder: Path, program: Program, toolchain: Toolchain, tool: Path) -> list[Judgement]:
    """Gives nothing for a program that does not build."""
    script = write_script(program, toolchain)
    write_folder(folder, program, script)
    for stage in (script.compile, script.reference, script.link):
        if complaint(folder, script, stage):
            shutil.rmtree(folder)
            return []
    is_right = not complaint(folder, script, script.output)
    objects = [word for word in program.linking.commands[-1].split() if word[-2] == "."]
    objects *= not program.linking.shared
    return ask_of_all(folder, objects, is_right, True, toolchain, tool)


def judge_slip(folder: Path, random: Random, toolchain: Toolchain, tool: Path) -> list[Judgement]:
    build = choose_build(random, f"-fplugin={toolchain.plugin}" if toolchain.plugin else "")
    shutil.rmtree(folder, ignore_errors=True)
    (folder / "offloaded").mkdir(parents=True)
    for name, text in build.files.items():
        (folder / "offloaded" / name).write_text(text)
    shell = Shell(folder / "offloaded", toolchain.preamble())
    if shell(build.commands)[0]:
        shutil.rmtree(folder)
        return []
    # Stock Clang's object shows no region that it compiled for the host alone.
    is_right, leaves_a_trace = not shell("./app")[0], bool(toolchain.plugin)
    return ask_of_all(folder, build.objects, is_right, leaves_a_trace, toolchain, tool)


def ask_of_all(
    folder: Path,
    objects: list[str],
    is_right: bool,
    leaves_a_trace: bool,
    toolchain: Toolchain,
    tool: Path,
) -> list[Judgement]:
    views = {"program": ["app"], "folder": ["."]} | ({"objects": objects} if objects else {})
    compiler = "plugin" if toolchain.plugin else "stock"
    results = [
        Judgement(compiler, view, is_right, ask(tool, folder / "offloaded", paths), leaves_a_trace)
        for view, paths in views.items()
    ]
    mistakes = [each for each in results if each.is_mistake()]
    for each in mistakes:
        print(f"{folder}: {'right' if is_right else 'wrong'}, but {each.view}: {each.verdict}")
    if not mistakes:
        shutil.rmtree(folder)
    return results


def print_table(results: list[Judgement]) -> None:
    counts = Counter(results)
    print(" " * 22 + "".join(f"{verdict:>13}" for verdict in VERDICTS))
    for compiler, is_right, view in sorted({(r.compiler, r.is_right, r.view) for r in results}):
        row = [counts[Judgement(compiler, view, is_right, verdict)] for verdict in VERDICTS]
        label = f"{compiler:7}{'right' if is_right else 'wrong':6}{view:9}"
        print(label + "".join(f"{count:>13}" for count in row))


def main() -> int:
    parser = parser_for(__doc__)
    add = parser.add_argument
    add("--tool", type=Path, required=True)
    add("--ordinary", action="store_true", help="add smart pointers, virtual calls and the like")
    add("--slips", action="store_true", help="forget a flag or a directive in one of two units")
    args = parse(parser)

    def attempt(seed: int) -> list[Judgement]:
        results = []
        for name, plugin in (("stock", None), ("plugin", args.plugin.absolute())):
            folder = args.folder / f"clang-{args.major}-{name}-{seed}"
            toolchain = Toolchain(args.major, args.clang, plugin)
            if args.slips:
                results += judge_slip(folder, Random(seed), toolchain, args.tool.absolute())
                continue
            program = small_program(seed, args.major)
            if args.ordinary:
                program = add_ordinary_code(Random(seed), program)
            results += judge(folder, program, toolchain, args.tool.absolute())
        return results

    with ThreadPoolExecutor(args.jobs) as pool:
        batches = pool.map(attempt, range(args.seeds[0], args.seeds[1] + 1))
        results = [each for batch in batches for each in batch]
    print_table(results)
    return int(not results or any(each.is_mistake() for each in results))


if __name__ == "__main__":
    sys.exit(main())
