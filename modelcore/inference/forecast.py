"""Predicting each answer from the run's earlier trials alone, by averaging over the posterior.

Many learners, drawn from the prior, go through the run side by side. Each counts in proportion to the probability
that it gave the answers so far.
"""

from types import SimpleNamespace
from typing import Any, NamedTuple

import numpy as np

from cuelab.modelcore import work
from cuelab.modelcore.contract import Model
from cuelab.modelcore.engine import run
from cuelab.modelcore.engine.caching import compiled
from cuelab.modelcore.engine.loop import FLOOR, LOG_LOSS
from cuelab.modelcore.errors import DataError
from cuelab.modelcore.fitting.objective import Objective
from cuelab.modelcore.fitting.space import Space
from cuelab.modelcore.inference.prior import Prior, learn_prior
from cuelab.modelcore.patterns import Array, cue_table
from cuelab.modelcore.simulation import batches
from cuelab.modelcore.trials import RUN_KEYS, Trials, need_trials

LEARNERS = {0: 1, 1: 256, 2: 1024}  # by the number of free values
MANY_LEARNERS = 2048
AT_ONCE = 256  # learners in one call, so that their probabilities stay in the processor's cache
FOLDS = 5
FEWEST_TO_LEARN_FROM = 10  # people


class Part(NamedTuple):
    """Runs to forecast, and the runs to learn a prior from or the prior itself."""

    runs: Objective
    prior: Objective | Prior


def forecast(
    model: str | Model,
    data: Trials,
    *,
    population: Trials | None = None,
    seed: int = 0,
    workers: int | None = None,
    **parameters: Any,
) -> Array:
    """P(answer 1), one per row of `data.to_frame()`, from that run's earlier trials only.

    Parameters are fixed or freed as in `fit`. The prior is even over their ranges, or is learned from `population`.
    """
    data = need_trials(data)
    runs = each_run(model, data, parameters, seed)
    prior = Prior.stated(runs.space)
    with work.watching(workers=workers):
        if population is not None:
            population = need_trials(population, answers=True)
            _refuse_overlap(data, population)
            others = each_run(model, population, parameters, seed)
            if len(others.space.axes) != len(runs.space.axes):
                raise DataError("A parameter per cue needs a population with the same number of cues.")
            prior = Prior(*work.spread(_learned, [others], "Learning the prior")[0])
        parts = [Part(runs.part(some), prior) for some in batches(data.lengths, 1, 2000)]
        return np.concatenate(work.spread(forecast_part, parts, "Forecasting"))


def each_run(model: str | Model, data: Trials, parameters: dict[str, Any], seed: int) -> Objective:
    # Ranges must not depend on which patterns are still to come, so they allow for all.
    anything = SimpleNamespace(shown_cues=cue_table(data.n_cues), cue_names=data.cue_names)
    return Objective(Space.of(model, anything, parameters), data.sequences, np.arange(len(data.runs)), LOG_LOSS, seed)


def held_out(problems: list[Objective], data: Trials, learn: bool = True) -> list[Array]:
    """Each problem's forecasts of everybody, with the prior learned from the people in the other folds."""
    fold = data.groups(["subject"])[0] % FOLDS
    folds = [np.flatnonzero(fold == each) for each in np.unique(fold)]
    parts = [
        Part(runs.part(own), runs.part(np.flatnonzero(fold != fold[own[0]])) if learn else Prior.stated(runs.space))
        for runs in problems
        for own in folds
    ]
    found = iter(work.spread(forecast_part, parts, "Forecasting"))
    forecasts = [np.empty(len(data)) for _ in problems]
    for chances in forecasts:
        for own in folds:
            chances[data.rows_of(own)] = next(found)
    return forecasts


def forecast_part(part: Part) -> Array:
    runs, space, trials = part.runs, part.runs.space, part.runs.trials
    prior = part.prior if isinstance(part.prior, Prior) else learn_prior(part.prior)
    learners = prior.learners(space, LEARNERS.get(space.size, MANY_LEARNERS), runs.seed)
    mean, evidence = np.zeros(len(trials.pattern)), np.full(len(trials.pattern), -np.inf)
    for some in batches(runs.lengths, AT_ONCE, 100_000):
        rows = slice(trials.bounds[some[0]], trials.bounds[some[-1] + 1])
        for first in range(0, len(learners), AT_ONCE):
            chances = np.ascontiguousarray(
                run.chances(space.learner, learners[None, first : first + AT_ONCE], trials, some)
            )
            _add_learners(chances, trials.target[rows], runs.lengths[some], mean[rows], evidence[rows])
    return np.clip(mean, 0, 1)  # against rounding


def forecast_losses(chances: Array, answers: Array) -> Array:
    """Each trial's log loss, and 0 where there is no answer. A stated probability is that share of an answer 1."""
    losses = -answers * np.log(np.maximum(chances, FLOOR)) - (1 - answers) * np.log(np.maximum(1 - chances, FLOOR))
    return np.where(np.isnan(answers), 0.0, losses)


def _learned(population: Objective) -> tuple[Array, Array]:
    prior = learn_prior(population)
    return prior.mean, prior.covariance


@compiled("reassoc", "contract")
def _add_learners(chances: Array, answers: Array, lengths: Array, mean: Array, evidence: Array) -> None:
    """Fold more learners into each trial's weighted `mean`, and into the log of its total weight, `evidence`."""
    row, count = 0, chances.shape[1]
    for length in lengths:
        weights, log_scale = np.ones(count), 0.0
        for _ in range(length):
            total = weighted = 0.0
            for i in range(count):
                total += weights[i]
                weighted += weights[i] * chances[row, i]
            log_scale += np.log(total)
            evidence[row] = np.logaddexp(evidence[row], log_scale)
            mean[row] += (weighted / total - mean[row]) * np.exp(log_scale - evidence[row])
            said, shrink = answers[row], 1 / total
            if said == 0 or said == 1:
                for i in range(count):
                    # The least weight keeps clear of subnormal numbers, which are slow.
                    weights[i] = max(weights[i] * shrink, 1e-280) * max(
                        1 - said + (2 * said - 1) * chances[row, i], FLOOR
                    )
            elif said > 0:
                for i in range(count):
                    weights[i] *= (
                        shrink * max(chances[row, i], FLOOR) ** said * max(1 - chances[row, i], FLOOR) ** (1 - said)
                    )
            else:
                weights *= shrink
            row += 1


def _refuse_overlap(data: Trials, population: Trials) -> None:
    """The same run on both sides would let a forecast see its own answers."""
    keys = [each.runs[RUN_KEYS].astype(str).reset_index() for each in (data, population)]
    for _, both in keys[0].merge(keys[1], on=RUN_KEYS).iterrows():
        own, other = data.rows_of(np.array([both["index_x"]])), population.rows_of(np.array([both["index_y"]]))
        same = np.array_equal(data.pattern[own], population.pattern[other]) and len(own) >= 16
        if same and np.array_equal(data.response[own], population.response[other], equal_nan=True):
            raise DataError(
                f"Subject {both['subject']} is in the population too, so the forecast would see its own answers. "
                "Give a population of other people, or use cuelab.compare, which holds people out for you."
            )
