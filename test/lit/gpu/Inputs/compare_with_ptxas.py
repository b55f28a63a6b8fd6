"""Compares `list --json` on standard input with a log of `ptxas -v`."""

import json
import re
import sys
from pathlib import Path

log = Path(sys.argv[1]).read_text()
kernels = json.load(sys.stdin)["files"][0]["entries"]
assert len(kernels) == 2
for kernel in kernels:
    said = log.split(f"Function properties for {kernel['name']}\n")[1].split("Compiling")[0]
    [used] = kernel["resources"]
    for key, unit in [
        ("registers", "registers"),
        ("stack_bytes", "bytes stack frame"),
        ("shared_bytes", "bytes smem"),
    ]:
        figure = re.search(rf"(\d+) {unit}", said)
        assert used[key] == (int(figure[1]) if figure else 0), (key, used, said)
    assert used["spilled_registers"] is None and used["execution_mode"].endswith("spmd"), used
assert all(any(k["resources"][0][key] for k in kernels) for key in ("stack_bytes", "shared_bytes"))
