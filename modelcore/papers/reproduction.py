"""The papers' studies, run on simulated learners, since the people's trials are not public."""

from dataclasses import replace

import numpy as np
import pandas as pd

from cuelab.modelcore.analysis.posteriors import answers_against_posteriors
from cuelab.modelcore.analysis.sweeps import sweep
from cuelab.modelcore.simulation import predict, simulate
from cuelab.modelcore.tasks.diagnosis import diagnosis
from cuelab.modelcore.tasks.fixed import rule
from cuelab.modelcore.trials import Trials

ALCOVE = {"learning_rate": 0.3, "c": 1.5}  # our choice: the published tables hold no parameter values
MIXTURE = {"beta": 2.0, "ratio": 0.02}
BETAS = (1, 3, 6)


def diagnosis_cohorts(seed: int) -> dict[str, Trials]:
    """21 ALCOVE learners at each of Friedman et al.'s base rates."""
    rates = {"symmetric": 0.5, "asymmetric": 0.25}
    tasks = {name: diagnosis(base_rate=rate, seed=seed) for name, rate in rates.items()}
    return {name: simulate("alcove", task, 21, seed=seed, **ALCOVE) for name, task in tasks.items()}  # type: ignore[arg-type]


def correlations_by_block(data: Trials, blocks: int) -> list[float]:
    return list(answers_against_posteriors(data, blocks=blocks).groupby("block")["correlation"].first())


def step_size_sweeps(seed: int) -> dict[int, pd.DataFrame]:
    """The mixture's mean accuracy on the one-bit rule across η/β, at several β."""
    return {
        beta: sweep("mixture", rule("one_bit", seed=seed), "ratio", points=37, seed=seed, beta=beta) for beta in BETAS
    }


def accuracy_at_ratio(ratio: float, seed: int) -> float:
    trials = rule("one_bit", seed=seed).sequence(16)
    return float(1 - np.abs(predict("mixture", trials, beta=3, ratio=ratio, seed=seed) - trials.outcome).mean())


def rule_cohorts(seed: int) -> dict[str, Trials]:
    """Twelve mixture learners on the two-bit rule, and twelve coins."""
    learners = simulate("mixture", rule(seed=seed), 12, seed=seed, **MIXTURE)  # type: ignore[arg-type]
    flips = np.random.default_rng([seed, 5]).integers(0, 2, len(learners)).astype(float)
    return {"mixture learners": learners, "coin flips": replace(learners, response=flips)}
