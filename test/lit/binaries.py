"""Substitutions for the programs that the tests of the command read."""

import shutil
import subprocess
from typing import Any

# Debian's GCC hardens code in ways that its offload compilers refuse, and a
# recent ptxas no longer knows GCC's default architecture. LLVM's runtime folder
# has a libgomp.so of its own.
GCC = "env -u LIBRARY_PATH gcc -fopenmp -fcf-protection=none -fno-stack-protector"
NVPTX = "-foffload=nvptx-none -foffload-options=nvptx-none=-Wa,--no-verify"


def add_substitutions(config: Any) -> None:
    config.substitutions = [
        ("%{sample}", "rm -rf %t && split-file %{inputs}/sample.txt %t && cd %t"),
        ("%status", "%{inputs}/status"),
        # `%finds STATUS ID ARGUMENT...` runs verify, and prints the lines of that finding.
        ("%finds", "%{inputs}/finds %ompnames"),
        ("%gcc_nvptx", f"{GCC} {NVPTX}"),
        ("%gcc_gcn", f"{GCC} -foffload=amdgcn-amdhsa"),
        *config.substitutions,
    ]
    version = subprocess.check_output(["gcc", "-dumpversion"], text=True).strip()
    for target, feature in (("nvptx-none", "gcc-nvptx"), ("amdgcn-amdhsa", "gcc-gcn")):
        if shutil.which(f"x86_64-linux-gnu-accel-{target}-gcc-{version}"):
            config.available_features.add(feature)
