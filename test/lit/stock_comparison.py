"""A lit format for programs that stock Clang gets wrong, which shows that it does.

Each test has a `STOCK-FAILS:` line with some major versions. With those it runs once more, with
stock Clang for %cc and %cxx, and must then fail.
"""

import copy
import re
from pathlib import Path
from typing import Any

from lit import Test  # type: ignore[import]
from selection import SelectedTests


class StockComparison(SelectedTests):
    def execute(self, test: Any, lit_config: Any) -> Any:
        text = Path(test.getSourcePath()).read_text(errors="replace")
        line = re.search(r"STOCK-FAILS:((?: \d+)+)", text)
        if not line:
            return Test.Result(Test.FAIL, "Add STOCK-FAILS: MAJOR..., or move it to unchanged/.\n")
        result = super().execute(test, lit_config)
        if result.code != Test.PASS or str(test.config.clang_major) not in line[1].split():
            return result

        stock = [("%cc", "%stock_cc"), ("%cxx", "%stock_cxx")]
        test.config = copy.copy(test.config)
        test.config.substitutions = stock + test.config.substitutions
        if super().execute(test, lit_config).code == Test.FAIL:
            return result
        return Test.Result(Test.FAIL, "This passes with stock Clang too.\n")
