"""Which model predicts people best."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from cuelab.modelcore import models as registry
from cuelab.modelcore import work
from cuelab.modelcore.analysis.agreement import agreement, baselines
from cuelab.modelcore.contract import Model
from cuelab.modelcore.fitting.fit import fit
from cuelab.modelcore.fitting.result import Fit
from cuelab.modelcore.inference.forecast import FEWEST_TO_LEARN_FROM, FOLDS, each_run, forecast_losses, held_out
from cuelab.modelcore.inference.frequencies import model_frequencies
from cuelab.modelcore.patterns import Array
from cuelab.modelcore.records import Record
from cuelab.modelcore.trials import Trials, need_trials

Models = Sequence[str | Model | tuple[str | Model, Mapping[str, Any]]] | str | Model


class Entry(NamedTuple):
    model: Model
    parameters: dict[str, Any]


def entries(models: Models) -> dict[str, Entry]:
    """Each model by its label in tables: its name, and any parameters that were given."""
    found = {}
    for each in [models] if isinstance(models, str | Model) else models:
        model, parameters = each if isinstance(each, tuple) else (each, {})
        given = ", ".join(f"{name}={value}" for name, value in parameters.items())
        label = registry.get(model).name + (f" ({given})" if given else "")
        if label in found:
            raise ValueError(f"{label} is listed twice. List each model once, or give them different parameters.")
        found[label] = Entry(registry.get(model), dict(parameters))
    if not found:
        raise ValueError("Choose at least one model.")
    return found


def forecasts_of(listed: Mapping[str, Entry], data: Trials, seed: int, learn: bool) -> dict[str, Array]:
    problems = [each_run(entry.model, data, entry.parameters, seed) for entry in listed.values()]
    return dict(zip(listed, held_out(problems, data, learn), strict=True))


def losses_by_person(forecasts: Mapping[str, Array], data: Trials) -> pd.DataFrame:
    """Each person's total log loss, with a column for each forecast."""
    person = data.person_of_row
    return pd.DataFrame({name: np.bincount(person, forecast_losses(p, data.response)) for name, p in forecasts.items()})


@dataclass(frozen=True, eq=False, repr=False)
class Comparison(Record):
    data: Trials
    models: dict[str, Model]
    forecasts: dict[str, Array]
    fits: dict[str, Fit]

    @property
    def title(self) -> str:
        return f"Models compared on {self.data.title}"

    @property
    def note(self) -> str:
        learned = f"learned from other people in {FOLDS} folds"
        stated = f"even over each range, since there are fewer than {FEWEST_TO_LEARN_FROM} people to learn one from"
        prior = learned if self.settings["prior"] == "learned" else stated
        return f"Each answer is predicted from the run's earlier trials only. The prior is {prior}."

    @cached_property
    def _with_baselines(self) -> dict[str, Array]:
        return self.forecasts | baselines(self.data)

    @cached_property
    def _by_person(self) -> tuple[pd.DataFrame, Array]:
        """The total losses of each person who answered, and their number of answers."""
        answers = np.bincount(self.data.person_of_row, self.data.answered)
        return losses_by_person(self._with_baselines, self.data)[answers > 0], answers[answers > 0]

    def people(self) -> pd.DataFrame:
        """Each person's best model, and their log loss per answer under each model and baseline."""
        losses, answers = self._by_person
        best = pd.DataFrame({"best": losses[list(self.models)].idxmin(axis=1)})
        subjects = self.data.groups(["subject"])[1].loc[losses.index]
        return pd.concat([subjects, best, losses.div(answers, axis=0)], axis=1).reset_index(drop=True)

    def probabilities(self) -> pd.Series:
        """The chance that each model gave all the answers, if one did, and all were equally likely beforehand."""
        totals = self._by_person[0][list(self.models)].sum().sort_values(kind="stable")
        return (odds := np.exp(totals.iloc[0] - totals)) / odds.sum()

    @cached_property
    def _table(self) -> pd.DataFrame:
        (losses, answers), names = self._by_person, list(self.models)
        ranked = list(losses[names].sum().sort_values(kind="stable").index)
        losses = losses[ranked + [name for name in losses if name not in names]]
        gaps = losses.sub(losses[ranked[0]], axis=0)
        everyone = np.zeros(len(self.data), np.int64)
        frequency, exceedance = model_frequencies(-losses[ranked].to_numpy())
        columns = {
            "log_loss": losses.sum() / answers.sum(),
            "gap": gaps.sum() / answers.sum(),
            "gap_se": _standard_error(gaps, answers),
            "log_loss_se": _standard_error(losses, answers),
            **{
                score: pd.Series({name: own.criteria[score] for name, own in self.fits.items()}, dtype=float)
                for score in ("aic", "bic")
            },
            "agreement": pd.Series(
                {name: agreement(p, self.data.response, everyone)[0][0] for name, p in self._with_baselines.items()}
            ),
            "best_for": losses[ranked].idxmin(axis=1).value_counts().reindex(ranked, fill_value=0).astype("Int64"),
            "frequency": pd.Series(frequency, ranked),
            "protected_exceedance": pd.Series(exceedance, ranked),
        }
        return pd.DataFrame(columns).loc[losses.columns].rename_axis("model").reset_index()

    def to_frame(self) -> pd.DataFrame:
        """A row per model, the best first, and then the baselines. Standard errors are over people."""
        return self._table.copy()

    def tables(self) -> dict[str, pd.DataFrame]:
        return {"ranking": self.to_frame(), "people": self.people()}


def _standard_error(totals: pd.DataFrame, answers: Array) -> pd.Series:
    """Of the mean per answer, with people as the independent units."""
    residuals = totals - np.outer(answers, totals.sum() / answers.sum())
    return residuals.std() * np.sqrt(len(answers)) / answers.sum()


def compare(
    models: Models, data: Trials, *, fits: bool | Mapping[str, Fit] = True, seed: int = 0, workers: int | None = None
) -> Comparison:
    """Rank models by the log loss of their forecasts, with each prior learned from other people.

    A model may come with parameters, as in `("mixture", {"order": 2})`. AIC and BIC need a fit to each run:
    `fits=False` leaves them out, and a dictionary supplies those already made.
    """
    data, listed = need_trials(data, answers=True), entries(models)
    learn = data.runs["subject"].nunique() >= FEWEST_TO_LEARN_FROM
    known = dict(fits) if isinstance(fits, Mapping) else {}
    for label, own in known.items():
        whole = own.scope.by == "run" and np.array_equal(own.scope.scored, data.answered) and not own.moved
        if not whole or not np.array_equal(own.data.response, data.response, equal_nan=True):
            raise ValueError(f"The fit given for {label} is not a fit to each whole run of these trials. Leave it out.")

    def fitted(label: str) -> Fit:
        return known.get(label) or fit(listed[label].model, data, seed=seed, **listed[label].parameters)

    with work.watching(workers=workers):
        forecasts = forecasts_of(listed, data, seed, learn)
        labels = [] if fits is False else list(listed)
        made = dict(zip(labels, work.in_turn(fitted, labels, "Fitting"), strict=True))
    named = {label: entry.model for label, entry in listed.items()}
    return Comparison(data, named, forecasts, made, seed=seed, settings={"prior": "learned" if learn else "stated"})
