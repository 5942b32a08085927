"""A model that ignores the answers learns the same from the same trials, so runs that share them share one pass."""

import numpy as np

from cuelab.modelcore.engine import run
from cuelab.modelcore.engine.caching import compiled
from cuelab.modelcore.engine.loop import FLOOR, LOG_LOSS, PER_LOGARITHM, Sequences
from cuelab.modelcore.learner import Learner
from cuelab.modelcore.patterns import Array
from cuelab.modelcore.simulation import CELLS_AT_ONCE

SHARERS, FEWEST_SETS = 3, 32  # runs to a sequence, and parameter sets, from which sharing pays


def losses_of_runs(learner: Learner, sets: Array, trials: Sequences, runs: Array, kind: int) -> Array:
    """The same numbers as `run.losses`."""
    if len(sets) > 1 or sets.shape[1] < FEWEST_SETS or kind != LOG_LOSS or learner.model.observe:
        return run.losses(learner, sets, trials, runs, kind)
    sharers: dict[bytes, list[int]] = {}
    for place, span in enumerate(map(slice, trials.bounds[runs], trials.bounds[runs + 1])):
        sharers.setdefault(trials.pattern[span].tobytes() + trials.outcome[span].tobytes(), []).append(place)
    if SHARERS * len(sharers) > len(runs):
        return run.losses(learner, sets, trials, runs, kind)
    losses = np.empty((len(runs), sets.shape[1]))
    for places in sharers.values():
        leader, starts = runs[places[:1]], trials.bounds[runs[places]]
        at_once = max(FEWEST_SETS, CELLS_AT_ONCE // int(trials.bounds[leader[0] + 1] - starts[0]))
        for first in range(0, sets.shape[1], at_once):
            chances = np.ascontiguousarray(run.chances(learner, sets[:, first : first + at_once], trials, leader))
            losses[places, first : first + at_once] = _log_losses(chances, trials.target, starts)
    return losses


@compiled()
def _log_losses(chances: Array, answers: Array, starts: Array) -> Array:
    """For the run whose answers begin at each of `starts`, the loss of each column of `chances`."""
    length, count = chances.shape
    losses, likelihood = np.zeros((len(starts), count)), np.ones(count)
    for own, start in enumerate(starts):
        for trial in range(length):
            said = answers[start + trial]
            for i in range(count if said >= 0 else 0):
                fit = (1.0 - said) + (2.0 * said - 1.0) * chances[trial, i]
                likelihood[i] *= FLOOR if fit < FLOOR else fit  # unlike max, this lets NaN through
            for i in range(count if (trial + 1) % PER_LOGARITHM == 0 or trial == length - 1 else 0):
                losses[own, i] -= np.log(likelihood[i])
                likelihood[i] = 1.0
    return losses
