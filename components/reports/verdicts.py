"""The body of the report on the papers, with a count of the figures that match."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from cuelab.components.reports.document import Document

CLOSE = 0.05  # in accuracy or agreement


@dataclass
class Verdicts:
    seed: int
    # Each check's name, its basis, and whether each of its figures matches
    checks: list[tuple[str, str, list[bool]]] = field(default_factory=list)
    differences: list[str] = field(default_factory=list)
    body: Document = field(default_factory=lambda: Document(""))

    def judge(
        self, name: str, basis: str, table: pd.DataFrame, matches: Any, formats: dict[str, str] | None = None
    ) -> None:
        """Show a table with a verdict on each row, and keep the count for the summary."""
        matches = np.asarray(matches, bool)
        self.checks.append((name, basis, list(matches)))
        self.body.table(table.assign(Verdict=np.where(matches, "matches", "differs")), formats, ~matches)
