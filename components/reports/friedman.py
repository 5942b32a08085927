"""Friedman et al.'s tables, beside those of simulated cohorts."""

from typing import Any

import numpy as np
import pandas as pd
from scipy.special import stdtrit

from cuelab import papers
from cuelab.components.palette import INK, series
from cuelab.components.plots import papers as charts
from cuelab.components.plots.chart import Axis, Chart, Points, categories
from cuelab.components.reports.document import Document
from cuelab.components.reports.verdicts import Verdicts
from cuelab.components.titles import title_of, versus
from cuelab.datasets.published import published_table
from cuelab.modelcore import work
from cuelab.modelcore.analysis.posteriors import answers_against_posteriors
from cuelab.modelcore.simulation import simulate
from cuelab.modelcore.tasks.diagnosis import diagnosis

# From the paper's text; its tables are in `datasets.published`.
CORRELATIONS = {"symmetric": (0.703, 0.912, 0.860), "asymmetric": (0.761, 0.934)}

BASE_RATES = {"symmetric": 0.5, "asymmetric": 0.25}
DATA_SETS = {name: f"Base rate {rate}" for name, rate in BASE_RATES.items()} | {
    "estes_estimation": "Estes, estimation",
    "estes_categorization": "Estes, categorization",
}
COHORTS, PEOPLE, LEARNER = 10, 21, {"learning_rate": 0.3, "c": 1.5}
RANGE = "95% range"


def diagnosis_cohort(seed: int) -> dict[str, Any]:
    tasks = {name: diagnosis(base_rate=rate, seed=seed) for name, rate in BASE_RATES.items()}
    return {
        name: simulate("alcove", task, PEOPLE, seed=2 * seed + i, **LEARNER)
        for i, (name, task) in enumerate(tasks.items())
    }


def _friedman_figures(seed: int) -> dict[tuple[str, str, str], float]:
    """One cohort's figures, by table, condition and row."""
    figures: dict[tuple[str, str, str], float] = {}
    for name, data in diagnosis_cohort(seed).items():
        for result in (papers.asymptotic_fits(data), papers.trial_by_trial_fits(data)):
            ((table, frame), *_) = result.frames.items()
            figures |= {(table, name, title_of(row.model)): row.rmsd for row in frame.itertuples()}
        for row in papers.likelihood_ratio_tests(data, ["exemplar", "alcove"]).to_frame().itertuples():
            figures["tests", name, versus(row.larger, row.smaller)] = row.chi_squared
        blocks = answers_against_posteriors(data, blocks=len(CORRELATIONS[name])).groupby("block")["correlation"]
        figures |= {("correlation", name, f"Block {block}"): value for block, value in blocks.first().items()}
    return figures


def _published_figures() -> pd.Series:
    figures = {}
    for name in BASE_RATES:
        for row in published_table("friedman1995_rmsd").itertuples():
            figures[row.fit, name, title_of(row.model)] = getattr(row, name)
        for row in published_table("friedman1995_tests").query("data == @name").itertuples():
            figures["tests", name, versus(row.larger, row.smaller)] = row.chi_squared
        figures |= {("correlation", name, f"Block {i}"): value for i, value in enumerate(CORRELATIONS[name], 1)}
    return pd.Series(figures)


def write(verdicts: Verdicts) -> None:
    page = verdicts.body
    page.section("Friedman et al., on simulated cohorts")
    page.paragraph(
        f"For each base rate we simulate {COHORTS} cohorts of {PEOPLE} identical ALCOVE learners (learning rate "
        f"{LEARNER['learning_rate']}, c = {LEARNER['c']}: round values, not tuned to the paper). Each cohort shares "
        "its own sequence of 480 trials. A published figure matches if it lies in the range where 95% of further "
        "cohorts would fall. Estes et al.'s two data sets are not simulated."
    )
    seeds = range(verdicts.seed * COHORTS, (verdicts.seed + 1) * COHORTS)
    cohorts, printed = pd.DataFrame(work.in_turn(_friedman_figures, seeds, "Cohorts")), _published_figures()
    cohorts = cohorts[list(printed.index)].to_numpy()
    mean, half = cohorts.mean(axis=0), stdtrit(COHORTS - 1, 0.975) * cohorts.std(axis=0, ddof=1)
    half *= np.sqrt(1 + 1 / COHORTS)
    figures = pd.DataFrame({"Published": printed, "Simulated": mean, "low": mean - half, "high": mean + half})
    figures = figures.rename_axis(["table", "condition", "row"]).reset_index()
    figures["low"] = figures["low"].clip(lower=0)
    figures["high"] = figures["high"].mask((figures["table"] == "correlation") & (figures["high"] > 1), 1)
    parts = {
        "asymptotic": ("Table 2: asymptotic RMSD", "Model", ".3f"),
        "trial_by_trial": ("Table 3: trial-by-trial RMSD", "Model", ".3f"),
        "tests": ("Table 4: χ²", "Test", ".0f"),
        "correlation": ("Correlation of answers with true posteriors", "Trials", ".3f"),
    }
    for key, (title, what, digits) in parts.items():
        own = figures[figures["table"] == key]
        page.heading(title)
        if what == "Model":
            page.charts(*(_beside(DATA_SETS[name], rows) for name, rows in own.groupby("condition", sort=False)))
        table = pd.DataFrame({"Base rate": own["condition"].map(BASE_RATES).astype(str), what: own["row"]})
        table = table.join(own[["Published", "Simulated"]])
        table[RANGE] = [f"{low:{digits}}–{high:{digits}}" for low, high in zip(own["low"], own["high"], strict=True)]
        above, below = own["Published"] > own["high"], own["Published"] < own["low"]
        formats = {"Published": digits, "Simulated": digits, RANGE: ""}
        verdicts.judge(title, "Simulated", table, ~(above | below), formats)
        if sides := [f"{side} it in {n}" for side, n in (("above", above.sum()), ("below", below.sum())) if n]:
            verdicts.differences.append(
                f"{title}. Against the range of identical simulated learners, people's figure is "
                f"{' and '.join(sides)} of {len(own)} cases."
            )
        if key == "tests":
            true_model = own[own["row"] == "Saturated vs ALCOVE"]["Simulated"].mean()
            page.note(
                f"ALCOVE made these answers, and its χ² against the saturated model averages {true_model:.0f} on 478 "
                f"degrees of freedom. With {PEOPLE} answers a trial the χ² distribution is only approximate."
            )
    _stability(page, seeds[0])


def _stability(page: Document, seed: int) -> None:
    page.heading("Stability across base rates")
    page.paragraph("One simulated cohort at each base rate. We hold no published estimates to set beside these.")
    cohort = {f"base rate {BASE_RATES[name]}": data for name, data in diagnosis_cohort(seed).items()}
    result = papers.friedman_analysis(cohort)
    page.charts(charts.stability_chart(result), charts.weights_chart(result))


def _beside(title: str, rows: pd.DataFrame) -> Chart:
    at, ends = np.arange(len(rows)), (rows["low"], rows["high"])
    marks = [
        Points("Published", rows["Published"], at, INK, size=9),
        Points("Simulated, with its 95% range", rows["Simulated"], at, series(1), "diamond", 9, x_range=ends),
    ]
    x = Axis("RMSD", (0, max(0.21, 1.05 * rows["high"].max())))
    return Chart(title, x, categories(list(rows["row"]), downward=True), marks)
