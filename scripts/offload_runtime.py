"""Finds the OpenMP offload runtime that scripts/install-packages unpacked."""

import os
from pathlib import Path


def find_runtime(major: int, llvm_bin: Path) -> Path:
    """Returns the folder that holds libomptarget for this Clang."""
    cache = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache"))
    unpacked = Path(os.environ.get("OMP_RUNTIMES", cache / "omp-runtimes")) / str(major)
    for folder in (llvm_bin.parent / "lib", unpacked / f"usr/lib/llvm-{major}/lib"):
        if (folder / "libomptarget.so").exists():
            return folder
    raise LookupError(f"no offload runtime for Clang {major}; `scripts/test {major}` installs one")


def offload_flags(runtime: Path) -> list[str]:
    """Flags that offload to the host's own architecture, which needs no GPU."""
    flags = ["-fopenmp", "-fopenmp-targets=x86_64-pc-linux-gnu"]
    for header in runtime.glob("clang/*/include/omp.h"):
        flags += ["-idirafter", str(header.parent)]
    return [*flags, "-Wno-unused-command-line-argument"]
