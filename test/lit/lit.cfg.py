"""Substitutions and features for the lit tests; docs/contributing.md lists them."""

import os
import shlex
import shutil
import sys
from pathlib import Path
from typing import Any

config: Any = globals()["config"]
lit_config: Any = globals()["lit_config"]

major: int = config.clang_major
source = Path(config.source_dir)
build = Path(config.build_dir)
llvm_bin = Path(config.llvm_bin_dir)

sys.path[:0] = [str(source / "scripts"), str(source / "test/lit")]
from offload_runtime import downloads, find_runtime, link_flags, offload_flags  # noqa: E402
from selection import SelectedTests  # noqa: E402

config.name = f"ompnames-{major}"
config.test_format = SelectedTests()
config.suffixes = [".c", ".cpp", ".test"]
config.excludes = ["Inputs"]
config.test_source_root = str(source / "test/lit")
config.test_exec_root = str(build / "test/lit")

try:
    runtime = find_runtime(major, llvm_bin)
except LookupError as missing:
    lit_config.fatal(str(missing))

plugin = build / f"lib/libompnames-{major}.so"

# The compilers are scripts, so that one word can stand in a Makefile or in $CC.
wrappers = build / "test/bin"
wrappers.mkdir(parents=True, exist_ok=True)
sanitizer = build / "libasan.so"


def write_script(name: str, before: list[str], after: list[str]) -> str:
    script = wrappers / name
    text = f'#!/bin/sh\nexec {shlex.join(before)} "$@" {shlex.join(after)}\n'
    if not script.exists() or script.read_text() != text:
        script.write_text(text)
        script.chmod(0o755)
    return str(script)


def find_driver(name: str) -> str:
    """In a sanitized build, Clang starts with the runtime that the plugin needs."""
    if not sanitizer.exists():
        return str(llvm_bin / name)
    # Clang frees little, and doesn't unpoison what LLVM's allocators poison in the plugin.
    # One test loads two copies of the plugin on purpose.
    options = "ASAN_OPTIONS=detect_leaks=0:allow_user_poisoning=0:detect_odr_violation=0"
    preload = f"LD_PRELOAD={sanitizer}"
    return write_script(name, ["env", preload, options, str(llvm_bin / name)], [])


def write_compiler(name: str, driver: str, flags: list[str]) -> str:
    start = find_driver(driver) if flags else str(llvm_bin / driver)
    return write_script(name, [start, *offload_flags(runtime), *flags], link_flags(runtime))


# conda-forge keeps FileCheck in libexec.
test_tools = llvm_bin.parent / "libexec/llvm"
config.environment["PATH"] = os.pathsep.join([str(llvm_bin), str(test_tools), os.environ["PATH"]])
if sanitizer.exists():
    config.available_features.add("sanitized")
    write_script("llvm-dis", [str(llvm_bin / "llvm-dis")], [])
    config.environment["PATH"] = f"{wrappers}{os.pathsep}{config.environment['PATH']}"
config.environment["LIBRARY_PATH"] = str(runtime)
config.environment["CLANG_MAJOR"] = str(major)
config.environment["HOME"] = str(build / "test")

run = f"env LD_LIBRARY_PATH={shlex.quote(str(runtime))} OMP_TARGET_OFFLOAD=mandatory"
paths = {
    "%stock_cxx": write_compiler("stock-c++", "clang++", []),
    "%stock_cc": write_compiler("stock-cc", "clang", []),
    "%cxx": write_compiler("ompnames-c++", "clang++", [f"-fplugin={plugin}"]),
    "%cc": write_compiler("ompnames-cc", "clang", [f"-fplugin={plugin}"]),
    "%clangxx": find_driver("clang++"),
    "%clang": find_driver("clang"),
    "%plugin": plugin,
    "%ompnames": build / "bin/ompnames",
    "%python": sys.executable,
    "%{runtime}": runtime,
    "%{kernels}": source / "test/inputs/kernel-names",
    "%{precompile}": source / "test/inputs/precompile",
    "%{doc-block}": source / "test/inputs/doc-block",
    "%{emit}": source / "test/inputs/emit-both-sides",
    "%{inputs}": source / "test/inputs",
    "%{source}": source,
    "%{build}": build,
}
config.substitutions += [(name, shlex.quote(str(path))) for name, path in paths.items()]
other_clangs = [f"clang-{n}" for n in range(14, 24) if n != major and shutil.which(f"clang-{n}")]
config.substitutions += [
    ("%{other-clangs}", " ".join(other_clangs)),
    # From Clang 20 the device's linker loads the link's plugin, which for a CPU only lld can.
    ("%{cpu-lto}", "-foffload-lto" + " -Wl,--device-compiler=-fuse-ld=lld" * (major >= 20)),
    ("%{major}", str(major)),
    ("%run", run),
    # Runs a program, and fails unless it launched a kernel on the device.
    ("%offload", f"{run} {shlex.quote(str(source / 'test/inputs/expect-kernel'))}"),
    ("%split", "rm -rf %t && split-file %s %t && cd %t"),
    ("%fresh", "rm -rf %t && mkdir -p %t && cd %t"),
]

config.available_features.add(f"clang-{major}")
config.available_features.update(f"clang-{oldest}+" for oldest in range(14, major + 1))
if any(llvm_bin.parent.glob("lib/clang/*/lib/*/libclang_rt.profile*.a")):
    config.available_features.add("profile-runtime")
if (llvm_bin / "flang").exists() and major >= 22:
    config.available_features.add("flang")
if config.assertions:
    config.available_features.add("assertions")
older_runtime = downloads() / "19/usr/lib/llvm-19/lib"
if shutil.which("clang-19") and older_runtime.exists():
    config.available_features.add("runtime-19")
    config.substitutions.append(("%{runtime-19}", shlex.quote(str(older_runtime))))
if other_clangs:
    config.available_features.add("another-clang")
programs = "aarch64-linux-gnu-ld ccache clang-tidy-19 gdb gfortran ld.gold ld.lld mold ptxas"
programs += " modulecmd"
for program in programs.split():
    if shutil.which(program, path=config.environment["PATH"]):
        config.available_features.add(program)
