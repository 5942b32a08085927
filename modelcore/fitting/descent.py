"""Local descent inside the unit cube, from many starts at once.

Each step goes in the Newton direction, and tries several lengths side by side. With few parameters the
curvature is measured; with many it is built up from the gradients (BFGS).
"""

from collections.abc import Callable, Sequence
from functools import cache

import numpy as np

from cuelab.modelcore.patterns import Array

# Given problems (n,) and points (1 or n, k, size), the losses (n, k)
Loss = Callable[[Array, Array], Array]

LENGTHS = np.array([4, 2, 1, 0.5, 0.2, 0.05, 0.01, 0.001])
LONGEST_STEP = 0.1
MEASURED_UP_TO = 6
TOLERANCE = 1e-8


def descend(
    loss: Loss, problems: Array, starts: Array, values: Array, rounds: Sequence[tuple[int, int]]
) -> tuple[Array, Array, Array]:
    """`starts` is (problems, starts, size) and `values` their losses; a start with an infinite loss is unused.

    Gives each problem's best point, its loss, and whether it came to rest.
    """
    count, each, size = starts.shape
    owner, point, value = np.repeat(problems, each), starts.reshape(-1, size).copy(), values.ravel().copy()
    moving = np.isfinite(value)
    stepper = _Newton(loss) if size <= MEASURED_UP_TO else _QuasiNewton(loss, len(point), size)
    idle = np.zeros(len(point), int)
    for kept, steps in rounds:
        rank = np.argsort(np.argsort(value.reshape(count, each), axis=1, kind="stable"), axis=1).ravel()
        for _ in range(steps):
            live = np.flatnonzero(moving & (rank < kept))
            if not len(live):
                break
            step = stepper.step(live, owner[live], point[live], value[live])
            step *= LONGEST_STEP / np.maximum(np.abs(step).max(axis=1, keepdims=True), LONGEST_STEP)
            tried = np.clip(point[live, None] + LENGTHS[:, None] * step[:, None], 0, 1)
            losses = loss(owner[live], tried)
            best = np.arange(len(live)), losses.argmin(axis=1)
            gain = value[live] - losses[best]
            better = gain > 0
            point[live[better]], value[live[better]] = tried[best][better], losses[best][better]
            idle[live] = np.where(gain > TOLERANCE * (0.01 + np.abs(value[live])), 0, idle[live] + 1)
            moving[live] = idle[live] < stepper.patience
    winner = np.arange(count) * each + value.reshape(count, each).argmin(axis=1)
    return point[winner], value[winner], ~moving[winner] & np.isfinite(value[winner])


def _unblocked(point: Array, gradient: Array) -> Array:
    return ~((point <= 0) & (gradient > 0) | (point >= 1) & (gradient < 0))


@cache
def _stencil(size: int) -> Array:
    axes, (i, j) = np.eye(size), np.triu_indices(size, 1)
    return np.vstack([np.zeros(size), axes, -axes, axes[i] + axes[j]])


def slope_and_curvature(loss: Loss, problems: Array, point: Array, h: float = 2e-5) -> tuple[Array, Array]:
    """The gradient and Hessian by finite differences, taken just inside the cube."""
    size = point.shape[1]
    centre = np.clip(point, h, 1 - h)
    values = loss(problems, centre[:, None] + h * _stencil(size))
    values = np.where(np.isfinite(values).all(axis=1, keepdims=True), values, 0.0)
    rise = values[:, 1:] - values[:, :1]
    up, down, diagonal = rise[:, :size], rise[:, size : 2 * size], rise[:, 2 * size :]
    hessian, (i, j) = np.empty((len(point), size, size)), np.triu_indices(size, 1)
    hessian[:, range(size), range(size)] = (up + down) / h**2
    hessian[:, i, j] = hessian[:, j, i] = (diagonal - up[:, i] - up[:, j]) / h**2
    return (up - down) / (2 * h) + np.einsum("nij,nj->ni", hessian, point - centre), hessian


class _Newton:
    patience = 1

    def __init__(self, loss: Loss) -> None:
        self.loss = loss

    def step(self, live: Array, problems: Array, point: Array, value: Array) -> Array:
        gradient, hessian = slope_and_curvature(self.loss, problems, point)
        free = _unblocked(point, gradient)
        curvature, axes = np.linalg.eigh(hessian * free[:, :, None] * free[:, None, :])
        slope = np.einsum("nij,ni->nj", axes, gradient * free)
        # Where the surface is flat or curves down, go downhill by a bounded amount.
        along = slope / np.maximum(np.maximum(np.abs(curvature), np.abs(slope) / LONGEST_STEP), 1e-12)
        return -np.einsum("nij,nj->ni", axes, along) * free


class _QuasiNewton:
    patience = 2

    def __init__(self, loss: Loss, count: int, size: int) -> None:
        self.loss = loss
        self.inverse = np.zeros((count, size, size))  # of the Hessian; all zeros until a step has been taken
        self.point, self.gradient = np.full((count, size), np.nan), np.zeros((count, size))

    def step(self, live: Array, problems: Array, point: Array, value: Array) -> Array:
        identity, h = np.eye(point.shape[1]), np.where(point > 0.5, -1e-8, 1e-8)
        gradient = (self.loss(problems, point[:, None] + h[:, None] * identity) - value[:, None]) / h
        gradient = np.where(np.isfinite(gradient), gradient, 0.0)
        free = _unblocked(point, gradient)
        s, y = np.nan_to_num(point - self.point[live]), (gradient - self.gradient[live]) * free
        sy, yy = (s * y).sum(axis=1), (y * y).sum(axis=1)
        curved = sy > 1e-14
        rho = np.where(curved, 1 / np.where(curved, sy, 1), 0)[:, None]

        inverse = self.inverse[live]
        inverse[~s.any(axis=1)] = 0  # the last step failed: forget, and go straight downhill
        fresh = curved & (inverse[:, 0, 0] == 0)
        inverse[fresh] = (sy[fresh] / yy[fresh])[:, None, None] * identity
        hy = np.einsum("nij,nj->ni", inverse, y)
        u = rho * (0.5 * (1 + rho * (y * hy).sum(axis=1, keepdims=True)) * s - hy)
        update = s[:, :, None] * u[:, None, :]
        inverse += update + update.swapaxes(1, 2)
        self.inverse[live], self.point[live], self.gradient[live] = inverse, point, gradient

        gradient = gradient * free
        downhill = gradient * 0.1 * LONGEST_STEP / np.maximum(np.abs(gradient).max(axis=1, keepdims=True), 1e-300)
        return -np.where(inverse[:, :1, 0] == 0, downhill, np.einsum("nij,nj->ni", inverse, gradient)) * free
