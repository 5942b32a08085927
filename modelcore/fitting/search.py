"""The search for the best parameters: scan the whole range, then descend from the best valleys.

Many problems, such as one per person, advance in step, so that each call to the engine is large.
"""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from cuelab.modelcore.fitting.descent import Loss, descend
from cuelab.modelcore.fitting.space import Space
from cuelab.modelcore.patterns import Array


@dataclass(frozen=True)
class Plan:
    scan: int  # points to try
    rounds: tuple[tuple[int, int], ...]  # in turn: how many of the best starts go on, and for how many steps


GRID_SIDES = {1: 64, 2: 16, 3: 8}


def plan_for(space: Space) -> Plan:
    if space.size in GRID_SIDES:
        return Plan(GRID_SIDES[space.size] ** space.size, ((2 + space.size, 60),))
    if not space.direction:
        return Plan(256 * min(space.size, 8), ((16, 8), (4, 150)))
    return Plan(1024, ((24, 12), (8, 30), (2, 150)))


def search(loss: Loss, problems: Array, space: Space, seed: int) -> tuple[Array, Array, Array]:
    """For each problem: the best point of the cube, its loss, and whether the descent to it came to rest."""
    if not space.size:
        nothing = np.empty((len(problems), 0))
        return nothing, loss(problems, nothing[:1, None])[:, 0], np.ones(len(problems), bool)
    plan = plan_for(space)
    points, neighbours = _scan_points(space.size, plan.scan, seed)
    points = space.from_uniform(points)
    scanned = loss(problems, points[None])
    if neighbours is not None:  # one start for each valley
        scanned = np.where(scanned <= scanned[:, neighbours].min(axis=2), scanned, np.inf)
    order = np.argsort(scanned, axis=1, kind="stable")[:, : plan.rounds[0][0]]
    return descend(loss, problems, points[order], np.take_along_axis(scanned, order, axis=1), plan.rounds)


@lru_cache(maxsize=16)
def _scan_points(size: int, count: int, seed: int) -> tuple[Array, Array | None]:
    """A grid that includes the walls, with each point's neighbours; or in many dimensions, random points."""
    if size not in GRID_SIDES:
        return np.random.default_rng(seed).random((count, size)), None
    shape = (GRID_SIDES[size],) * size
    cells = np.indices(shape).reshape(size, -1)
    moves = np.hstack([np.eye(size, dtype=int), -np.eye(size, dtype=int)])
    neighbours = np.ravel_multi_index(tuple(cells[:, :, None] + moves[:, None, :]), shape, mode="clip")
    return cells.T / (shape[0] - 1), neighbours
