"""Builds the programs of test/lit/running for an AArch64 host, and runs them under QEMU."""

import argparse
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from programs import build_all

TRIPLE = "aarch64-linux-gnu"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--major", type=int, required=True)
    parser.add_argument("--plugin", type=Path, required=True)
    parser.add_argument("--root", type=Path, required=True, help="Debian's packages, unpacked")
    parser.add_argument("--filter", default="", help="only the tests with this in their name")
    args = parser.parse_args()
    runtime = args.root / f"usr/lib/llvm-{args.major}/lib"
    os.environ["PATH"] = f"/usr/lib/llvm-{args.major}/bin:{os.environ['PATH']}"

    flags = [f"--target={TRIPLE}", "-fopenmp", f"-fopenmp-targets={TRIPLE}", f"-L{runtime}"]
    flags += ["-idirafter", f"{runtime}/clang/{args.major}/include"]
    flags += ["-Wl,--allow-shlib-undefined", "-Wno-unused-command-line-argument"]
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary)
        build_all(folder, flags, args.plugin, args.major, args.filter)
        (folder / "lib").symlink_to(args.root / "lib" / TRIPLE)
        libraries = f"{runtime}:{args.root}/usr/lib/{TRIPLE}"
        emulation = {"EMULATOR": "qemu-aarch64", "LD_LIBRARY_PATH": libraries}
        sys.exit(subprocess.run(folder / "run", env=os.environ | emulation).returncode)


if __name__ == "__main__":
    main()
