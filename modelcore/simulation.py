"""Running a model on trials: its probabilities, its own answers, and its inner state."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from cuelab.modelcore.contract import Model
from cuelab.modelcore.engine import lanes, run
from cuelab.modelcore.engine.loop import Sequences
from cuelab.modelcore.errors import check_count
from cuelab.modelcore.learner import Learner
from cuelab.modelcore.patterns import Array
from cuelab.modelcore.tasks.task import Task
from cuelab.modelcore.trials import SIMULATED, Trials, need_trials
from cuelab.modelcore.work import spread

DRAWS = 128  # the fixed set of priors over which a prediction is averaged
MAX_SIMULATED_TRIALS = 20_000_000
MAX_STATE_VALUES = 100_000_000
CELLS_AT_ONCE = 1_000_000  # trials × parameter sets in one call, which bounds memory and the wait on cancelling


def predict(model: str | Model, data: Trials | Task, *, seed: int = 0, **parameters: Any) -> Array:
    """P(answer 1) before each trial's feedback, one per row of `data.to_frame()`.

    A mixture with no `prior` is averaged over a fixed, seeded set of priors.
    """
    data = need_trials(data)
    learner = Learner.of(model, data.shown_cues, parameters)
    sets = learner.with_draws(learner.row[None], DRAWS if learner.drawn else 1, seed)

    def mean_chance(runs: Array) -> Array:
        return run.chances(learner, sets, data.sequences, runs).mean(axis=1)

    return np.concatenate(spread(mean_chance, batches(data.lengths, sets.shape[1]), "Predicting"))


def batches(lengths: Array, sets: int, cells: int = CELLS_AT_ONCE) -> list[Array]:
    """Neighbouring runs, in groups of a bounded amount of work."""
    batch = (np.cumsum(lengths) - lengths) * sets // cells
    return np.split(np.arange(len(lengths)), np.flatnonzero(np.diff(batch)) + 1)


def group_chances(learner: Learner, rows: Array, trials: Sequences, runs: Array, seed: int) -> Array:
    """P(answer 1) on each trial (rows) under each of `rows` (columns), for curves and fits of a whole group.

    Where learners draw their own priors, the fixed set is dealt out among the runs.
    """
    if not learner.drawn:
        return run.chances(learner, rows[None], trials, runs)
    each = draws_per_run(learner, len(runs))
    dealt = learner.with_draws(rows, each * len(runs), seed).reshape(len(rows), len(runs), each, -1)
    sets = dealt.swapaxes(0, 1).reshape(len(runs), len(rows) * each, -1)
    return run.chances(learner, sets, trials, runs).reshape(-1, len(rows), each) @ np.full(each, 1 / each)


def draws_per_run(learner: Learner, runs: int) -> int:
    return lanes.WIDTH * -(-DRAWS // (lanes.WIDTH * runs)) if learner.drawn else 1


def simulate(
    model: str | Model, task: Task | Trials, subjects: int | None = None, *, seed: int = 0, **parameters: Any
) -> Trials:
    """Simulated learners' answers. On a task they all meet its one sequence; there are 21 unless you say.

    Given recorded trials, one simulated learner takes each person's place.
    """
    trials = need_trials(task)
    if subjects is not None or isinstance(task, Task):
        subjects = 21 if subjects is None else subjects
        check_count("subjects", subjects, 1, MAX_SIMULATED_TRIALS // int(trials.lengths.max()))
        trials = trials.take(np.arange(subjects) % len(trials.runs))
        trials = replace(trials, runs=trials.runs.assign(subject=np.arange(1, subjects + 1)))
    learner = Learner.of(model, trials.shown_cues, parameters)
    random = np.random.default_rng(seed)
    rows = with_own_draws(learner, np.tile(learner.row, (len(trials.runs), 1)), random)
    answers = answer_freely(learner, rows, trials.sequences, random)
    return replace(as_simulated(trials, answers, learner.model), settings=dict(learner.values), seed=seed)


def with_own_draws(learner: Learner, rows: Array, random: np.random.Generator) -> Array:
    """`rows`, in each of which the learner has drawn what was left open."""
    rows = rows.copy()
    for name in learner.drawn:
        rows[:, learner.place(name)] = random.standard_normal(rows[:, learner.place(name)].shape)
    return rows


def answer_freely(learner: Learner, rows: Array, trials: Sequences, random: np.random.Generator) -> Array:
    """Answers drawn from the model, with a row of parameters for each run."""
    draws = random.random(len(trials.pattern))

    def answer(runs: Array) -> Array:
        own = draws[trials.bounds[runs[0]] : trials.bounds[runs[-1] + 1]]
        return own < run.chances(learner, rows[runs, None], trials, runs, own)[:, 0]

    return np.concatenate(spread(answer, batches(np.diff(trials.bounds), 1), "Simulating")).astype(float)


def as_simulated(trials: Trials, answers: Array, model: Model) -> Trials:
    runs = trials.runs
    if not trials.simulated:
        runs = runs.assign(condition=f"{SIMULATED} " + runs["condition"].astype(str))
    name = f"Simulated {model.title} on {trials.name}"
    return replace(trials, runs=runs, response=answers, name=name, credit="", extras=pd.DataFrame())


def inner_state(model: str | Model, data: Trials | Task, *, seed: int = 0, **parameters: Any) -> pd.DataFrame:
    """The model's weights, or the like, as they stand before each trial's feedback: a column for each.

    A mixture with no `prior` shows one learner, whose prior comes from `seed`.
    """
    data = need_trials(data)
    learner = Learner.of(model, data.shown_cues, parameters)
    states = state_table(learner, learner.with_draws(learner.row[None], 1, seed), data.sequences, data.cue_names)
    return pd.concat([data.keys_of(np.arange(len(data))), states], axis=1)


def one_learner(
    model: str | Model, task: Task, *, seed: int = 0, **parameters: Any
) -> tuple[pd.DataFrame, pd.DataFrame | None]:
    """A simulated learner's trials with its predictions, and its inner state before each trial and after the last."""
    trials = task.sequence()
    learner = Learner.of(model, trials.shown_cues, parameters)
    sets = learner.with_draws(learner.row[None], 1, seed)
    trials = replace(trials, response=answer_freely(learner, sets[0], trials.sequences, np.random.default_rng(seed)))
    frame = trials.to_frame().assign(prediction=run.chances(learner, sets, trials.sequences, np.arange(1))[:, 0])
    twice = trials.take([0, 0]).sequences._replace(
        bounds=np.array([0, len(trials) + 1])
    )  # to run one trial past the end
    return frame, state_table(learner, sets, twice, task.cue_names) if learner.model.inner else None


def state_table(learner: Learner, sets: Array, trials: Sequences, cue_names: tuple[str, ...]) -> pd.DataFrame:
    if learner.model.inner is None:
        raise ValueError(f"{learner.model.name} names no inner state. Give its Model an `inner=InnerState(...)`.")
    names = list(learner.model.inner.names(cue_names, learner.values))
    if len(names) * len(trials.pattern) > MAX_STATE_VALUES:
        raise ValueError(f"That is over the limit of {MAX_STATE_VALUES:,} values of inner state. Select fewer people.")
    return pd.DataFrame(run.states(learner, sets, trials, np.arange(len(trials.bounds) - 1), len(names)), columns=names)
