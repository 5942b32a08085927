"""The mixture of features: Eqs. 1-3 of Cohen & Schneidman (2013).

The state is h_k(x) = α_k·f(x) for every pattern x, in place of α_k. The features are orthogonal, so
|α_k|² is the mean of h_k², and the paper's step on α_k is 2^n · (indicator of x − P(· | k)) on h_k, less
whatever part of that lies in features above the model's order.
"""

from collections.abc import Sequence
from typing import Annotated, Any, NamedTuple

import numpy as np

from cuelab.modelcore.contract import Feedback, InnerState, LogOdds, Model, Stimulus, from_log_odds
from cuelab.modelcore.engine.maths import distance, exp, log, maximum, sqrt, step, zeros
from cuelab.modelcore.parameters import ANY, POSITIVE, Parameter
from cuelab.modelcore.patterns import MAX_CUES, Array, feature_names

RATIO = Parameter("η/β", (0.001, 1), "log", "How far each error turns the feature weights.", label="Mixture step")
BETA = Parameter("β", (0.1, 10), "log", "How sharply a category picks out its patterns.", POSITIVE, label="Certainty")
PRIOR = Parameter("α", (-1, 1), "linear", "Each category's feature weights at the start.", ANY, kind="directions")
ORDER = Parameter("", (1, MAX_CUES), "linear", "The most cues that one feature joins.", fitted=False, kind="order")


class Params(NamedTuple):
    beta: Annotated[float, BETA] = 3.0
    ratio: Annotated[float, RATIO] = 0.04
    prior: Annotated[Any, PRIOR] = None
    order: Annotated[Any, ORDER] = None


class Mixture(NamedTuple):
    h: Array  # by category and pattern
    likelihood: Array  # P(x | k), up to the factor 1 / total[k]
    total: Array
    peak: Array  # the largest h_k, taken out before exp so that it cannot overflow
    gamma: Array
    features: Array  # the cues of each feature, as a pattern
    work: Array


@step
def features_up_to(order: int, n: int, count: int) -> Array:
    features, found = np.zeros(count, np.int64), 0
    for size in range(1, order + 1):
        for cues in range((1 << n) - 1, 0, -1):
            if distance(cues, 0) == size:
                features[found] = cues
                found += 1
    return features


@step
def transform(values: Array, to_features: bool) -> None:
    """In place, Σ_f values[f]·f(x) for every pattern x; or with `to_features`, Σ_x values[x]·f(x) for every f."""
    sign, cue = (-1.0 if to_features else 1.0), 1
    while cue < len(values):
        for block in range(0, len(values), 2 * cue):
            for i in range(block, block + cue):
                without, with_cue = values[i], values[i + cue]
                values[i], values[i + cue] = without - sign * with_cue, with_cue + sign * without
        cue *= 2


@step
def settle(p: Params, state: Mixture, k: int) -> None:
    """Scale α_k to length 1, and work out P(x | k) ∝ exp(β · α_k·f(x))."""
    h, likelihood = state.h[k], state.likelihood[k]
    squares = peak = total = 0.0
    for x in range(len(h)):
        squares += h[x] * h[x]
        peak = maximum(peak, h[x])
    shrink = sqrt(len(h) / squares)
    for x in range(len(h)):
        likelihood[x] = exp(p.beta * shrink * (h[x] - peak))
        total += likelihood[x]
        h[x] *= shrink
    state.peak[k], state.total[k] = peak * shrink, total


def start(p: Params, n: int) -> Mixture:
    size, count, like = 1 << n, len(p.prior) // 2, p.beta
    features = features_up_to(p.order, n, count)
    h, likelihood = zeros((2, size), like), zeros((2, size), like)
    state = Mixture(h, likelihood, zeros(2, like), zeros(2, like), zeros(1, like), features, zeros(size, like))
    for k in range(2):
        for f in range(count):
            h[k, features[f]] = p.prior[k * count + f]
        transform(h[k], False)
        settle(p, state, k)
    return state


def predict(p: Params, state: Mixture, x: Stimulus) -> LogOdds:
    """log P(x | 1) − log P(x | 0) + γ"""
    gap = (state.h[1, x.pattern] - state.peak[1]) - (state.h[0, x.pattern] - state.peak[0])
    return from_log_odds(p.beta * gap - log(state.total[1] / state.total[0]) + state.gamma[0])


@step
def drop_high_orders(values: Array, order: int) -> None:
    transform(values, True)
    for cues in range(len(values)):
        values[cues] *= (distance(cues, 0) <= order) / len(values)
    transform(values, False)


def learn(p: Params, state: Mixture, x: Stimulus, feedback: Feedback) -> None:
    error, direction = feedback.outcome - feedback.belief, state.work
    size = len(direction)
    for k in range(2):
        share = -1.0 / state.total[k]
        for other in range(size):
            direction[other] = share * state.likelihood[k, other]
        direction[x.pattern] += 1.0  # now f(x) − E_k[f], written over patterns
        if p.order < len(x.cues):
            drop_high_orders(direction, p.order)
        amount = (2 * k - 1) * size * p.ratio * error
        for other in range(size):
            state.h[k, other] += amount * direction[other]
        settle(p, state, k)
    state.gamma[0] += p.ratio * p.beta * error


def alpha_names(cues: Sequence[str], values: dict[str, Any]) -> list[str]:
    return [f"{feature} in {k}" for k in (0, 1) for feature in feature_names(cues, values["order"])]


def read_alpha(p: Params, state: Mixture, out: Array) -> None:
    count, size = len(state.features), len(state.work)
    for k in range(2):
        for x in range(size):
            state.work[x] = state.h[k, x] / size
        transform(state.work, True)
        for f in range(count):
            out[k * count + f] = state.work[state.features[f]]


MODELS = (
    Model(
        "mixture",
        Params,
        start,
        predict,
        learn,
        inner=InnerState("Feature weight α", alpha_names, read_alpha),
        title="Mixture",
        summary="Weighs every product of cues, from a starting point that differs from person to person.",
        equations=(
            "P(x | k) ∝ exp(β · α_k·f(x))",
            "p = S(log P(x | 1) − log P(x | 0) + γ)",
            "α_k += ± η/β · (d − p) · (f(x) − E_k[f]), then scale to length 1",
            "γ += η · (d − p)",
        ),
        reading="The step on α is η/β, with no further factor β. Only then is the best η/β near 0.1 at every β, "
        "as in the paper's Fig. 2C.",
        source="Cohen & Schneidman (2013)",
        needs_cues=True,
        side_by_side=True,
    ),
)
