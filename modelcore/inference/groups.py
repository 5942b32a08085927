"""Fitted parameters by group, such as amnesic against control."""

from dataclasses import dataclass
from itertools import combinations
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from cuelab.modelcore.records import Record

if TYPE_CHECKING:
    from cuelab.modelcore.fitting.result import Fit

MOST_GROUPS = 20


@dataclass(frozen=True, eq=False, repr=False)
class Groups(Record):
    """`people` has a row per parameter, group and subject: the median of that person's runs."""

    fit: "Fit"
    people: pd.DataFrame

    @property
    def title(self) -> str:
        return f"Parameters of {self.fit.model.title} by {self.settings['key']}"

    def to_frame(self) -> pd.DataFrame:
        """Each group's median, and a 95% interval for it that assumes no shape of distribution (six people or more)."""
        from scipy import stats  # slow to import

        rows = []
        for (parameter, group), own in self.people.groupby(["parameter", "group"], sort=False)["value"]:
            values = np.sort(own)
            rank = int(stats.binom.ppf(0.025, len(values), 0.5))
            low, high = (values[rank - 1], values[-rank]) if rank else (np.nan, np.nan)
            rows.append((parameter, group, len(values), np.median(values), low, high))
        return pd.DataFrame(rows, columns=["parameter", self.settings["key"], "people", "median", "low", "high"])

    def tests(self) -> pd.DataFrame:
        """A rank test for each parameter and pair of groups. `p_holm` allows for all the tests in the table."""
        rows, logarithmic = [], {axis.label: axis.scale.log for axis in self.fit.objective.space.axes}
        for parameter, own in self.people.groupby("parameter", sort=False):
            groups = {group: each.set_index("subject")["value"] for group, each in own.groupby("group", sort=False)}
            for a, b in combinations(groups, 2):
                rows.append((parameter, a, b, *_rank_test(groups[a], groups[b], logarithmic[parameter])))
        table = pd.DataFrame(rows, columns=["parameter", "first", "second", "test", "people", "p"])
        ranked = table["p"].dropna().astype(float).sort_values()
        return table.assign(p_holm=(ranked * np.arange(len(ranked), 0, -1)).cummax().clip(upper=1))

    def tables(self) -> dict[str, pd.DataFrame]:
        return {"medians": self.to_frame(), "tests": self.tests()}


def _rank_test(a: pd.Series, b: pd.Series, logarithmic: bool) -> tuple[str, int, Any]:
    from scipy import stats

    both = a.index.intersection(b.index)
    if 2 * len(both) < min(len(a), len(b)):
        a, b = a.drop(both), b.drop(both)
        name = "Mann–Whitney" + (", without those in both" if len(both) else "")
        return name, len(a) + len(b), stats.mannwhitneyu(a, b).pvalue
    change = np.log(a[both] / b[both]) if logarithmic and min(a.min(), b.min()) > 0 else a[both] - b[both]
    return "Wilcoxon, on those in both", len(both), stats.wilcoxon(change).pvalue if change.any() else 1.0
