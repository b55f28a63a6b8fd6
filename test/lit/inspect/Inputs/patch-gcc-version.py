"""patch-gcc-version.py IN OUT: gives nvptx registrations a version from the future."""

import sys
from pathlib import Path

# mov $0x10001, %edi
known, future = b"\xbf\x01\x00\x01\x00", b"\xbf\x01\x00\x63\x00"
program = Path(sys.argv[1]).read_bytes()
assert known in program
Path(sys.argv[2]).write_bytes(program.replace(known, future))
