"""mutate.py OMPNAMES FILE...: reads truncated and damaged copies of the files."""

import json
import random
import subprocess
import sys
from pathlib import Path

tool, *names = sys.argv[1:]
chance = random.Random(1)


def read(contents, *command):
    Path("damaged").write_bytes(contents)
    result = subprocess.run([tool, *command, "damaged"], capture_output=True, check=False)
    assert result.returncode in (0, 1, 2), result
    if result.stdout:
        json.loads(result.stdout)
    else:
        assert result.returncode == 2 and b"ompnames: error: damaged" in result.stderr, result
    return result.returncode


for name in names:
    intact = Path(name).read_bytes()
    assert read(intact, "verify", "--json") == 0, name
    for _ in range(10):
        length = chance.randrange(100, len(intact) - 8)
        assert read(intact[:length], "verify", "--json") == 2, (name, length)

    # Most of a small binary is padding, where damage would test nothing.
    used = [offset for offset, byte in enumerate(intact) if byte]
    # The headers are at the two ends, however much code lies between them.
    ends = used[:300] + used[-300:]
    statuses = set()
    for _ in range(80):
        damaged = bytearray(intact)
        for offset in chance.sample(chance.choice([used, used, ends]), chance.choice([1, 4, 32])):
            damaged[offset + chance.choice([0, 0, -1])] = chance.choice([0, 1, 0x7F, 0x80, 0xFF])
        statuses.add(read(damaged, chance.choice(["verify", "list"]), "--json"))
    assert 2 in statuses, name
