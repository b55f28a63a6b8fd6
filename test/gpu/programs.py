"""Builds the programs of test/lit/running for a GPU, and runs or packs them."""

import argparse
import os
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
sys.path.insert(0, str(ROOT / "scripts"))
from offload_runtime import find_cuda_tools, find_runtime, offload_flags  # noqa: E402

CHECK = "%offload ./app | diff - expected"
MAX_ARCHIVE_BYTES = 55_000_000
# The driver needs these, and they must be of the C library that is packed.
FOR_THE_DRIVER = ["libdl.so.2", "libpthread.so.0", "librt.so.1"]


def build_commands(test: Path, major: int) -> str | None:
    """The test's commands up to its run, if they need only a compiler and suit a GPU."""
    text = test.read_text()
    if "NOT-FOR-GPUS:" in text:
        return None
    oldest = re.search(r"REQUIRES: clang-(\d+)\+", text)
    commands, check, _ = "\n".join(re.findall(r"RUN: (.*)", text)).partition(CHECK)
    # A program runs in its own folder, wherever that is unpacked.
    commands = commands.removeprefix("%split\n").replace("%t", ".")
    if not check or (oldest and int(oldest[1]) > major) or re.search(r"%(?!cc|cxx)", commands):
        return None
    return commands


def build(test: Path, commands: str, compilers: dict[str, str], into: Path) -> None:
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run(["split-file", test, folder], check=True)
        into.parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(Path(folder, "expected"), into.parent)
        if "unified_shared_memory" in test.read_text():
            (into.parent / "needs-unified-memory").touch()
        script = re.sub(r"%cc|%cxx", lambda word: compilers[word[0]], commands)
        # The cached link's program is the second, made from what the first has kept.
        is_cached = into.name == "cached"
        for _ in range(1 + is_cached):
            done = subprocess.run(["bash", "-ec", script], cwd=folder, capture_output=True)
        if done.returncode != 0 or (is_cached and not re.search(rb"reused [1-9]", done.stderr)):
            into.with_suffix(".log").write_bytes(done.stderr)
            return
        into.mkdir()
        for product in [Path(folder, "app"), *Path(folder).glob("*.so")]:
            shutil.copy(product, into)


def build_all(folder: Path, flags: list[str], plugin: Path, major: int, wanted: str) -> None:
    tests = sorted(t for t in (ROOT / "test/lit/running").glob("*.test") if wanted in t.stem)
    sides = {"stock": flags, "plugin": [*flags, f"-fplugin={plugin.resolve()}"]}
    tool = plugin.resolve().parent.parent / "bin/ompnames"
    cached = subprocess.check_output([tool, "flags", "--link", "--cache=kept", "-v"], text=True)
    sides["cached"] = [*sides["plugin"], "-O2", "-foffload-lto", *shlex.split(cached)]
    sides["cached"] += ["-Wno-unused-command-line-argument"]
    jobs = []
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        for side, options in sides.items():
            compilers = {
                word: shlex.join([driver, *options])
                for word, driver in (("%cc", "clang"), ("%cxx", "clang++"))
            }
            for test in tests:
                if commands := build_commands(test, major):
                    into = folder / "programs" / test.stem / side
                    jobs.append(pool.submit(build, test, commands, compilers, into))
    if not [job.result() for job in jobs]:
        sys.exit(f"no program has '{wanted}' in its name")
    shutil.copy(Path(__file__).with_name("run"), folder)


def copy_runtime(runtime: Path, into: Path) -> None:
    """With all that it loads, down to the C library and the loader."""
    own = [runtime / "libomp.so.5", *runtime.glob("libomptarget.so.*")]
    listing = subprocess.check_output(["ldd", *own], text=True)
    needed = {Path(path) for path in re.findall(r"(/\S+) \(0x", listing)}
    libc = next(path for path in needed if path.name == "libc.so.6")
    into.mkdir()
    for library in {*own, *needed, *(libc.with_name(name) for name in FOR_THE_DRIVER)}:
        if not (into / library.name).exists():
            (into / library.name).symlink_to(library)


def pack(folder: Path, archive: Path) -> None:
    tar = ["tar", "-chf", str(archive), "-I", "xz -T0", folder.name]
    subprocess.run(tar, cwd=folder.parent, check=True)
    size = archive.stat().st_size
    if size > MAX_ARCHIVE_BYTES:
        archive.unlink()
        sys.exit(f"the archive would have {size} bytes; leave out programs with --filter")
    print(f"Wrote {size} bytes. To use it: tar xf {archive.name} && {folder.name}/run")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("arch", help="such as sm_80 or gfx90a")
    parser.add_argument("--major", type=int, default=19)
    parser.add_argument("--plugin", type=Path, required=True)
    parser.add_argument("--pack", type=Path, metavar="FILE", help="write a .tar.xz; run nothing")
    parser.add_argument("--filter", default="", help="only the tests with this in their name")
    args = parser.parse_args()
    llvm_bin = Path(f"/usr/lib/llvm-{args.major}/bin")
    runtime = find_runtime(args.major, llvm_bin)
    tools = find_cuda_tools()
    is_nvidia = args.arch.startswith("sm_")
    if not re.fullmatch(r"sm_\d+a?|gfx\w+", args.arch) or (is_nvidia and not tools):
        sys.exit("this needs an architecture gfxN, or sm_N and the ptxas of CUDA 11 or 12")
    os.environ["PATH"] = f"{llvm_bin}:{tools or llvm_bin}:{os.environ['PATH']}"
    os.environ["LIBRARY_PATH"] = str(runtime)

    triple = "nvptx64-nvidia-cuda" if is_nvidia else "amdgcn-amd-amdhsa"
    flags = [*offload_flags(runtime, triple), "-Xopenmp-target", f"-march={args.arch}"]
    # The programs need none of the toolkit's headers.
    flags += ["-nogpuinc", "-Wno-unknown-cuda-version"]
    if is_nvidia and tools:
        flags += [f"--cuda-path={tools.parent}", "--cuda-feature=+ptx78"]
    else:
        flags += ["-nogpulib", "-lomptarget.devicertl"]
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary, f"ompnames-{args.arch}")
        build_all(folder, flags, args.plugin, args.major, args.filter)
        copy_runtime(runtime, folder / "lib")
        if args.pack:
            return pack(folder, args.pack.resolve())
        sys.exit(subprocess.run(folder / "run").returncode)


if __name__ == "__main__":
    main()
