"""Runs the examples of one page of the manual, in order and in the current folder.

    A block whose first line is a comment with a file's name     is saved as that file.
    A `sh` block                                                 must succeed.
    A `console` block                                            must print what it shows.
    A `text` block                                               is no example.

In what is printed, hashes and line breaks don't count, and `…` stands for any text. A block after
`<!-- test: PATH -->` is left to that test. Any other block is an error.
"""

import re
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

BLOCK = re.compile(r"(?:<!-- test: (\S+) -->\n)?^```(\w*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)
FILE_NAME = re.compile(r"(?://|#|!) ([\w/-]+\.\w+|Makefile)\n")
COMMAND = re.compile(r"^\$ ((?:.*\\\n)*.*)\n", re.MULTILINE)
HASH = re.compile(r"(?<=offloading_)[0-9a-f]+_[0-9a-f]+|(?<![0-9a-f])[0-9a-f]{16}(?![0-9a-f])")
TESTS = Path(__file__).resolve().parents[1] / "lit"
END_OF_STEP = "\n@@ status "


@dataclass(frozen=True)
class Step:
    command: str
    # None if only the status counts.
    shown: str | None = None


def steps_of(test: str, language: str, text: str) -> list[Step]:
    if test:
        if not (TESTS / test).exists():
            sys.exit(f"there is no test {test}")
        return []
    if name := FILE_NAME.match(text):
        return [Step(f"mkdir -p {Path(name[1]).parent}; cat >{name[1]} <<'END'\n{text}END")]
    if language == "sh":
        return [Step(f"set -e\n{text}set +e")]
    if language == "console":
        parts = COMMAND.split(text)[1:]
        return [Step(command, shown or None) for command, shown in zip(parts[::2], parts[1::2])]
    if language != "text":
        sys.exit(f"nothing runs this example:\n{text}")
    return []


def plain(text: str) -> str:
    return " ".join(HASH.sub("HASH", text).split())


def agrees(step: Step, printed: str, status: int) -> bool:
    if step.shown is None:
        return status == 0
    pattern = ".*".join(re.escape(part.strip()) for part in plain(step.shown).split("…"))
    return bool(re.fullmatch(pattern, plain(printed)))


def main() -> int:
    page = Path(sys.argv[1])
    steps = [step for block in BLOCK.findall(page.read_text()) for step in steps_of(*block)]
    # Each step leaves its status for the next, which may show it.
    end = f"status=$?; printf '{END_OF_STEP}%s\\n' $status; (exit $status)"
    script = "".join(f"{step.command}\n{end}\n" for step in steps)
    done = subprocess.run(
        ["bash", "-c", script],
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    )
    *outputs, rest = re.split(END_OF_STEP + r"(\d+)\n", done.stdout)
    results = list(zip(outputs[::2], map(int, outputs[1::2])))
    if len(results) < len(steps):
        results.append((rest + "(the page ends here)", 1))
    failures = [(step, got) for step, got in zip(steps, results) if not agrees(step, *got)]
    for step, (printed, status) in failures:
        print(f"{page.name}: $ {step.command}\ngave status {status}, and printed:\n{printed}")
    return int(bool(failures))


if __name__ == "__main__":
    sys.exit(main())
