"""damage.py FILE... -- DLINK...: runs dlink on copies with a few bytes changed."""

import random
import subprocess
import sys
from pathlib import Path

split = sys.argv.index("--")
chance = random.Random(1)
statuses = set()
for name in sys.argv[1:split]:
    for attempt in range(12):
        damaged = bytearray(Path(name).read_bytes())
        # Headers and tables are at the two ends.
        for _ in range(6):
            damaged[chance.randrange(-1500, 200)] = chance.choice([0, 1, 0x7F, 0xFF])
        Path("damaged").write_bytes(damaged)
        command = [*sys.argv[split + 1:], "-o", "out.a", "damaged"]
        result = subprocess.run(command, capture_output=True, check=False)
        assert result.returncode in (0, 2), (name, attempt, result)
        assert result.returncode == 0 or b"ompnames: error: " in result.stderr, result
        statuses.add(result.returncode)
assert 2 in statuses
