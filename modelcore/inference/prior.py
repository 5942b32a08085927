"""Priors over a model's free parameters, on a normal scale z: a parameter's place in its range is Φ(z).

The stated prior is z ~ N(0, I): even over each range, on the scale of its slider, with directions even over the
sphere. A learned prior is the normal distribution of z that best explains other people's answers.
"""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from scipy.special import ndtr, ndtri, softmax, xlogy

from cuelab.modelcore.engine import run
from cuelab.modelcore.engine.loop import FLOOR
from cuelab.modelcore.fitting.objective import Objective
from cuelab.modelcore.fitting.space import DIRECTION, Space
from cuelab.modelcore.patterns import Array

UNLIKE_THE_OTHERS = 16  # one learner in this many comes from the stated prior, so that nobody is ruled out
IMAGINED_RUNS = 1.0  # the weight of the stated prior beside the population's runs
MOST_RUNS = 1000  # of a larger population, an evenly spaced sample fixes the prior just as well


def positions(space: Space, z: Array) -> Array:
    """Values on the normal scale as points of the search's cube."""
    count = len(space.axes)
    return np.concatenate([ndtr(z[..., :count]), DIRECTION.position(z[..., count:])], axis=-1)


@lru_cache(maxsize=32)
def even_points(size: int, count: int, seed: int) -> Array:
    """Points that fill the unit cube more evenly than random ones. `count` is a power of two."""
    from scipy.stats import qmc  # slow to import

    return qmc.Sobol(size, rng=seed).random(count) if size else np.empty((count, 0))


def as_normal(uniform: Array) -> Array:
    return ndtri(np.clip(uniform, 1e-9, 1 - 1e-9))


@dataclass(frozen=True, eq=False)
class Prior:
    """It covers the free numbers. Directions always stay even over the sphere."""

    mean: Array
    covariance: Array

    @classmethod
    def stated(cls, space: Space) -> "Prior":
        return cls(np.zeros(len(space.axes)), np.eye(len(space.axes)))

    def shaped(self, normal: Array) -> Array:
        """Standard normal draws, along a last axis, as draws from this prior."""
        z, count = normal.copy(), len(self.mean)
        z[..., :count] = self.mean + normal[..., :count] @ np.linalg.cholesky(self.covariance).T
        return z

    def learners(self, space: Space, count: int, seed: int) -> Array:
        """An even sample of learners, as rows for the engine."""
        normal = as_normal(even_points(space.size, count, seed))
        z, unlike = self.shaped(normal), count // UNLIKE_THE_OTHERS
        z[:unlike] = normal[:unlike]
        return space.rows(positions(space, z))

    def log_density(self, z: Array) -> Array:
        root = np.linalg.cholesky(self.covariance)
        standard = (z - self.mean) @ np.linalg.inv(root).T
        return -0.5 * np.einsum("...i,...i->...", standard, standard) - np.log(np.diag(root)).sum()


def learn_prior(population: Objective) -> Prior:
    """By expectation-maximisation: try learners from the prior on each run, and move it toward those that fit."""
    space, prior = population.space, Prior.stated(population.space)
    if not space.axes:
        return prior
    population = population.part(np.unique(np.linspace(0, population.count - 1, MOST_RUNS).round().astype(int)))
    random, size = np.random.default_rng([population.seed, 2]), len(space.axes)
    wanted = np.clip(2048 * size / population.count, 32 * min(size, 4), 64 * size)
    points = even_points(space.size, 2 ** round(np.log2(wanted)), population.seed)
    for _ in range(2 + size):
        z = prior.shaped(as_normal((points + random.random((population.count, 1, space.size))) % 1))
        prior = _improved(prior, z[..., :size], _log_likelihoods(population, positions(space, z)))
    return prior


def _log_likelihoods(population: Objective, points: Array) -> Array:
    target = population.trials.target
    runs = np.arange(population.count)
    if not ((target > 0) & (target < 1)).any():
        return -np.vstack([population(some, points[some]) for some in np.array_split(runs, -(-len(runs) // 32))])
    found = []
    for one in runs[:, None]:  # a stated probability counts as that share of an answer 1
        space, said = population.space, target[population.rows_of(one), None]
        chances = np.clip(run.chances(space.learner, space.rows(points[one]), population.trials, one), FLOOR, 1 - FLOOR)
        found.append(np.nansum(xlogy(said, chances) + xlogy(1 - said, 1 - chances), axis=0))
    return np.array(found)


def _improved(source: Prior, z: Array, log_likelihoods: Array) -> Prior:
    """Several steps on one sample, `z` (runs, draws, size), for as long as it still covers the moving prior."""
    runs, draws, size = z.shape
    prior, drawn_from, flat = source, source.log_density(z), z.reshape(-1, size)
    log_likelihoods = np.maximum(log_likelihoods, -1e12)
    for _ in range(6):
        shift = prior.log_density(z) - drawn_from
        if np.mean(1 / (softmax(shift, axis=1) ** 2).sum(axis=1)) < 0.3 * draws:
            break
        weights = softmax(log_likelihoods + shift, axis=1).ravel()
        mean = weights @ flat / runs
        scatter = (flat - mean).T * weights @ (flat - mean)
        # Correlations are believed only as far as there are runs to show them.
        scatter *= np.where(np.eye(size), 1, runs / (runs + 2 * size))
        prior = Prior(mean, (scatter + IMAGINED_RUNS * np.eye(size)) / (runs + IMAGINED_RUNS))
    return prior
