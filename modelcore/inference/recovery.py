"""Whether a design can tell models apart and find their parameters, tried on simulated learners."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from cuelab.modelcore import work
from cuelab.modelcore.contract import Model
from cuelab.modelcore.errors import check_choice, check_count
from cuelab.modelcore.fitting.fit import fit
from cuelab.modelcore.fitting.space import Space
from cuelab.modelcore.inference.compare import Entry, Models, entries, forecasts_of, losses_by_person
from cuelab.modelcore.inference.forecast import FEWEST_TO_LEARN_FROM
from cuelab.modelcore.parameters import Scale
from cuelab.modelcore.patterns import Array
from cuelab.modelcore.records import Record
from cuelab.modelcore.simulation import MAX_SIMULATED_TRIALS, answer_freely, as_simulated
from cuelab.modelcore.tasks.task import Task
from cuelab.modelcore.trials import Trials, need_trials

STUDIES = 2000
LEVELS = ("study", "person")


@dataclass(frozen=True, eq=False, repr=False)
class Recovery(Record):
    """`wins[level][i, j]` is how often model j predicts best when model i gave the answers."""

    design: str
    models: dict[str, Model]
    wins: dict[str, Array]
    parameters: pd.DataFrame  # model, subject, parameter, true, fitted
    scales: dict[tuple[str, str], Scale]  # by model and parameter

    @property
    def title(self) -> str:
        return f"Recovery from simulated learners: {self.design}"

    def confusion(self, level: str = "study") -> pd.DataFrame:
        """P(the column's model wins | the row's model gave the answers), for a whole study or for one person."""
        check_choice("level", level, LEVELS)
        return self._square(self.wins[level], "simulated")

    def inverse(self, level: str = "study") -> pd.DataFrame:
        """P(the column's model gave the answers | the row's model won), if all were equally likely beforehand."""
        wins = self.confusion(level).iloc[:, 1:].to_numpy().T
        total = wins.sum(axis=1, keepdims=True)
        return self._square(wins / np.where(total > 0, total, np.nan), "winner")

    def _square(self, values: Array, rows: str) -> pd.DataFrame:
        return pd.DataFrame(values, pd.Index(self.models, name=rows), list(self.models)).reset_index()

    def correlations(self) -> pd.DataFrame:
        """The rank correlation of true and fitted values."""
        rows = [
            (
                *key,
                own["true"].rank().corr(own["fitted"].rank())
                if own[["true", "fitted"]].nunique().min() > 1
                else np.nan,
            )
            for key, own in self.parameters.groupby(["model", "parameter"], sort=False)
        ]
        return pd.DataFrame(rows, columns=["model", "parameter", "correlation"])

    def to_frame(self) -> pd.DataFrame:
        """How often each model wins on its own simulated answers."""
        found = {f"found_in_{level}": np.diag(self.wins[level]) for level in LEVELS}
        return pd.DataFrame({"model": list(self.models), **found})

    def tables(self) -> dict[str, pd.DataFrame]:
        squares = {
            f"{kind}_per_{level}": getattr(self, kind)(level) for level in LEVELS for kind in ("confusion", "inverse")
        }
        return {
            "true_model_wins": self.to_frame(),
            "correlations": self.correlations(),
            **squares,
            "parameters": self.parameters,
        }


def recover(
    models: Models, design: Task | Trials, *, subjects: int | None = None, seed: int = 0, workers: int | None = None
) -> Recovery:
    """Simulate learners from each model, then fit and compare the models on them as on real people.

    On a task there are 30 `subjects` unless you say, with true values from the middle half of each range.
    Given people's answers, the learners meet the same trials, and the true values are those fitted to them.
    """
    trials, listed = need_trials(design), entries(models)
    person = trials.groups(["subject"])[0]
    people = int(person.max()) + 1
    subjects = (30 if isinstance(design, Task) else people) if subjects is None else subjects
    check_count("subjects", subjects, 1, MAX_SIMULATED_TRIALS * people // (4 * len(trials)))
    # Studies are drawn from a larger pool of learners, so that one lucky sample does not settle the answer.
    size = max(subjects, int(np.clip(4 * subjects, 120, 400)))
    own_runs = [np.flatnonzero(person == each % people) for each in range(size)]
    source = np.concatenate(own_runs)
    pool = trials.take(source)
    pool = replace(pool, runs=pool.runs.assign(subject=np.repeat(np.arange(size) + 1, list(map(len, own_runs)))))
    random = np.random.default_rng(seed)

    def trial_run(label: str) -> tuple[Array, pd.DataFrame]:
        space, truth = _true_values(listed[label], trials, source, random, seed)
        answers = answer_freely(space.learner, space.rows(truth), pool.sequences, random)
        missed = ~pool.answered & trials.answered.any()
        learners = as_simulated(pool, np.where(missed, np.nan, answers), listed[label].model)
        losses = np.zeros((size, 1))
        if len(listed) > 1:
            forecasts = forecasts_of(listed, learners, seed, subjects >= FEWEST_TO_LEARN_FROM)
            losses = losses_by_person(forecasts, learners).to_numpy()
        shown = np.flatnonzero(learners.runs["subject"] <= max(subjects, 30))
        return losses, _refitted(label, listed[label], learners.take(shown), space, truth[shown], seed)

    with work.watching(workers=workers):
        losses, tables = zip(*work.in_turn(trial_run, list(listed), "Recovering"), strict=True)
    studies = random.multinomial(subjects, np.full(size, 1 / size), STUDIES)
    wins = {
        "study": np.array([_winners(studies @ own) for own in losses]),
        "person": np.array(list(map(_winners, losses))),
    }
    about = f"{subjects:,} people × {len(trials) / people:,.0f} trials of {trials.name}"
    named = {label: entry.model for label, entry in listed.items()}
    scales = {
        (label, axis.label): axis.scale
        for label, entry in listed.items()
        for axis in Space.of(entry.model, trials, entry.parameters).axes
    }
    values = pd.concat(tables, ignore_index=True)
    return Recovery(about, named, wins, values, scales, seed=seed, settings={"subjects": subjects})


def _true_values(
    entry: Entry, trials: Trials, source: Array, random: np.random.Generator, seed: int
) -> tuple[Space, Array]:
    if trials.answered.any():
        fitted = fit(entry.model, trials, seed=seed, **entry.parameters)
        return fitted.objective.space, fitted.positions[source]
    space = Space.of(entry.model, trials, entry.parameters)
    return space, space.typical(random.random((len(source), space.size)))


def _refitted(label: str, entry: Entry, learners: Trials, space: Space, truth: Array, seed: int) -> pd.DataFrame:
    again = fit(entry.model, learners, seed=seed, **entry.parameters)
    true, fitted = (each.values(points) for each, points in ((space, truth), (again.objective.space, again.positions)))
    return again.by_parameter(true=true, fitted=fitted).assign(model=label)[
        ["model", "subject", "parameter", "true", "fitted"]
    ]


def _winners(losses: Array) -> Array:
    """The share of rows in which each column is lowest. A tie is shared."""
    best = losses <= losses.min(axis=1, keepdims=True) + 1e-9
    return (best / best.sum(axis=1, keepdims=True)).mean(axis=0)
