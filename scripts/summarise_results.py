"""Adds up lit's result files. A missing file is a build that failed."""

import json
import sys
from pathlib import Path


def main() -> int:
    passed = failed = skipped = 0
    for results in map(Path, sys.argv[1:]):
        if not results.exists():
            print(f"FAILED: the build in {results.parent}")
            failed += 1
            continue
        for test in json.loads(results.read_text())["tests"]:
            if test["code"] == "PASS":
                passed += 1
            elif test["code"] == "UNSUPPORTED":
                print(f"skipped: {test['name']}: {test['output'].strip()}")
                skipped += 1
            else:
                print(f"FAILED: {test['name']}")
                failed += 1
    print(f"{passed} passed, {failed} failed, {skipped} skipped")
    return 1 if failed or not passed else 0


if __name__ == "__main__":
    sys.exit(main())
