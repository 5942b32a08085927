"""Learning curves: accuracy over trials, for people and, smoothed in the same way, for models."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from cuelab.modelcore.errors import DataError, check_count
from cuelab.modelcore.patterns import Array
from cuelab.modelcore.records import Record
from cuelab.modelcore.trials import Trials, need_trials

Z95 = 1.959964


@dataclass(frozen=True, eq=False, repr=False)
class Curve(Record):
    """Accuracy in windows of `width` trials, for each condition or, if `pooled`, for all together.

    A published curve has its own `printed` accuracies, and `data` holds seeded orders for models to run on.
    """

    data: Trials
    width: int = 16
    trailing: bool = False
    pooled: bool = False
    printed: Array | None = None
    name: str = ""
    credit: str = ""

    @property
    def title(self) -> str:
        return f"Learning curve of {self.name or self.data.title}"

    @property
    def counts_finished(self) -> bool:
        """Whether people who reached the criterion, and so stopped, count as correct from then on."""
        return self.data.stops_at_criterion

    @cached_property
    def _conditions(self) -> tuple[Array, Array]:
        if self.pooled:
            return np.zeros(len(self.data.runs), np.int64), np.array(["all"])
        group, keys = self.data.groups(["condition"])
        return group, keys["condition"].to_numpy()

    @cached_property
    def _ends(self) -> Array:
        longest = int(self.data.lengths.max())
        if self.trailing:
            return np.arange(1, longest + 1)
        return np.minimum(np.arange(self.width, longest + self.width, self.width), longest)

    @cached_property
    def _starts(self) -> Array:
        return np.maximum(self._ends - self.width, 0) if self.trailing else np.arange(len(self._ends)) * self.width

    @cached_property
    def _scored(self) -> Array:
        data = self.data
        return (data.outcome >= 0) & (data.answered if data.answered.any() else True)

    def _adder(self, group: Array) -> Any:
        """A matrix that adds the scored rows up by group of runs and place in the run."""
        data, longest = self.data, self._ends[-1]
        place = group[data.run_of_row] * longest + data.position
        shape = ((group.max() + 1) * longest, len(data))
        return sparse.csc_array((self._scored.astype(float), place, np.arange(len(data) + 1)), shape)

    def _windows(self, by_place: Array) -> Array:
        """Sums by (group, place, …) as sums by (group, window, …)."""
        by_place = by_place.reshape(-1, self._ends[-1], *by_place.shape[1:])
        running = np.concatenate([np.zeros_like(by_place[:, :1]), np.cumsum(by_place, axis=1)], axis=1)
        return running[:, self._ends] - running[:, self._starts]

    def _finished(self, group: Array) -> Array:
        """The trials in each window that were not given because the person had learned."""
        ended = np.zeros((group.max() + 1, self._ends[-1] + 1))
        np.add.at(ended, (group, self.data.lengths), float(self.counts_finished))
        return self._windows(np.cumsum(ended, axis=1)[:, :-1].ravel())

    @cached_property
    def _totals(self) -> tuple[Any, Array, Array, Array]:
        add, finished = self._adder(self._conditions[0]), self._finished(self._conditions[0]).ravel()
        tries = self._windows(add @ np.ones(len(self.data))).ravel() + finished
        points = np.flatnonzero(tries > 0)
        if not len(points):
            raise DataError("A learning curve needs trials with both an answer and an outcome, and these have none.")
        # The chance of being right is p where the outcome is 1, and 1 − p where it is 0.
        sure_hits = self._windows(add @ (self.data.outcome == 0).astype(float)).ravel() + finished
        return add * (2.0 * self.data.outcome - 1), points, sure_hits[points], tries[points]

    def expected(self, chances: Array) -> Array:
        """The curve of a learner with these P(answer 1), one per trial. Several learners may stand in columns."""
        signed, points, sure_hits, tries = self._totals
        hits = self._windows(signed @ chances).reshape(-1, *chances.shape[1:])[points]
        return ((hits.T + sure_hits) / tries).T

    def scatter(self, chances: Array) -> Array:
        """The standard deviation that coin-flip noise alone gives the curve of such learners."""
        signed, points, _, tries = self._totals
        variance = (2.0 * self.data.outcome - 1) * chances * (1 - chances)
        return np.sqrt(np.maximum(self._windows(signed @ variance).ravel()[points], 0)) / tries

    @cached_property
    def accuracy(self) -> Array:
        if self.printed is not None:
            return self.printed
        return self.expected(np.nan_to_num(need_trials(self.data, answers=True).response))

    @cached_property
    def points(self) -> pd.DataFrame:
        """Each point's condition, and the first and last trial of its window."""
        condition, window = np.divmod(self._totals[1], len(self._ends))
        first, last = self._starts[window] + 1, self._ends[window]
        return pd.DataFrame({"condition": self._conditions[1][condition], "first_trial": first, "trial": last})

    def to_frame(self) -> pd.DataFrame:
        """`low` and `high` bound a 95% interval: over people, or binomial for one person."""
        frame = self.points.assign(accuracy=self.accuracy)
        if self.printed is not None:
            return frame
        person, keys = self.data.groups(["subject"] if self.pooled else ["subject", "condition"])
        condition_of = np.zeros(len(keys), np.int64)
        condition_of[person] = self._conditions[0]
        add, finished = self._adder(person), self._finished(person)
        given = self._windows(add @ np.ones(len(self.data)))
        hits = self._windows(add @ (1 - np.abs(np.nan_to_num(self.data.response) - self.data.outcome))) + finished
        own = pd.DataFrame(hits / np.where(given + finished > 0, given + finished, np.nan)).groupby(condition_of)
        points, tries = self._totals[1], self._totals[3]
        error = own.sem().to_numpy().ravel()[points]
        people = pd.DataFrame(given > 0).groupby(condition_of).sum().to_numpy().ravel()[points]
        low, high = np.where(np.isnan(error), wilson(self.accuracy, tries), self.accuracy + Z95 * error * [[-1], [1]])
        return frame.assign(low=np.maximum(low, 0), high=np.minimum(high, 1), people=people)

    def in_full(self) -> "Curve":
        """The same points, for models that play every run to the end, repeating its trials if it stopped early."""
        data, longest = self.data, int(self.data.lengths.max())
        rows = (data.bounds[:-1, None] + np.arange(longest) % data.lengths[:, None]).ravel()
        whole = replace(
            data,
            bounds=np.arange(len(data.runs) + 1) * longest,
            trial=np.tile(np.arange(1, longest + 1), len(data.runs)),
            pattern=data.pattern[rows],
            outcome=data.outcome[rows],
            response=np.full(len(rows), np.nan),
            extras=pd.DataFrame(),
        )
        return replace(self, data=whole, printed=self.accuracy, name=data.name, credit=data.credit)


def wilson(share: Array, count: Array) -> Array:
    """The ends of Wilson's 95% interval for a share of `count` answers."""
    half = Z95 * np.sqrt(np.maximum(share * (1 - share), 0) * count + Z95**2 / 4)
    return (share * count + Z95**2 / 2 + np.stack([-half, half])) / (count + Z95**2)


def learning_curve(data: Trials, *, window: int = 16, trailing: bool = False, pooled: bool = False) -> Curve:
    """Accuracy in blocks of `window` trials, or in a trailing window. Each condition has a curve, unless `pooled`."""
    check_count("window", window, 1, 100_000)
    return Curve(need_trials(data), window, trailing, pooled, settings={"window": window, "trailing": trailing})
