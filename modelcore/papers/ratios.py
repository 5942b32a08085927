"""Likelihood-ratio tests."""

import numpy as np
from scipy.special import chdtrc, gammaln, xlogy

from cuelab.modelcore.patterns import Array

TEST = ["log_likelihood_gain", "chi_squared", "df", "p_value"]
CERTAIN = 1e-9  # how near a chance may come to 0 or 1


def ratio_test(log_likelihood_gain: float, df: int) -> dict[str, float]:
    """χ² and its p value, for a larger model that gains so much with `df` more parameters."""
    if not (df >= 1 and np.isfinite(log_likelihood_gain)):
        raise ValueError(f"A test needs a finite gain and df of at least 1, not {log_likelihood_gain!r} and {df!r}.")
    chi_squared = 2 * log_likelihood_gain
    p_value = float(chdtrc(df, chi_squared)) if chi_squared > 0 else 1.0
    return dict(zip(TEST, (log_likelihood_gain, chi_squared, df, p_value), strict=True))


def saturated_test(shares: Array, answers: Array, chances: Array, log_likelihood: float, df: int) -> dict[str, float]:
    """A rate for each trial, against a model that gives `chances` where `shares` of so many `answers` were 1.

    With tens of answers a trial, the statistic is not yet χ² on `df`, which would often reject a true model. So the
    p value comes from a χ² scaled to the statistic's own mean, which is `expected`, and its own variance.
    """
    test = ratio_test(float(_log_likelihood(shares * answers, answers, shares).sum()) - log_likelihood, df)
    chances = np.clip(chances, CERTAIN, 1 - CERTAIN)
    mean, variance = df * np.mean([_moments(*trial) for trial in zip(answers, chances, strict=True)], axis=0)
    scale = variance / (2 * mean)
    return test | {"p_value": float(chdtrc(mean / scale, max(test["chi_squared"], 0) / scale)), "expected": mean}


def _log_likelihood(ones: Array, answers: Array | int, chance: Array | float) -> Array:
    return xlogy(ones, chance) + xlogy(answers - ones, 1 - chance)


def _moments(answers: int, chance: float) -> tuple[float, float]:
    """The mean and variance of one trial's part of the statistic, over every count of 1s."""
    ones = np.arange(answers + 1)
    modelled = _log_likelihood(ones, answers, chance)
    binomial = np.exp(modelled + gammaln(answers + 1) - gammaln(ones + 1) - gammaln(answers - ones + 1))
    part = 2 * (_log_likelihood(ones, answers, ones / answers) - modelled)
    mean = binomial @ part
    return mean, binomial @ (part - mean) ** 2
