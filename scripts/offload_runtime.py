"""Finds the OpenMP offload runtime that the scripts unpacked.

As a program, prints the flags to build with it, one a line.
"""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

# Otherwise GNU ld reads all of libLLVM, which libomptarget needs: half a second a link.
FAST_LINK = "-Wl,--allow-shlib-undefined"


def downloads() -> Path:
    cache = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache"))
    return Path(os.environ.get("OMP_RUNTIMES", cache / "omp-runtimes"))


def find_runtime(major: int, llvm_bin: Path) -> Path:
    """Returns the folder that holds libomptarget for this Clang."""
    if "OMP_RUNTIME" in os.environ:
        return Path(os.environ["OMP_RUNTIME"])
    unpacked = downloads() / str(major)
    for folder in (llvm_bin.parent / "lib", unpacked / f"usr/lib/llvm-{major}/lib"):
        if (folder / "libomptarget.so").exists():
            return folder
    raise LookupError(f"no offload runtime for Clang {major}; `scripts/test {major}` installs one")


def find_cuda_tools() -> Path | None:
    """The folder of a ptxas whose output every runtime reads."""
    ptxas = shutil.which("ptxas", path=f"{downloads()}/cuda/bin:{os.environ['PATH']}")
    if ptxas and re.search(rb"release 1[12]\.", subprocess.check_output([ptxas, "--version"])):
        return Path(ptxas).parent
    return None


def offload_flags(runtime: Path, triple: str = "x86_64-pc-linux-gnu") -> list[str]:
    """The default offloads to the host's own architecture, which needs no GPU."""
    flags = ["-fopenmp", f"-fopenmp-targets={triple}"]
    for header in runtime.glob("clang/*/include/omp.h"):
        flags += ["-idirafter", str(header.parent)]
    return [*flags, "-Wno-unused-command-line-argument"]


def link_flags(runtime: Path) -> list[str]:
    """The older kind of run path also serves the libraries that the runtime loads."""
    return [f"-L{runtime}", f"-Wl,-rpath,{runtime},--disable-new-dtags", FAST_LINK]


if __name__ == "__main__":
    found = find_runtime(int(sys.argv[1]), Path(f"/usr/lib/llvm-{sys.argv[1]}/bin"))
    print(*offload_flags(found), *link_flags(found), sep="\n")
