"""Compiles many variants in one unit, and finds out what became of each."""

import re
from dataclasses import dataclass, replace
from itertools import zip_longest

from compiler import Compiler, Output, Refusal
from ir import Module
from placements import PRELUDE
from trials import Variant

REGIONS_PER_UNIT = 150
KERNEL = re.compile(r"__omp_offloading_\w+?parent_(\d+)_\w*_l\d+\b")
PARENT = re.compile(r"@(?:_Z\d+)?parent_(\d+)_\w*")
ERROR = re.compile(r"^trial_(\d+)_:\d+:\d+: (?:fatal )?error: (.*)", re.M)


@dataclass(frozen=True)
class Kernel:
    name: str
    code: str


@dataclass(frozen=True)
class Rejection:
    reason: str
    is_plugins_fault: bool = False


Outcomes = dict[Variant, Kernel | Rejection]


def pack(trials: list[list[Variant]]) -> list[list[Variant]]:
    """A unit has at most one variant of each trial, since those define the same symbols."""
    units = []
    alike: dict[tuple[str, ...], list[list[Variant]]] = {}
    for variants in sorted(trials, key=len):
        trial = variants[0].trial
        if trial.entry.is_alone:
            units += [[variant] for variant in variants]
        else:
            alike.setdefault((trial.language, *trial.entry.flags), []).append(variants)
    for group in alike.values():
        for row in zip_longest(*group):
            present = [variant for variant in row if variant]
            count = -(-len(present) // REGIONS_PER_UNIT)
            units += [present[first::count] for first in range(count)]
    return units


def compile_unit(unit: list[Variant], compiler: Compiler) -> Output:
    trial = unit[0].trial
    source = PRELUDE + "".join(variant.source() for variant in unit)
    return compiler.compile(source, trial.language, trial.entry.flags)


def read_kernels(unit: list[Variant], output: Output) -> Outcomes:
    host, device = Module(output.host), Module(output.device)
    names = {int(m[1]): m[0] for s in device.definitions if (m := KERNEL.fullmatch(s[1:]))}
    parents = {int(m[1]): m[0] for s in host.definitions if (m := PARENT.fullmatch(s))}
    outcomes: Outcomes = {}
    for variant in unit:
        if name := names.get(variant.trial_number):
            mapping = host.describe_mapping(parents[variant.trial_number])
            outcomes[variant] = Kernel(name, f"{device.describe([f'@{name}'])}\n{mapping}")
        else:
            outcomes[variant] = Rejection("no kernel")
    return outcomes


def without_hashes(outcomes: Outcomes) -> Outcomes:
    return {
        variant: replace(outcome, name=outcome.name.split("_", 6)[-1])
        if isinstance(outcome, Kernel) else outcome
        for variant, outcome in outcomes.items()
    }


def explain(variant: Variant, refusal: Refusal, compiler: Compiler) -> Rejection:
    first_line = refusal.messages.partition("\n")[0]
    error = ERROR.search(refusal.messages)
    reason = "crashes" if refusal.is_crash else error[2] if error else first_line
    try:
        compile_unit([variant], replace(compiler, plugin=None))
    except Refusal:
        return Rejection(f"Clang: {reason}")
    return Rejection(f"only with the plugin: {reason}", is_plugins_fault=True)


def try_unit(unit: list[Variant], compiler: Compiler) -> Outcomes:
    if not unit:
        return {}
    try:
        output = compile_unit(unit, compiler)
    except Refusal as refusal:
        errors = {int(n): text for n, text in reversed(ERROR.findall(refusal.messages))}
        outcomes: Outcomes = {
            variant: Rejection(errors[variant.trial_number])
            for variant in unit
            if variant.trial_number in errors and "[ompnames]" not in errors[variant.trial_number]
        }
        if outcomes:
            return outcomes | try_unit([each for each in unit if each not in outcomes], compiler)
        if len(unit) == 1:
            return {unit[0]: explain(unit[0], refusal, compiler)}
        return try_unit(unit[::2], compiler) | try_unit(unit[1::2], compiler)

    outcomes = read_kernels(unit, output)
    # A salt may cover the code of the unit's other regions, whose edits would then hide a hole.
    unsalted = KERNEL.findall("".join(re.findall(r"named .* no salt", output.remarks)))
    for variant in unit:
        if len(unit) > 1 and str(variant.trial_number) not in unsalted:
            outcomes |= try_unit([variant], compiler)
    return outcomes
