"""Compiles a unit for the host and for the device, as the driver would."""

import os
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path

TRIPLE = "x86_64-pc-linux-gnu"
LANGUAGE_FLAGS = {
    "c": ["-xc", "-std=gnu17"],
    "c++": ["-xc++", "-std=gnu++20", "-fexceptions", "-fcxx-exceptions"],
}


class Refusal(Exception):
    def __init__(self, messages: str, is_crash: bool):
        self.messages = messages
        self.is_crash = is_crash


@dataclass(frozen=True)
class Output:
    host: str
    device: str
    remarks: str


@dataclass(frozen=True)
class Compiler:
    major: int
    clang: Path
    plugin: Path | None
    with_hints: bool

    def command(self) -> list[str]:
        command = [str(self.clang), "-cc1", "-triple", TRIPLE, "-fopenmp", "-fopenmp-version=51"]
        command += ["-mrelocation-model", "pic", "-pic-level", "2", "-fgnuc-version=4.2.1"]
        command += ["-fmath-errno", "-ffp-contract=on", "-discard-value-names", "-w"]
        command += ["-fenable-matrix", "-fopenmp-extensions"]
        command += ["-disable-llvm-passes", "-O1" if self.with_hints else "-disable-O0-optnone"]
        if self.plugin:
            command += ["-load", str(self.plugin), "-plugin-arg-ompnames", "remarks"]
        return command

    def compile(self, source: str, language: str, flags: tuple[str, ...]) -> Output:
        common = [*self.command(), *LANGUAGE_FLAGS[language], *flags, "unit"]
        targets = "-fopenmp-targets" if self.major < 21 else "--offload-targets"
        device = ["-fopenmp-is-device" if self.major < 17 else "-fopenmp-is-target-device"]
        device += ["-aux-triple", TRIPLE, "-fopenmp-host-ir-file-path", "host.bc"]
        environment = os.environ | {"LLVM_DISABLE_SYMBOLIZATION": "1"}

        with tempfile.TemporaryDirectory() as folder:
            def run(*command: str) -> tuple[str, str]:
                done = subprocess.run(
                    command, cwd=folder, env=environment, capture_output=True, errors="replace"
                )
                if done.returncode:
                    raise Refusal(done.stderr, done.returncode != 1 or "Stack dump" in done.stderr)
                return done.stdout, done.stderr

            Path(folder, "unit").write_text(source)
            _, remarks = run(*common, f"{targets}={TRIPLE}", "-emit-llvm-bc", "-o", "host.bc")
            device_ir, _ = run(*common, *device, "-emit-llvm", "-o", "-")
            host_ir, _ = run(str(self.clang.resolve().with_name("llvm-dis")), "host.bc", "-o", "-")
        return Output(host_ir, device_ir, remarks)
