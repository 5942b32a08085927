"""The charts of the two papers' analyses. Each is named after the table that it draws."""

from typing import Any

import numpy as np
import pandas as pd

from cuelab.components.palette import INK, MUTED, series
from cuelab.components.plots.chart import Axis, Chart, Heat, Line, Points, categories
from cuelab.components.plots.information import feature_axis
from cuelab.modelcore.analysis.agreement import BASELINES
from cuelab.modelcore.papers.analysis import Analysis
from cuelab.modelcore.papers.kinds import KINDS

MARKERS = ("circle", "diamond", "square", "triangle")
MOST_RUNS = 120


def dots(table: pd.DataFrame, row: str, group: str, value: str, x: Axis, title: str, note: str) -> Chart:
    """A line of the chart for each `row`, with a dot for each `group`, and a bar for any standard error."""
    names, groups = list(table[row].unique()), table.groupby(group, sort=False)
    marks = []
    for i, (name, own) in enumerate(groups):
        at = np.array([names.index(each) for each in own[row]]) + 0.6 * ((i + 0.5) / len(groups) - 0.5)
        error = own.get(f"{value}_se")
        span = None if error is None else (own[value] - error.fillna(0), own[value] + error.fillna(0))
        marks.append(Points(str(name).replace("_", " "), own[value], at, series(i), MARKERS[i % 4], 9, x_range=span))
    return Chart(title, x, categories([BASELINES.get(name, name) for name in names], downward=True), marks, note)


def _note(result: Analysis, text: str) -> str:
    return f"Simulated answers. {text}" if result.simulated else text


def _rmsd_chart(name: str, title: str) -> Any:
    def chart(result: Analysis) -> Chart:
        table, note = result.frames[name], _note(result, "The benchmark is what binomial noise alone would leave.")
        return dots(table, "model", "condition", "rmsd", Axis("RMSD", (0, 1.1 * table["rmsd"].max() or 1)), title, note)

    return chart


def _agreement_chart(name: str, title: str) -> Any:
    def chart(result: Analysis) -> Chart:
        note = _note(
            result, "Held out: fitted to a run's first half, and scored on its second. Bars: ±1 standard error."
        )
        low = min(0.45, result.frames[name]["agreement"].min() - 0.05)
        return dots(
            result.frames[name], "predictor", "scored", "agreement", Axis("Agreement", (low, 1.01)), title, note
        )

    return chart


def priors_chart(result: Analysis) -> Chart:
    table = result.frames["priors"]
    features = table.drop_duplicates("feature")
    shares = table["share"].to_numpy().reshape(-1, len(features))[:MOST_RUNS].T
    heat = Heat(
        "Share of the prior", shares, (0, max(0.1, round(float(shares.max()), 1))), rows=list(features["feature"])
    )
    y = feature_axis(list(features["feature"]), features["order"].to_numpy())
    note = _note(
        result, f"The mean square of each feature's two starting weights, for the first {shares.shape[1]} runs."
    )
    return Chart("Each person's prior, by feature", Axis("Run", (0.5, shares.shape[1] + 0.5)), y, [heat], note)


def prior_by_order_chart(result: Analysis) -> Chart:
    table = result.frames["prior_by_order"]
    means = table.groupby("order")[["share", "uniform_share"]].mean()
    scatter = table["order"] - 1 + np.random.default_rng(0).uniform(-0.15, 0.15, len(table))
    marks = [
        Points("A run", scatter[:2000], table["share"][:2000], series(5), alpha=0.6),
        Line("Mean", means.index - 1, means["share"], INK),
        Line("A random prior", means.index - 1, means["uniform_share"], MUTED, "dashed"),
    ]
    x = categories([str(order) for order in means.index], "Cues in the feature")
    return Chart("Each person's prior, by order", x, Axis("Share of the prior", (0, 1.02)), marks, _note(result, ""))


def kinds_chart(result: Analysis) -> Chart:
    table = result.frames["kinds"]
    marks = [
        Points(f"{title} ({len(own)})", own["start"], own["end"], series(i), MARKERS[i], 9, 0.8)
        for i, (kind, title) in enumerate(KINDS.items())
        for own in [table[table["kind"] == kind]]
    ]
    x, y = (Axis(f"Accuracy at the {end}", (-0.02, 1.02)) for end in ("start", "end"))
    return Chart(
        "Kinds of learner", x, y, marks, _note(result, "The best of a flat, a ramped and a stepped curve, by BIC.")
    )


CHARTS = {
    "asymptotic": _rmsd_chart("asymptotic", "Asymptotic fits"),
    "trial_by_trial": _rmsd_chart("trial_by_trial", "Trial-by-trial fits"),
    "agreement": _agreement_chart("agreement", "How many answers does the mixture predict?"),
    "orders": _agreement_chart("orders", "Which order predicts best?"),
    "priors": priors_chart,
    "prior_by_order": prior_by_order_chart,
    "kinds": kinds_chart,
}
