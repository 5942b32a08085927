"""The result of a fit."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from cuelab.modelcore.analysis.curves import Z95, Curve
from cuelab.modelcore.contract import Model
from cuelab.modelcore.engine.loop import LOG_LOSS, SQUARED_ERROR
from cuelab.modelcore.fitting.diagnostics import flags
from cuelab.modelcore.fitting.objective import Objective, trial_losses
from cuelab.modelcore.fitting.scope import Scope
from cuelab.modelcore.learner import check_names
from cuelab.modelcore.patterns import Array
from cuelab.modelcore.records import Record
from cuelab.modelcore.trials import Trials


@dataclass(frozen=True, eq=False, repr=False)
class Fit(Record):
    """One set of parameters for each group of runs: a row of `to_frame()` each."""

    objective: Objective
    scope: Scope
    positions: Array  # in the search's cube
    settled: Array
    moved: Mapping[str, Any] = field(default_factory=dict)  # values set by hand after the fit

    @property
    def model(self) -> Model:
        return self.objective.space.learner.model

    @property
    def data(self) -> Trials:
        return self.scope.data

    @property
    def title(self) -> str:
        curve = self.objective.curve
        target = curve.title[0].lower() + curve.title[1:] if curve else self.data.title
        return f"{self.model.title}, fitted by {self.settings['loss'].replace('rmsd', 'RMSD')} to {target}"

    @cached_property
    def answers(self) -> Array:
        """How many answers, or points of a curve, each group was fitted to."""
        if self.objective.curve is not None:
            return np.array([len(self.objective.curve.accuracy)])
        return np.bincount(self.scope.group_of_row, self.scope.scored).astype(int)

    @cached_property
    def rows(self) -> Array:
        learner, rows = self.objective.space.learner, self.objective.space.rows(self.positions)
        for name, value in self.moved.items():
            rows[:, learner.place(name)] = np.ravel(value)
        return rows

    def parameters(self, row: int = 0) -> dict[str, Any]:
        """One row's values, as keywords for `cuelab.predict` or `cuelab.simulate`."""
        return self.objective.space.learner.values_in(self.rows[row])

    def take(self, runs: Array) -> "Fit":
        """The part of a fit by run that concerns these runs."""
        if self.scope.by != "run":
            raise ValueError('Only a fit made with by="run" can be taken apart.')
        scope = replace(self.scope, data=self.data.take(runs))
        own = {"positions": self.positions[runs], "settled": self.settled[runs]}
        return replace(self, objective=self.objective.part(runs), scope=scope, **own)  # type: ignore[arg-type]

    def moved_to(self, **values: Any) -> "Fit":
        """The same fit with some parameters set by hand, for everyone, to see how much worse it gets."""
        learner = self.objective.space.learner
        check_names(self.model, values)
        if any(learner.parameters[name].kind in ("order", "directions") for name in values):
            raise ValueError("Only plain numbers can be moved. To change an order or a prior, fit again.")
        return replace(self, moved={name: learner.checked(name, value) for name, value in values.items()})

    @cached_property
    def _chances(self) -> Array:
        return self.scope.in_data_order(self.objective.chances(self.rows))

    def predict(self) -> Array:
        """P(answer 1) at the fitted values, one per row of `data.to_frame()`."""
        return self._chances.copy()

    def curve(self, observed: Curve | None = None) -> pd.DataFrame:
        """The fitted learning curve. Answers drawn from it would put 95% of points between `low` and `high`."""
        observed = observed or self.objective.curve or Curve(self.data)
        accuracy = observed.expected(self._chances)
        if observed.printed is not None:  # the orders are ours, so their noise says nothing about the people
            return observed.points.assign(accuracy=accuracy)
        half = Z95 * observed.scatter(self._chances)
        low, high = np.maximum(accuracy - half, 0), np.minimum(accuracy + half, 1)
        return observed.points.assign(accuracy=accuracy, low=low, high=high)

    def _scores(self, scope: Scope) -> dict[str, Array]:
        data, group, count = self.data, scope.group_of_row, self.objective.count
        target = np.where(scope.scored, data.response, np.nan)
        answers = np.bincount(group, scope.scored, count)
        some = np.where(answers > 0, 1.0, np.nan)
        log_likelihood = -np.bincount(group, trial_losses(self._chances, target, LOG_LOSS), count) * some
        if scope.by in ("condition", "pooled") and data.share_a_sequence(scope.group_of_run):
            # Friedman et al.'s RMSD: from the share of people who answered 1 on each trial.
            cell = (group * data.lengths.max() + data.position)[scope.scored]
            people = np.bincount(cell)
            cells = np.flatnonzero(people)
            misses = np.bincount(cell, (self._chances - target)[scope.scored])[cells] / people[cells]
            owner = cells // data.lengths.max()
            squared = np.bincount(owner, misses**2, count) / (np.bincount(owner, minlength=count) * some)
        else:
            squared = np.bincount(group, trial_losses(self._chances, target, SQUARED_ERROR), count) / (answers * some)
        log_likelihood = np.full(count, np.nan) if data.stated else log_likelihood
        return {"log_likelihood": log_likelihood, "rmsd": np.sqrt(squared), "answers": answers.astype(int)}

    @cached_property
    def scores(self) -> dict[str, Array]:
        """Each group's `log_likelihood` and `rmsd`."""
        curve = self.objective.curve
        if curve is None:
            return self._scores(self.scope)
        rmsd = np.sqrt(np.mean((curve.expected(self._chances) - curve.accuracy) ** 2, keepdims=True))
        return {"log_likelihood": np.array([np.nan]), "rmsd": rmsd, "answers": self.answers}

    @cached_property
    def estimates(self) -> pd.DataFrame:
        """A column for each parameter that the model declares, or that was asked for."""
        space = self.objective.space
        columns: dict[str, Array] = {}
        learner, fitted = space.learner, np.where(self.answers > 0, 1.0, np.nan)
        asked = {*self.settings["parameters"], *self.moved}
        for name, parameter in learner.parameters.items():
            values = self.rows[:, learner.place(name)] * (fitted[:, None] if name in space.free else 1)
            if parameter.kind == "directions" or not (parameter.fitted or name in asked or parameter.kind == "order"):
                continue
            if parameter.kind == "per_cue" and (np.ndim(learner.values[name]) or f"{name}[" in "".join(space.ranges())):
                columns |= {f"{name}[{cue}]": values[:, i] for i, cue in enumerate(self.data.cue_names)}
            else:
                columns[name] = values[:, 0].astype(int) if parameter.kind == "order" else values[:, 0]
        return pd.DataFrame(columns, index=range(len(self.rows)))

    @cached_property
    def flags(self) -> list[str]:
        """What to know before trusting each row."""
        if self.moved:
            return ["moved from the best fit"] * len(self.rows)
        return flags(self.objective, self.positions, self.settled, self.answers)

    def to_frame(self) -> pd.DataFrame:
        free, scores = self.objective.space.degrees_of_freedom, self.scores
        deviance = -2 * scores["log_likelihood"] if self.settings["loss"] == "likelihood" else np.nan
        return pd.concat([self.scope.keys.assign(model=self.model.name), self.estimates], axis=1).assign(
            **scores,
            free_parameters=free,
            aic=deviance + 2 * free,
            bic=deviance + free * np.log(np.maximum(self.answers, 1)),
            flags=self.flags,
        )
