"""patch-gcc-version.py IN OUT: gives nvptx registrations a version from the future."""

import re
import sys
from pathlib import Path

# mov $0xN0001, %edi
known, future = b"\xbf\x01\x00[\x01-\x03]\x00", b"\xbf\x01\x00\x63\x00"
program, count = re.subn(known, future, Path(sys.argv[1]).read_bytes())
assert count
Path(sys.argv[2]).write_bytes(program)
