"""What a fit minimises: the loss of each group of runs, or the distance from a learning curve."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from cuelab.modelcore.analysis.curves import Curve
from cuelab.modelcore.engine import run
from cuelab.modelcore.engine.loop import FLOOR, LOG_LOSS, SQUARED_ERROR, Sequences
from cuelab.modelcore.fitting.sharing import losses_of_runs
from cuelab.modelcore.fitting.space import Space
from cuelab.modelcore.patterns import Array
from cuelab.modelcore.simulation import CELLS_AT_ONCE, batches, draws_per_run, group_chances
from cuelab.modelcore.trials import ranges


def trial_losses(chances: Array, target: Array, kind: int) -> Array:
    """Each trial's loss, as the trial loop adds it up; 0 where the target is NaN."""
    miss = np.abs(chances - target)
    return np.where(np.isnan(target), 0.0, -np.log(np.maximum(1 - miss, FLOOR)) if kind == LOG_LOSS else miss**2)


@dataclass(frozen=True, eq=False)
class Objective:
    """Each group of runs shares one set of parameters, and is one problem for the search."""

    space: Space
    trials: Sequences
    group: Array  # of each run
    kind: int
    seed: int = 0
    curve: Curve | None = None  # if given, there is one group, and its loss is the squared distance from this

    @cached_property
    def _members(self) -> tuple[Array, Array, Array]:
        sizes = np.bincount(self.group)
        return np.argsort(self.group, kind="stable"), np.cumsum(sizes) - sizes, sizes

    @property
    def count(self) -> int:
        return len(self._members[2])

    @cached_property
    def lengths(self) -> Array:
        return np.diff(self.trials.bounds)

    @property
    def group_lengths(self) -> Array:
        return np.bincount(self.group, self.lengths).astype(np.int64)

    @cached_property
    def group_of_row(self) -> Array:
        return np.repeat(self.group, self.lengths)

    def runs_of(self, groups: Array) -> Array:
        members, starts, sizes = self._members
        return members[ranges(starts[groups], sizes[groups])]

    def rows_of(self, groups: Array) -> Array:
        runs = self.runs_of(groups)
        return ranges(self.trials.bounds[runs], self.lengths[runs])

    def part(self, groups: Array) -> "Objective":
        """These groups alone, numbered from 0: all that a worker needs."""
        if np.array_equal(groups, np.arange(self.count)):
            return self
        runs, rows, trials = self.runs_of(groups), self.rows_of(groups), self.trials
        own = {name: getattr(trials, name)[rows] for name in ("pattern", "outcome", "answer", "target")}
        trials = trials._replace(bounds=np.concatenate([[0], np.cumsum(self.lengths[runs])]), **own)
        return replace(self, trials=trials, group=np.repeat(np.arange(len(groups)), self._members[2][groups]))

    def __call__(self, groups: Array, positions: Array) -> Array:
        return self.of_rows(groups, self.space.rows(positions))

    def of_rows(self, groups: Array, rows: Array) -> Array:
        """The loss of each group (rows) under each parameter set (columns); `rows` is (1 or groups, sets, columns)."""
        if self.curve is not None or self.space.averaged:
            each = np.broadcast_to(rows, (len(groups), *rows.shape[1:]))
            losses = np.stack([self._through_chances(groups[[i]], each[i]) for i in range(len(groups))])
        elif len(self.group) == self.count:
            losses = losses_of_runs(self.space.learner, rows, self.trials, self._members[0][groups], self.kind)
        else:
            sizes = self._members[2][groups]
            rows = rows if len(rows) == 1 else np.repeat(rows, sizes, axis=0)
            by_run = losses_of_runs(self.space.learner, rows, self.trials, self.runs_of(groups), self.kind)
            losses = np.add.reduceat(by_run, np.cumsum(sizes) - sizes)
        return np.where(np.isnan(losses), np.inf, losses)

    def _group_chances(self, group: Array, rows: Array) -> Array:
        learner, runs = self.space.learner, self.runs_of(group)
        if self.space.averaged:
            return group_chances(learner, rows, self.trials, runs, self.seed)
        return run.chances(learner, rows[None], self.trials, runs)

    def _through_chances(self, group: Array, rows: Array) -> Array:
        target = self.trials.target[self.rows_of(group), None]
        cells = len(target) * draws_per_run(self.space.learner, len(self.runs_of(group)))
        at_once, losses = 8 * max(1, CELLS_AT_ONCE // (8 * cells)), []
        for first in range(0, len(rows), at_once):
            chances = self._group_chances(group, rows[first : first + at_once])
            if self.curve is None:
                losses.append(trial_losses(chances, target, self.kind).sum(axis=0))
            else:
                misses = trial_losses(self.curve.expected(chances), self.curve.accuracy[:, None], SQUARED_ERROR)
                losses.append(misses.sum(axis=0))
        return np.concatenate(losses)

    def chances(self, rows: Array) -> Array:
        """P(answer 1) on every trial, given a row of parameters for each group."""
        learner = self.space.learner
        if not self.space.averaged:
            parts = batches(self.lengths, 1)
            return np.concatenate(
                [run.chances(learner, rows[self.group[r], None], self.trials, r)[:, 0] for r in parts]
            )
        chances = np.empty(len(self.trials.pattern))
        for group in np.arange(self.count)[:, None]:
            chances[self.rows_of(group)] = self._group_chances(group, rows[group])[:, 0]
        return chances
