"""How the likelihood falls away from the best fit: profile intervals, and surfaces."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
import pandas as pd

from cuelab.modelcore import work
from cuelab.modelcore.errors import check_choice, check_count
from cuelab.modelcore.fitting.descent import descend
from cuelab.modelcore.fitting.diagnostics import log_likelihood_lost
from cuelab.modelcore.fitting.objective import Objective
from cuelab.modelcore.inference.prior import even_points
from cuelab.modelcore.parameters import Scale
from cuelab.modelcore.patterns import Array
from cuelab.modelcore.records import Record
from cuelab.modelcore.simulation import batches

if TYPE_CHECKING:
    from cuelab.modelcore.fitting.result import Fit

DROP = 1.920729  # half the 95th percentile of χ² with one degree of freedom
HALVINGS = 7


class Profiling(NamedTuple):
    objective: Objective
    best: Array
    answers: Array
    axis: int


def _best_of_the_rest(job: Profiling, groups: Array, at: Array, start: Array, scan: bool) -> tuple[Array, Array]:
    """With the axis held `at` a place for each of `groups`, the best other coordinates, and the loss there."""
    space = job.objective.space

    def loss(problems: Array, others: Array) -> Array:
        others = np.broadcast_to(others, (len(problems), *others.shape[1:]))
        held = np.broadcast_to(at[problems, None, None], (*others.shape[:2], 1))
        points = np.concatenate([others[..., : job.axis], held, others[..., job.axis :]], axis=2)
        return job.objective(groups[problems], points)

    problems, starts = np.arange(len(groups)), start[:, None]
    values = loss(problems, starts)
    if space.size == 1:
        return start, values[:, 0]
    if scan and not space.direction:  # far from the estimate, the best of the rest may lie in another valley
        points = even_points(space.size - 1, 32 if space.size == 2 else 128, job.objective.seed)
        scanned = loss(problems, points[None])
        starts = np.concatenate([starts, points[scanned.argmin(axis=1), None]], axis=1)
        values = np.column_stack([values, scanned.min(axis=1)])
    return descend(loss, problems, starts, values, ((2, 40),))[:2]


def _profile(job: Profiling) -> Array:
    """Each group's lowest and highest place on the axis that is within `DROP` of its best, as (groups, 2)."""
    groups, estimate = np.arange(job.objective.count), job.best[:, job.axis]
    grid = np.linspace(0, 1, 7 if job.objective.space.direction else 17)
    places = np.sort(np.column_stack([np.tile(grid, (len(groups), 1)), estimate]), axis=1)
    owner = np.repeat(groups, places.shape[1])
    rest, losses = _best_of_the_rest(job, owner, places.ravel(), np.delete(job.best, job.axis, 1)[owner], True)
    losses, rest = losses.reshape(places.shape), rest.reshape(*places.shape, -1)
    least = losses.min(axis=1)

    def within(losses: Array, groups: Array) -> Array:
        return log_likelihood_lost(job.objective, losses, least[groups], job.answers[groups]) <= DROP

    near = within(losses, groups[:, None]) | (places == estimate[:, None])
    last = places.shape[1] - 1
    edge = np.concatenate([near.argmax(axis=1), last - near[:, ::-1].argmax(axis=1)])
    owner, beyond = np.tile(groups, 2), np.clip(edge + np.repeat([-1, 1], len(groups)), 0, last)
    inside, outside, rest = places[owner, edge], places[owner, beyond], rest[owner, edge]
    ends = np.flatnonzero(inside != outside)
    for _ in range(HALVINGS if len(ends) else 0):
        middle = (inside[ends] + outside[ends]) / 2
        found, losses = _best_of_the_rest(job, owner[ends], middle, rest[ends], False)
        good = within(losses, owner[ends])
        inside[ends[good]], rest[ends[good]], outside[ends[~good]] = middle[good], found[good], middle[~good]
    return ((inside + outside) / 2).reshape(2, -1).T


@dataclass(frozen=True, eq=False, repr=False)
class Intervals(Record):
    """`ends` is (rows of the fit, free numbers, 2), in the search's cube."""

    fit: "Fit"
    ends: Array

    @property
    def title(self) -> str:
        return f"95% profile intervals of {self.fit.model.title}"

    def to_frame(self) -> pd.DataFrame:
        """`note` says where an interval was cut short by the parameter's range."""
        places = {"estimate": self.fit.positions, "low": self.ends[..., 0], "high": self.ends[..., 1]}
        values = {name: self.fit.objective.space.values(place) for name, place in places.items()}
        values["estimate"][self.fit.answers == 0] = np.nan
        notes = np.array(["", "reaches the lower bound", "reaches the upper bound", "covers the whole range"])
        return self.fit.by_parameter(**values, note=notes[(self.ends[..., 0] <= 0) + 2 * (self.ends[..., 1] >= 1)])


def intervals(fit: "Fit", workers: int | None) -> Intervals:
    objective, count = fit.objective, len(fit.objective.space.axes)
    jobs = [
        Profiling(objective.part(some), fit.positions[some], fit.answers[some], axis)
        for axis in range(count)
        for some in batches(objective.group_lengths, objective.space.size**2, 20_000)
    ]
    with work.watching(workers=workers):
        ends = np.concatenate(work.spread(_profile, jobs, "Finding profile intervals"))
    return Intervals(fit, ends.reshape(count, -1, 2).swapaxes(0, 1), seed=fit.seed)


@dataclass(frozen=True, eq=False, repr=False)
class Surface(Record):
    """`lost[j, i]` is how far the log likelihood at the i-th x and j-th y is below the highest on the surface."""

    fit: "Fit"
    scales: dict[str, Scale]  # of x, then y
    lost: Array

    @property
    def title(self) -> str:
        return f"Likelihood surface of {self.fit.model.title}"

    def to_frame(self) -> pd.DataFrame:
        return pd.DataFrame(_grid(self.scales, len(self.lost)) | {"log_likelihood_lost": self.lost.ravel()})


def _grid(scales: dict[str, Scale], side: int) -> dict[str, Array]:
    centres = (np.arange(side) + 0.5) / side
    places = np.meshgrid(centres, centres)
    return {name: scale.value(place.ravel()) for (name, scale), place in zip(scales.items(), places, strict=True)}


def _surface_part(job: tuple[Objective, Array, dict[str, Array]]) -> Array:
    objective, rows, values = job
    rows = np.repeat(rows[:, None], len(next(iter(values.values()))), axis=1)
    for name, column in values.items():
        rows[..., objective.space.learner.place(name)] = column[:, None]
    return objective.of_rows(np.arange(objective.count), rows).sum(axis=0)


def surface(fit: "Fit", x: str, y: str, points: int) -> Surface:
    objective, learner = fit.objective, fit.objective.space.learner
    check_count("points", points, 2, 200)
    for name in (x, y):
        check_choice("parameter for a surface", name, learner.numbers)
    if x == y:
        raise ValueError(f"A surface needs two different parameters, but both are {x}.")
    searched = {axis.label: axis.scale for axis in objective.space.axes}
    declared = learner.parameters
    scales = {name: searched.get(name) or Scale.of(declared[name], *declared[name].usual) for name in (x, y)}
    parts = batches(objective.group_lengths + len(learner.row), points**2, 2_000_000)
    jobs = [(objective.part(some), fit.rows[some], _grid(scales, points)) for some in parts]
    losses = np.sum(work.spread(_surface_part, jobs, "Mapping the likelihood"), axis=0).reshape(points, points)
    return Surface(fit, scales, log_likelihood_lost(objective, losses, losses.min(), fit.answers.sum()), seed=fit.seed)
