"""cuelab's results beside the figures that the two papers print."""

from dataclasses import replace

import pandas as pd

from cuelab.components.palette import series
from cuelab.components.plots.chart import Axis, Chart, Line, level
from cuelab.components.plots.curves import overlay
from cuelab.components.reports.analysis import PAPERS
from cuelab.components.reports.document import Document
from cuelab.datasets.published import published_curve, published_table
from cuelab.modelcore import models, work
from cuelab.modelcore.fitting.fit import fit
from cuelab.modelcore.papers import reproduction
from cuelab.modelcore.papers.cohen import mixture_agreement, predict_second_half
from cuelab.modelcore.papers.conditions import benchmark_rmsd
from cuelab.modelcore.papers.friedman import friedman_analysis, ratio_test
from cuelab.modelcore.tasks.fixed import RULES

EXACT, SIMULATED, FITTED = "exact consequence", "simulated cohort", "fitted to the published curve"
Differences = list[str]


def _arithmetic(page: Document, seed: int) -> Differences:
    page.heading("The binomial benchmark", EXACT)
    page.text(
        f"One trial on which 16 of 21 people agree gives {benchmark_rmsd([16 / 21], 21):.3f}. The paper has 0.093."
    )
    page.heading("χ² from the published log likelihoods", EXACT)
    tests = published_table("friedman1995_tests").rename(columns={"chi_squared": "published_χ²"})
    ours = pd.DataFrame([ratio_test(*pair) for pair in zip(tests["log_likelihood_gain"], tests["df"], strict=True)])
    gap = (ours["chi_squared"] - tests["published_χ²"]).abs().max()
    page.text(f"Twice each gain in Friedman et al.'s Table 4 is within {gap:.2f} of the χ² printed beside it.")
    page.table(tests.assign(**{"our_χ²": ours["chi_squared"], "p": [f"{p:.1e}" for p in ours["p_value"]]}))
    return []


def _friedman(page: Document, seed: int) -> Differences:
    cohorts = reproduction.diagnosis_cohorts(seed)
    found, printed = friedman_analysis(cohorts, seed=seed).frames, published_table("friedman1995_rmsd")
    beside = {}
    for name in ("asymptotic", "trial_by_trial"):
        ours = found[name].pivot(index="model", columns="condition", values="rmsd")
        theirs = printed[printed["fit"] == name].set_index("model")[list(cohorts)].add_prefix("published ")
        beside[name] = theirs.join(ours)[
            [f"{source} {rate}" for rate in cohorts for source in ("published", "simulated")]
        ]
    gap = (beside["asymptotic"].loc["flmp"] - beside["asymptotic"].loc["cmp"]).abs().max()
    page.heading("The FLMP and the CMP are one model asymptotically", EXACT)
    page.text(
        f"Fitted separately, with 8 and 5 weights, their RMSDs differ by at most {gap:.0e}. The paper's are equal too."
    )
    page.heading("Friedman et al.'s Tables 2 and 3: RMSD", SIMULATED)
    settings = ", ".join(f"{name} = {value}" for name, value in reproduction.ALCOVE.items())
    page.text(f"Our columns are for 21 simulated ALCOVE learners at each base rate, with {settings}, which we chose.")
    for name, table in beside.items():
        page.table(table.reset_index(), name)
    page.heading("Friedman et al.'s Table 4: likelihood-ratio tests", SIMULATED)
    tests = found["tests"][(found["tests"]["larger"] == "alcove") | (found["tests"]["smaller"] == "alcove")]
    page.table(tests)
    page.heading("Answer rates against the true posteriors", SIMULATED)
    published = {"asymmetric": [0.761, 0.934], "symmetric": [0.703, 0.912, 0.860]}
    rows = [
        (name, block + 1, theirs[block], ours)
        for name, theirs in published.items()
        for block, ours in enumerate(reproduction.correlations_by_block(cohorts[name], len(theirs)))
    ]
    page.table(pd.DataFrame(rows, columns=["base_rate", "block", "published_correlation", "simulated_correlation"]))
    excess = beside["trial_by_trial"].loc["alcove"] - beside["trial_by_trial"].loc["benchmark"]
    return [
        f"On people, ALCOVE's trial-by-trial RMSD is {excess.filter(like='published').mean():.3f} above the benchmark; "
        f"on our learners it is {excess.filter(like='simulated').mean():.3f} above. They are ALCOVE and all alike, "
        "which the people were not, so these rows test the method and not the models."
    ]


def _step_size(page: Document, seed: int) -> Differences:
    sweeps, x = reproduction.step_size_sweeps(seed), Axis("η/β", (0.001, 1), log=True)
    best = [f"{table['ratio'][table['accuracy'].idxmax()]:.2g} at β = {beta}" for beta, table in sweeps.items()]
    page.heading("The best η/β", EXACT)
    page.text(f"Cohen & Schneidman's model learns fastest near 0.1. Ours does at {', '.join(best)}.")
    lines = [Line(f"β = {beta}", *table.to_numpy().T, series(i)) for i, (beta, table) in enumerate(sweeps.items())]
    note = "The model's mean chance of a correct answer on the one-bit rule, over random priors."
    page.chart(
        Chart(
            "Too slow, too fast", x, Axis("Mean proportion correct", (0.4, 1)), [level("Chance", 0.5, x), *lines], note
        )
    )
    fast = reproduction.accuracy_at_ratio(0.3, seed)
    return [
        f"At β = 3 and η/β = 0.3 our mixture gets {fast:.2f} correct, and the paper shows about 0.67. We cannot explain this."
    ]


def _curves(page: Document, seed: int) -> Differences:
    page.heading("Learning curves of the six rules", FITTED)
    page.text(
        "Each model has one set of parameters for the whole group. The paper fits each person, whose trials we lack."
    )

    def fits_to(name: str) -> dict[str, object]:
        fits = [fit(model, published_curve(name), seed=seed) for model in models.MAIN]
        page.chart(replace(overlay(published_curve(name), fits), title=RULES[name][0]))
        return {"rule": RULES[name][0]} | {each.model.title: each.scores["rmsd"][0] for each in fits}

    table = pd.DataFrame(work.in_turn(fits_to, list(RULES), "Fitting the published curves"))
    page.table(table, "rmsd")
    wins = int((table.iloc[:, 1:].idxmin(axis=1) == "Mixture").sum())
    worst = table.loc[table["Mixture"].idxmax()]
    return [
        f"The mixture fits {wins} of the {len(table)} group curves best. It is furthest from people on "
        f"“{worst['rule']}”, with an RMSD of {worst['Mixture']:.3f}."
    ]


def _agreement(page: Document, seed: int) -> Differences:
    page.heading("Agreement of the mixture with single answers", SIMULATED)
    page.text(
        "The paper has about 0.87 on the answers that were fitted, and 0.75 on the last 64 after a fit to the first 64."
    )
    tables = [
        analysis(data, seed=seed).to_frame().assign(answers=f"simulated {name}")
        for name, data in reproduction.rule_cohorts(seed).items()
        for analysis in (mixture_agreement, predict_second_half)
    ]
    table = pd.concat(tables).pivot_table("agreement", ["answers", "scored"], "predictor", sort=False)
    page.table(table.reset_index())
    coins, later = table.loc["simulated coin flips", "fitted"], table.loc["simulated mixture learners", "held_out"]
    return [
        f"The paper gives agreement with no baseline. The mixture agrees with {coins['mixture']:.2f} of the coin flips "
        f"that it is fitted to. It predicts {later['mixture']:.2f} of our learners' later answers, where “they answer "
        f"correctly” predicts {later['correct_answer']:.2f}."
    ]


def reproduction_report(seed: int = 0) -> str:
    page = Document("cuelab beside the two papers")
    page.text(
        "Neither paper's trials are public, so each section says what it rests on. An exact consequence follows from "
        "the equations or from printed numbers. A simulated cohort runs the paper's analysis on simulated learners, "
        f"and is not expected to equal the figure for people. The seed is {seed}."
    )
    sections = [_arithmetic, _friedman, _step_size, _curves, _agreement]
    differences = work.in_turn(lambda section: section(page, seed), sections, "Reproducing the papers")
    page.heading("Where we differ")
    page.text("\n".join(line for lines in differences for line in lines))
    page.heading("References")
    page.text("\n".join(PAPERS), "note")
    return page.html()
