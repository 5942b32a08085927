"""The report that sets our results beside the two papers' figures. Every verdict in it is computed."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import stdtrit

from cuelab import papers
from cuelab.components.palette import INK, series
from cuelab.components.plots import papers as charts
from cuelab.components.plots.chart import Axis, Chart, Line, Points, categories, level
from cuelab.components.plots.curves import overlay
from cuelab.components.plots.papers import title_of
from cuelab.components.reports.analysis import PAPERS
from cuelab.components.reports.document import Document
from cuelab.datasets.published import published_curve, published_table
from cuelab.modelcore import work
from cuelab.modelcore.analysis.posteriors import answers_against_posteriors
from cuelab.modelcore.analysis.sweeps import sweep
from cuelab.modelcore.errors import check_count
from cuelab.modelcore.fitting.fit import fit
from cuelab.modelcore.papers.cohen import FITTED, HELD_OUT
from cuelab.modelcore.papers.conditions import joined
from cuelab.modelcore.simulation import simulate
from cuelab.modelcore.tasks.diagnosis import diagnosis
from cuelab.modelcore.tasks.fixed import RULES, rule
from cuelab.modelcore.trials import SIMULATED

# Figures from the papers' text and plots; those from their tables are in `datasets.published`.
BENCHMARK_EXAMPLE = 0.093
CORRELATIONS = {"symmetric": (0.703, 0.912, 0.860), "asymmetric": (0.761, 0.934)}
BEST_RATIO, ACCURACY_AT_LARGE_RATIO, LARGE_RATIO = 0.1, 0.67, 0.3
AGREEMENT = {FITTED: 0.87, HELD_OUT: 0.75}

BASE_RATES = {"symmetric": 0.5, "asymmetric": 0.25}
DATA_SETS = {name: f"Base rate {rate}" for name, rate in BASE_RATES.items()} | {
    "estes_estimation": "Estes, estimation",
    "estes_categorization": "Estes, categorization",
}
COHORTS, PEOPLE, LEARNER = 10, 21, {"learning_rate": 0.3, "c": 1.5}
COHORT_RULES, LEARNERS_PER_RULE = ("one_bit", "two_bit", "three_bit"), 4
CLOSE = 0.05  # in accuracy or agreement
RANGE = "95% range"


@dataclass
class _Report:
    seed: int
    # Each check's name, its basis, and whether each of its figures matches
    checks: list[tuple[str, str, list[bool]]] = field(default_factory=list)
    differences: list[str] = field(default_factory=list)
    body: Document = field(default_factory=lambda: Document(""))

    def judge(
        self, name: str, basis: str, table: pd.DataFrame, matches: Any, formats: dict[str, str] | None = None
    ) -> None:
        """Show a table with a verdict on each row, and keep the count for the summary."""
        matches = np.asarray(matches, bool)
        self.checks.append((name, basis, list(matches)))
        self.body.table(table.assign(Verdict=np.where(matches, "matches", "differs")), formats, ~matches)


def reproduction_report(seed: int = 0) -> str:
    """One self-contained HTML page. `seed` sets the simulated cohorts and their trial orders."""
    check_count("seed", seed, 0, 2**32 - 1)
    report = _Report(seed)
    steps: list[Callable[[_Report], None]] = [_exact, _friedman, _cohen]
    work.in_turn(lambda step: step(report), steps, "Reproducing the papers")
    page = Document(
        "cuelab beside the two papers",
        "Friedman, Massaro, Kitzis & Cohen (1995) and Cohen & Schneidman (2013): what follows from their equations, "
        "what simulated learners give, and where we differ.",
    )
    page.section("Summary")
    page.paragraph(
        "Neither paper's trial-by-trial data are public, so nothing here refits their people. Exact consequences need "
        "no people. The rest use simulated cohorts or published mean curves, and show how a model behaves, not that "
        "the papers' fits are right or wrong."
    )
    rows = [(name, basis, f"{sum(found)} of {len(found)}") for name, basis, found in report.checks]
    summary = pd.DataFrame(rows, columns=["Figures", "Basis", "Match"])
    page.table(summary, {"Match": ""}, [not all(found) for _, _, found in report.checks])
    page.heading("Where we differ")
    page.bullets(report.differences or ["Nowhere, by the tolerances given below."])
    page.append(report.body)
    page.section("Sources")
    page.bullets(PAPERS)
    page.note(f"Simulations use seed {seed}.")
    return page.html()


def _diagnosis_cohort(seed: int) -> dict[str, Any]:
    tasks = {name: diagnosis(base_rate=rate, seed=seed) for name, rate in BASE_RATES.items()}
    return {
        name: simulate("alcove", task, PEOPLE, seed=2 * seed + i, **LEARNER)
        for i, (name, task) in enumerate(tasks.items())
    }


def _exact(report: _Report) -> None:
    page = report.body
    page.section("Exact consequences")
    page.heading("The benchmark example")
    page.paragraph("The binomial benchmark is √(q(1 − q)/m) for a share q of m answers. It must match to three places.")
    ours = papers.benchmark_rmsd([16 / 21], 21)
    table = pd.DataFrame({"Case": ["16 of 21 on one trial"], "Published": BENCHMARK_EXAMPLE, "Ours": ours})
    report.judge("Benchmark example", "Exact", table, [round(ours, 3) == BENCHMARK_EXAMPLE], {"Ours": ".4f"})

    page.heading("χ² from the log likelihoods")
    page.paragraph("In Table 4, χ² must be twice the printed gain in log likelihood, within rounding.")
    printed = published_table("friedman1995_tests")
    tests = pd.DataFrame(map(papers.ratio_test, printed["log_likelihood_gain"], printed["df"]))
    table = pd.DataFrame(
        {
            "Data": printed["data"].map(DATA_SETS),
            "Test": printed["larger"].map(title_of) + " vs " + printed["smaller"].map(title_of),
            "Gain": printed["log_likelihood_gain"],
            "df": printed["df"],
            "Published χ²": printed["chi_squared"],
            "Our χ²": tests["chi_squared"],
        }
    )
    matches = (tests["chi_squared"] - printed["chi_squared"]).abs() <= 0.05 + 2 * 0.005
    report.judge("χ² in Table 4", "Exact", table, matches, {"Gain": ".2f", "Published χ²": ".1f", "Our χ²": ".2f"})

    page.heading("The FLMP equals the CMP asymptotically")
    page.paragraph(
        "Both make the log odds linear in the cues, so their best fits must be equal on any data. We fit the two "
        "separately, with eight weights and with five, to simulated answers. The RMSDs must agree to six places."
    )
    rmsd = published_table("friedman1995_rmsd").set_index(["fit", "model"]).loc["asymptotic"]
    found = papers.asymptotic_fits(_diagnosis_cohort(report.seed * COHORTS)).to_frame()
    found = found.set_index(["model", "condition"])["rmsd"]
    table = pd.DataFrame({"Data": [DATA_SETS[name] for name in BASE_RATES]})
    table["Published FLMP, CMP"] = [f"{rmsd[name]['flmp']:.3f}, {rmsd[name]['cmp']:.3f}" for name in BASE_RATES]
    table["Our FLMP"], table["Our CMP"] = found["flmp"].to_numpy(), found["cmp"].to_numpy()
    matches = (table["Our FLMP"] - table["Our CMP"]).abs() < 5e-7
    formats = {"Published FLMP, CMP": "", "Our FLMP": ".6f", "Our CMP": ".6f"}
    report.judge("FLMP = CMP", "Exact", table, matches, formats)
    _ratio_optimum(report)
    report.differences += [
        f"{name}: {found.count(False)} of {len(found)} figures that should follow exactly do not."
        for name, _, found in report.checks[:-1]  # the last is a height on a plot, which has its own sentence
        if not all(found)
    ]


def _ratio_optimum(report: _Report) -> None:
    page, task = report.body, rule("one_bit", seed=report.seed)
    page.heading("The best η/β")
    page.paragraph(
        f"The mixture learns fastest near η/β = {BEST_RATIO}, whatever β is (Fig. 2C). This follows from the equations "
        "alone, averaged over random priors. Ours must be within a factor of two."
    )
    sweeps = {beta: sweep("mixture", task, "ratio", points=61, seed=report.seed, beta=beta) for beta in (1, 3, 10)}
    best = np.array([own["ratio"][own["accuracy"].idxmax()] for own in sweeps.values()])
    table = pd.DataFrame({"Case": [f"β = {beta}" for beta in sweeps], "Published": BEST_RATIO, "Ours": best})
    report.judge("Best η/β", "Exact", table, np.abs(np.log2(best / BEST_RATIO)) <= 1, {"Published": ".1f"})
    x = Axis("η/β", (0.001, 1), log=True)
    lines = [Line(f"β = {b}", own["ratio"], own["accuracy"], series(i)) for i, (b, own) in enumerate(sweeps.items())]
    marks: list[Any] = [
        level("Chance", 0.5, x),
        *lines,
        Points("Published", [LARGE_RATIO], [ACCURACY_AT_LARGE_RATIO], size=9),
    ]
    y = Axis("Mean proportion correct", (min(0.4, min(line.y.min() for line in lines) - 0.02), 1))
    page.charts(Chart("The one-bit rule, by η/β", x, y, marks, "Simulated: 128 trials, mean over random priors."))
    page.paragraph(f"Past the optimum, the height of the curve should be within {CLOSE} of the paper's plot.")
    ours = float(np.interp(LARGE_RATIO, sweeps[3]["ratio"], sweeps[3]["accuracy"]))
    case, close = f"η/β = {LARGE_RATIO}, β = 3", abs(ours - ACCURACY_AT_LARGE_RATIO) <= CLOSE
    table = pd.DataFrame({"Case": [case], "Published": ACCURACY_AT_LARGE_RATIO, "Ours": ours})
    report.judge("Accuracy past the best η/β", "Equations", table, [close], {"Published": ".2f", "Ours": ".2f"})
    if not close:
        report.differences.append(
            f"At {case}, the mixture is right on {ours:.2f} of one-bit trials, where the paper's plot shows about "
            f"{ACCURACY_AT_LARGE_RATIO}. We have no explanation."
        )


def _friedman_figures(seed: int) -> dict[tuple[str, str, str], float]:
    """One cohort's figures, by table, condition and row."""
    figures: dict[tuple[str, str, str], float] = {}
    for name, data in _diagnosis_cohort(seed).items():
        for result in (papers.asymptotic_fits(data), papers.trial_by_trial_fits(data)):
            ((table, frame), *_) = result.frames.items()
            figures |= {(table, name, title_of(row.model)): row.rmsd for row in frame.itertuples()}
        for row in papers.likelihood_ratio_tests(data, ["exemplar", "alcove"]).to_frame().itertuples():
            figures["tests", name, f"{title_of(row.larger)} vs {title_of(row.smaller)}"] = row.chi_squared
        blocks = answers_against_posteriors(data, blocks=len(CORRELATIONS[name])).groupby("block")["correlation"]
        figures |= {("correlation", name, f"Block {block}"): value for block, value in blocks.first().items()}
    return figures


def _published_figures() -> pd.Series:
    figures = {}
    for name in BASE_RATES:
        for row in published_table("friedman1995_rmsd").itertuples():
            figures[row.fit, name, title_of(row.model)] = getattr(row, name)
        for row in published_table("friedman1995_tests").query("data == @name").itertuples():
            figures["tests", name, f"{title_of(row.larger)} vs {title_of(row.smaller)}"] = row.chi_squared
        figures |= {("correlation", name, f"Block {i}"): value for i, value in enumerate(CORRELATIONS[name], 1)}
    return pd.Series(figures)


def _friedman(report: _Report) -> None:
    page = report.body
    page.section("Friedman et al., on simulated cohorts")
    page.paragraph(
        f"For each base rate we simulate {COHORTS} cohorts of {PEOPLE} identical ALCOVE learners (learning rate "
        f"{LEARNER['learning_rate']}, c = {LEARNER['c']}: round values, not tuned to the paper). Each cohort shares "
        "its own sequence of 480 trials. A published figure matches if it lies in the range where 95% of further "
        "cohorts would fall. Estes et al.'s two data sets are not simulated."
    )
    seeds = range(report.seed * COHORTS, (report.seed + 1) * COHORTS)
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
        report.judge(title, "Simulated", table, ~(above | below), formats)
        if sides := [f"{side} it in {n}" for side, n in (("above", above.sum()), ("below", below.sum())) if n]:
            report.differences.append(
                f"{title}. Against the range of identical simulated learners, people's figure is "
                f"{' and '.join(sides)} of {len(own)} cases."
            )
        if key == "tests":
            true_model = own[own["row"] == "Saturated vs ALCOVE"]["Simulated"].mean()
            page.note(
                f"ALCOVE made these answers, and its χ² against the saturated model averages {true_model:.0f} on 478 "
                f"degrees of freedom. With {PEOPLE} answers a trial the χ² distribution is only approximate."
            )
    page.heading("Stability across base rates")
    page.paragraph("One simulated cohort at each base rate. We hold no published estimates to set beside these.")
    cohort = {f"base rate {BASE_RATES[name]}": data for name, data in _diagnosis_cohort(seeds[0]).items()}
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


def _cohen(report: _Report) -> None:
    page = report.body
    page.section("Cohen & Schneidman, on curves and a simulated cohort")
    page.heading("Learning curves")
    page.paragraph(
        "These are people's mean curves (Fig. 1C), read off the plot to about 0.01. We fit β and η/β to each, with "
        "priors drawn uniformly; the paper fits a prior to each person, which a mean curve does not allow. A curve "
        f"matches if the RMSD is at most {CLOSE}."
    )
    found = work.in_turn(lambda name: fit("mixture", published_curve(name), seed=report.seed), list(RULES), "Curves")
    fits = dict(zip(RULES, found, strict=True))
    table = pd.concat([each.to_frame() for each in found], ignore_index=True)[["beta", "ratio", "rmsd"]]
    table = table.set_axis(["β", "η/β", "RMSD"], axis=1)
    table.insert(0, "Rule", [title for title, _, _ in RULES.values()])
    report.judge("Learning curves of six rules", "Published means", table, table["RMSD"] <= CLOSE, {"β": ".2f"})
    if bounded := [f"{RULES[name][0].lower()} ({own.flags[0]})" for name, own in fits.items() if own.flags[0]]:
        page.note(f"Flagged fits: {', '.join(bounded)}.")
    if missed := [f"{row.Rule.lower()} (RMSD {row.RMSD:.3f})" for row in table.itertuples() if row.RMSD > CLOSE]:
        report.differences.append(f"With uniform priors the mixture misses people's curve for: {', '.join(missed)}.")
    curves = [overlay(published_curve(name), [own], title=RULES[name][0]) for name, own in fits.items()]
    page.charts(*(replace(chart, note="") for chart in curves))

    page.heading("Agreement and prediction")
    page.paragraph(
        f"{LEARNERS_PER_RULE} simulated mixture learners meet each of the three four-cue rules, with the β and η/β "
        f"fitted above and priors of their own. The mixture is then fitted to each. A figure matches within {CLOSE}."
    )
    cohort = {}
    for i, name in enumerate(COHORT_RULES):
        own = {key: fits[name].parameters()[key] for key in ("beta", "ratio")}
        learners = simulate("mixture", rule(name, seed=report.seed), LEARNERS_PER_RULE, seed=3 * report.seed + i, **own)
        subjects = learners.runs["subject"] + i * LEARNERS_PER_RULE
        cohort[f"{SIMULATED} {name}"] = replace(learners, runs=learners.runs.assign(subject=subjects))
    data = joined(cohort)
    data = replace(data, runs=data.runs.assign(condition=SIMULATED))
    result = papers.cohen_analysis(data, seed=report.seed)
    scores = result.to_frame().set_index(["predictor", "scored"])
    ours, printed = scores.loc["mixture"], pd.Series(AGREEMENT)
    best_baseline = scores.drop("mixture", level="predictor")["agreement"].groupby("scored").max()
    table = pd.DataFrame({"Scored on": pd.Series(charts.SCORED), "Published": printed, "Simulated": ours["agreement"]})
    table = table.assign(**{"SE": ours["agreement_se"], "Best baseline": best_baseline})
    close = (table["Simulated"] - table["Published"]).abs() <= CLOSE
    report.judge("Agreement with answers", "Simulated", table, close, {"Published": ".2f"})
    report.differences += [
        f"Agreement ({row['Scored on'].lower()}) is {row['Simulated']:.0%} for simulated learners, and about "
        f"{row['Published']:.0%} for the paper's people."
        for _, row in table[~close].iterrows()
    ]
    flips = np.random.default_rng([report.seed, 2]).integers(0, 2, len(data)).astype(float)
    noise = papers.mixture_agreement(replace(data, response=flips), seed=report.seed).to_frame()["agreement"].iloc[0]
    page.paragraph(
        f"Agreement with fitted answers flatters a model with {result.frames['fits']['free_parameters'].iloc[0]} free "
        f"parameters: fitted to simulated coin flips on the same trials, the mixture agrees with {noise:.0%} of them."
    )
    page.charts(charts.agreement_chart(result), charts.orders_chart(result))
    page.heading("Priors and kinds of learner")
    page.paragraph("The same simulated learners. We hold no published figures to set beside these.")
    page.charts(charts.priors_chart(result), charts.prior_by_order_chart(result), charts.kinds_chart(result))
