"""Calls a model's compiled loop for many runs and parameter sets at once."""

import numpy as np

from cuelab.modelcore.engine.compiler import kernel, width_for
from cuelab.modelcore.engine.loop import NO_LOSS, Sequences
from cuelab.modelcore.learner import Learner
from cuelab.modelcore.patterns import Array
from cuelab.modelcore.work import turn

BETWEEN_CHECKS = 1_500_000  # trials × patterns. Compiled code cannot be interrupted, so it returns this often

# In each function `sets` is (1 or len(runs), parameter sets, columns): shared by all the runs, or each run's own.


def losses(learner: Learner, sets: Array, trials: Sequences, runs: Array, kind: int) -> Array:
    """The loss of each run (rows) under each parameter set (columns)."""
    return _call(learner, sets, trials, runs, loss_kind=kind)[0]


def chances(learner: Learner, sets: Array, trials: Sequences, runs: Array, draws: Array | None = None) -> Array:
    """P(answer 1) on each trial (rows) under each parameter set (columns).

    With `draws` the model answers for itself: 1 where the trial's draw is below its chance.
    """
    return _call(learner, sets, trials, runs, draws=draws)[1]


def states(learner: Learner, sets: Array, trials: Sequences, runs: Array, size: int) -> Array:
    """The inner state before each trial's feedback, under one parameter set per run."""
    return _call(learner, sets, trials, runs, state_size=size)[2]


def _call(
    learner: Learner,
    sets: Array,
    trials: Sequences,
    runs: Array,
    loss_kind: int = NO_LOSS,
    state_size: int = 0,
    draws: Array | None = None,
) -> tuple[Array, Array, Array]:
    count, lengths = sets.shape[1], trials.bounds[runs + 1] - trials.bounds[runs]
    width = width_for(learner.model, count)
    blocks, rows = -(-count // width), lengths.sum() if loss_kind == NO_LOSS else 0
    loss = np.empty((len(runs), blocks, width))
    chance = np.empty((rows, blocks, width))
    state = np.zeros((rows if state_size else 0, state_size, width))
    # Anything but these exact array types would compile the loop a second time.
    sets, runs = np.require(sets, float, ["C", "W"]), np.require(runs, np.int64, ["C", "W"])
    draws, first_rows = np.empty(0) if draws is None else draws, lengths.cumsum() - lengths
    loop, passes = kernel(learner.model, width), len(runs) * blocks
    stride = max(1, BETWEEN_CHECKS // (int(lengths.max(initial=1)) << learner.n_cues))
    for first in range(0, passes, stride):
        span = first, min(first + stride, passes)
        with turn():
            loop(sets, learner.columns, runs, trials, loss_kind, loss, chance, state, draws, first_rows, span)
    padded = blocks * width
    return loss.reshape(-1, padded)[:, :count], chance.reshape(-1, padded)[:, :count], state[..., 0]
