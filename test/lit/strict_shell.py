"""A lit format in which a failing command fails its test wherever it stands.

lit's own joins the RUN lines with `&&`, and bash ignores `set -e` in such a list, even inside its
loops. Here each RUN line is a line of a script. Only a condition, or the left of `||`, may fail.
"""

import inspect
import re
import shlex
import subprocess
from pathlib import Path
from typing import Any

from lit import Test, TestRunner, formats  # type: ignore[import]

# `exit` leaves only a subshell, such as a $(...) whose status nobody reads. The file outlives it.
PRELUDE = (
    "set -eE -o pipefail; "
    '_check() {{ (($1 == 0)) || {{ echo "line $2: status $1" >> {failures}; exit "$1"; }}; }}; '
    "trap '_check $? $LINENO' ERR; "
    "exec {{BASH_XTRACEFD}}>&2; PS4='+ line $LINENO: '; set -x; "
)
TRACE_OF_PASSED_CHECK = re.compile(r"^\++ line \d+: (_check 0 \d+|\(\( 0 == 0 \)\))\n", re.M)

CODE_TOKEN = re.compile(
    r"""\s+ | && | \|\|
      | \[\[\s.*?\s\]\] | \$?\(\((?:[^()]|\([^()]*\))*\)\)  # && and ! mean something else in these
      | (?:\\. | '[^']*' | \$'(?:\\.|[^'])*' | \$(?!\() | [^\s;&|()"'\\$])+
      | \$\( | .""",
    re.VERBOSE,
)
STRING_TOKEN = re.compile(r"\\.|\$\(|.")
CONDITION_STARTS = {"if", "elif", "while", "until"}
CONDITION_ENDS = {"then", "do"}
SEPARATORS = {";", "&", "|", "&&", "||", "(", "$(", ")"}
KEYWORDS = CONDITION_STARTS | CONDITION_ENDS | {"else", "{", "!", "time"}


def harden(line: str) -> str:
    """Deals with the two forms that escape `set -e` outside a condition: `a && b` and `! a`."""
    result = ""
    nesting = ["("]
    starts_command, in_condition = True, False
    while line:
        in_string = nesting[-1] == '"'
        match = (STRING_TOKEN if in_string else CODE_TOKEN).match(line)
        assert match
        token, line = match.group(), line[match.end():]

        if token == '"' and in_string or token == ")" and not in_string and len(nesting) > 1:
            nesting.pop()
        elif token in ('"', "$(") or token == "(" and not in_string:
            nesting.append(token)
        elif in_string or token.isspace():
            result += token
            continue

        keyword = token if starts_command and token in KEYWORDS else None
        if keyword in CONDITION_STARTS | CONDITION_ENDS:
            in_condition = keyword in CONDITION_STARTS
        if keyword == "!" and not in_condition:
            raise ValueError("bash ignores the status of `! command`; write `not command`")
        starts_command = keyword is not None or token in SEPARATORS
        # The check is for a function that a condition calls, where `set -e` is off.
        result += "; _check $? $LINENO;" if token == "&&" and not in_condition else token
    return result


def make_script(run_lines: list[str], failures: Path) -> str:
    """Each command keeps the line number that it has in the test."""
    script = PRELUDE.format(failures=shlex.quote(str(failures)))
    for line in run_lines:
        match = re.fullmatch(r"%dbg\(RUN: at line (\d+)\)(.*)", line.strip())
        if not match:
            raise ValueError(f"lit gave no line number for: {line}")
        script += "\n" * (int(match[1]) - 1 - script.count("\n")) + harden(match[2]) + "\n"
    return script


def substitute(test: Any, run_lines: list[Any]) -> list[str]:
    substitutions = TestRunner.getDefaultSubstitutions(test, *TestRunner.getTempPaths(test))
    options = {}
    # lit 15 added %if.
    if "conditions" in inspect.signature(TestRunner.applySubstitutions).parameters:
        options["conditions"] = dict.fromkeys(test.config.available_features, True)
    return list(TestRunner.applySubstitutions(run_lines, substitutions, **options))


class StrictShell(formats.ShTest):  # type: ignore[misc]
    def execute(self, test: Any, lit_config: Any) -> Any:
        if test.config.unsupported:
            return Test.Result(Test.UNSUPPORTED, "Test is unsupported")
        run_lines = TestRunner.parseIntegratedTestScript(test)
        if isinstance(run_lines, Test.Result):
            return run_lines

        base = TestRunner.getTempPaths(test)[1]
        script, failures = Path(f"{base}.script"), Path(f"{base}.failures")
        script.parent.mkdir(parents=True, exist_ok=True)
        failures.write_text("")
        try:
            script.write_text(make_script(substitute(test, run_lines), failures))
        except ValueError as error:
            return Test.Result(Test.FAIL, f"{error}\n")

        run = subprocess.run(
            ["bash", script],
            cwd=Path(test.getExecPath()).parent,
            env=test.config.environment,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            errors="replace",
        )
        failed = failures.read_text()
        code = Test.FAIL if failed or run.returncode else Test.PASS
        output = TRACE_OF_PASSED_CHECK.sub("", run.stdout)
        return Test.Result(code, f"{output}\n{failed}{script} ended with {run.returncode}\n")
