"""The search for the best parameters: scan the whole range, then descend from the best valleys.

Many problems, such as one per person, advance in step, so that each call to the engine is large.
"""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from cuelab.modelcore.fitting.descent import MEASURED_UP_TO, Loss, descend
from cuelab.modelcore.fitting.space import Space
from cuelab.modelcore.patterns import Array


@dataclass(frozen=True)
class Plan:
    scan: int  # points to try
    rounds: tuple[tuple[int, int], ...]  # in turn: how many of the best starts go on, and for how many steps
    hope: float = np.inf  # see `descend`; only starts from a grid are near enough to their floors to be judged early
    generations: int = 0  # of evolution before the descent, for surfaces with steps in them
    attempts: int = 1  # searches from different scans, which can run on different cores
    cost: int = 1  # against the other plans, for cutting the work into shares


GRID_SIDES = {1: 64, 2: 16, 3: 8}
POPULATION = 32
MARGIN = 0.25  # a valley is worth descending if its loss is within this share of the best,
LOW_SHARE = 0.25  # or is among this share of the lowest on the grid


def plan_for(space: Space) -> Plan:
    if space.size in GRID_SIDES:
        return Plan(GRID_SIDES[space.size] ** space.size, ((4 * space.size, 150),), hope=10)
    if not space.direction and space.size <= MEASURED_UP_TO:
        return Plan(8192, ((16, 6), (4, 80)), generations=100, attempts=2, cost=5)
    if not space.direction:
        return Plan(256 * min(space.size, 8), ((64, 24), (12, 300)))
    return Plan(1024, ((16, 12), (6, 22), (2, 30), (1, 200)), attempts=2)


def search(loss: Loss, problems: Array, space: Space, seed: int) -> tuple[Array, Array, Array]:
    """For each problem: the best point of the cube, its loss, and whether the descent to it came to rest."""
    if not space.size:
        nothing = np.empty((len(problems), 0))
        return nothing, loss(problems, nothing[:1, None])[:, 0], np.ones(len(problems), bool)
    plan = plan_for(space)
    if space.size in GRID_SIDES:
        starts, values = _grid_starts(loss, problems, space, plan)
    else:
        starts, values = _random_starts(loss, problems, space, plan, seed)
    if plan.generations:
        evolved, losses = _evolved(loss, problems, starts, values, plan.generations, seed)
        best = np.arange(len(problems)), losses.argmin(axis=1)
        starts, values = np.hstack([evolved[best][:, None], starts]), np.column_stack([losses[best], values])
    return descend(loss, problems, starts, values, plan.rounds, plan.hope)


def _grid_starts(loss: Loss, problems: Array, space: Space, plan: Plan) -> tuple[Array, Array]:
    """The lowest point of each valley that is worth descending."""
    points, neighbours = _grid(space.size)
    points = space.from_uniform(points)
    scanned = loss(problems, points[None])
    best, low = np.sort(scanned, axis=1)[:, [0, int(LOW_SHARE * plan.scan)]].T
    limit = np.maximum(best + MARGIN * np.abs(best), low)[:, None]
    scanned = np.where(scanned <= np.minimum(scanned[:, neighbours].min(axis=1), limit), scanned, np.inf)
    chosen = np.argsort(scanned, axis=1, kind="stable")[:, : plan.rounds[0][0]]
    return points[chosen], np.take_along_axis(scanned, chosen, axis=1)


@lru_cache(maxsize=len(GRID_SIDES))
def _grid(size: int) -> tuple[Array, Array]:
    """A grid that includes the walls, and each point's neighbours, as a column."""
    side = GRID_SIDES[size]
    cells = np.indices((side,) * size).reshape(size, 1, -1)
    moves = np.hstack([np.eye(size, dtype=int), -np.eye(size, dtype=int)])[:, :, None]
    # A point on a wall is compared along the wall only, because narrow valleys hide between a wall and the next row.
    inside = (cells > 0) & (cells < side - 1)
    return cells[:, 0].T / (side - 1), np.ravel_multi_index(tuple(cells + moves * inside), (side,) * size)


def _random_starts(loss: Loss, problems: Array, space: Space, plan: Plan, seed: int) -> tuple[Array, Array]:
    """The best random point in each band of the last free number, so that the starts are not all of one kind."""
    points = space.from_uniform(np.random.default_rng(seed).random((plan.scan, space.size)))
    points = points[np.argsort(points[:, len(space.axes) - 1])]
    scanned, bands = loss(problems, points[None]), POPULATION if plan.generations else plan.rounds[0][0]
    chosen = scanned.reshape(len(problems), bands, -1).argmin(axis=2) + np.arange(0, plan.scan, plan.scan // bands)
    return points[chosen], np.take_along_axis(scanned, chosen, axis=1)


def _evolved(
    loss: Loss, problems: Array, points: Array, values: Array, generations: int, seed: int
) -> tuple[Array, Array]:
    """Differential evolution: each point tries a step toward a good one, plus the difference of two others."""
    random, own = np.random.default_rng([seed, 1]), np.arange(len(problems))[:, None]
    for _ in range(generations):
        good = points[
            own, np.argsort(values, axis=1, kind="stable")[:, random.integers(POPULATION // 4, size=POPULATION)]
        ]
        difference = points[:, random.permutation(POPULATION)] - points[:, random.permutation(POPULATION)]
        tried = np.clip(points + random.uniform(0.4, 1, (POPULATION, 1)) * (good - points + difference), 0, 1)
        losses = loss(problems, tried)
        points, values = np.where((losses < values)[..., None], tried, points), np.minimum(losses, values)
    return points, values
