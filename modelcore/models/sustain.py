"""SUSTAIN, supervised (Love, Medin & Gureckis, 2004), with the choices that the R package catlearn makes.

Which cluster wins depends on the parameters, so each step picks it out with `where`.
"""

from collections.abc import Sequence
from typing import Annotated, Any, NamedTuple

from cuelab.modelcore.contract import Feedback, InnerState, LogOdds, Model, Stimulus, from_log_odds
from cuelab.modelcore.engine.maths import anywhere, exp, log, maximum, minimum, step, where, zeros
from cuelab.modelcore.parameters import SHARE, Parameter
from cuelab.modelcore.patterns import Array

TIE = 1e-10  # activations that are equal on paper differ by rounding, which must not pick the winner


class Params(NamedTuple):
    focus: Annotated[float, Parameter("r", (0.05, 20), "log", "How far attention favours the best-tuned cues.")] = 9.0
    competition: Annotated[float, Parameter("β", (0.05, 20), "log", "How far the winner silences other clusters.")] = (
        1.25
    )
    consistency: Annotated[float, Parameter("d", (0.1, 40), "log", "How sharply the outputs become belief.")] = 17.0
    learning_rate: Annotated[
        float,
        Parameter("η", (0.001, 1), "log", "How far positions, tunings and weights move.", SHARE, label="Cluster rate"),
    ] = 0.09


class Clusters(NamedTuple):
    size: Array  # how many clusters there are
    position: Array  # p_ji
    label: Array
    w: Array  # w_jk
    tuning: Array  # L_i
    share: Array  # L_i^focus, as a share of their sum
    unlike: Array  # exp(−L_i)
    activation: Array  # A_j on this trial
    winner: Array  # v, and H_v
    output: Array  # o_k


def start(p: Params, n: int) -> Clusters:
    room, like = 4 * (1 << n) + 32, p.focus
    tuning = zeros(n, like)
    for i in range(n):
        tuning[i] = 1.0
    own = zeros((room, n), like), zeros(room, like), zeros((room, 2), like)
    return Clusters(
        zeros(1, like),
        own[0],
        own[1],
        own[2],
        tuning,
        zeros(n, like),
        zeros(n, like),
        zeros(room, like),
        zeros(2, like),
        zeros(2, like),
    )


@step
def in_use(state: Clusters) -> int:
    count = 0
    while anywhere(state.size[0] > count):
        count += 1
    return count


@step
def closeness(state: Clusters, i: int, gap: float) -> float:
    """exp(−L_i m). Most clusters never leave their pattern, so m is mostly 0 or 1."""
    if anywhere(gap * (1.0 - gap)):
        return exp(-state.tuning[i] * gap)
    return where(gap, state.unlike[i], 1.0)


@step
def compete(p: Params, state: Clusters, x: Stimulus) -> None:
    """The most active cluster wins, and the oldest of equals. H_v = A_v · A_v^β / Σ_j A_j^β."""
    best, winner, used = -1.0, 0.0, in_use(state)
    for j in range(used):
        total = 0.0
        for i in range(len(x.cues)):
            total += state.share[i] * closeness(state, i, abs(x.cues[i] - state.position[j, i]))
        state.activation[j] = total = where(state.size[0] > j, total, -1.0)
        wins = total > best + TIE * abs(best)
        winner, best = where(wins, 1.0 * j, winner), where(wins, total, best)
    rivals = 0.0
    for j in range(used):
        rivals += where(state.activation[j] > 0.0, exp(p.competition * log(abs(state.activation[j] / best))), 0.0)
    state.winner[0], state.winner[1] = winner, where(best > 0.0, best / rivals, 0.0)


def predict(p: Params, state: Clusters, x: Stimulus) -> LogOdds:
    sharpest = total = 0.0
    for i in range(len(x.cues)):
        sharpest = maximum(sharpest, state.tuning[i])
    for i in range(len(x.cues)):
        state.share[i] = exp(p.focus * log(state.tuning[i] / sharpest))
        total += state.share[i]
    for i in range(len(x.cues)):
        state.share[i], state.unlike[i] = state.share[i] / total, exp(-state.tuning[i])
    compete(p, state, x)
    state.output[0] = state.output[1] = 0.0
    for j in range(in_use(state)):
        for k in range(2):
            state.output[k] += where(state.winner[0] == j, state.w[j, k] * state.winner[1], 0.0)
    return from_log_odds(p.consistency * (state.output[1] - state.output[0]))


@step
def cluster_at(state: Clusters, x: Stimulus, label: int) -> float:
    """The oldest cluster with this label that lies exactly at x, or −1."""
    found = -1.0
    for j in range(in_use(state) - 1, -1, -1):
        away = abs(state.label[j] - label) + (state.size[0] <= j)
        for i in range(len(x.cues)):
            away += abs(x.cues[i] - state.position[j, i])
        found = where(away == 0.0, 1.0 * j, found)
    return found


@step
def recruit(state: Clusters, x: Stimulus, label: int, wanted: float) -> None:
    for j in range(min(in_use(state) + 1, len(state.label))):
        new = wanted * (state.size[0] == j)
        state.label[j] = where(new, 1.0 * label, state.label[j])
        for i in range(len(x.cues)):
            state.position[j, i] = where(new, x.cues[i], state.position[j, i])
    state.size[0] = minimum(state.size[0] + wanted, 1.0 * len(state.label))


def learn(p: Params, state: Clusters, x: Stimulus, feedback: Feedback) -> None:
    d, rate = feedback.outcome, p.learning_rate
    toward, away = maximum(1.0 - state.output[d], 0.0), minimum(-state.output[1 - d], 0.0)  # humble teachers
    mistake, reused = state.output[d] <= state.output[1 - d], -1.0
    if anywhere(mistake):
        reused = where(mistake, cluster_at(state, x, d), -1.0)
        wanted = 1.0 * mistake * (reused < 0.0)
        if anywhere(wanted):
            recruit(state, x, d, wanted)
            compete(p, state, x)
    learner = where(reused < 0.0, state.winner[0], reused)
    strength = where(learner == state.winner[0], state.winner[1], 0.0)  # H_u
    for j in range(in_use(state)):
        if anywhere(learner == j):
            own = rate * (learner == j)
            for i in range(len(x.cues)):
                gap = x.cues[i] - state.position[j, i]
                state.position[j, i] += own * gap
                state.tuning[i] += own * exp(-state.tuning[i] * abs(gap)) * (1.0 - state.tuning[i] * abs(gap))
            state.w[j, d] += own * toward * strength
            state.w[j, 1 - d] += own * away * strength


def state_names(cues: Sequence[str], values: dict[str, Any]) -> list[str]:
    return ["clusters", *(f"tuning of {cue}" for cue in cues)]


def read_state(p: Params, state: Clusters, out: Array) -> None:
    out[0] = state.size[0]
    for i in range(len(state.tuning)):
        out[1 + i] = state.tuning[i]


MODELS = (
    Model(
        "sustain",
        Params,
        start,
        predict,
        learn,
        inner=InnerState("Clusters, and attention", state_names, read_state),
        title="SUSTAIN",
        summary="Keeps as few clusters as it can, adds one when it is wrong, and tunes its attention to them.",
        equations=(
            "A_j = Σ_i L_i^focus · exp(−L_i m_ji) / Σ_i L_i^focus,  m_ji = |x_i − p_ji|",
            "H = A_v · A_v^competition / Σ_j A_j^competition for the winner v",
            "o_k = w_vk H,  p = S(consistency · (o_1 − o_0))",
            "p_vi += η(x_i − p_vi),  L_i += η · exp(−L_i m_vi)(1 − L_i m_vi),  w_vk += η e_k H",
        ),
        reading="As in catlearn: equal outputs count as a mistake; a mistake reuses a cluster with the right label "
        "that lies exactly at x; a new cluster first learns from the old winner's error; the oldest wins a tie. "
        "There is room for 4 · 2^n + 32 clusters.",
        source="Love, Medin & Gureckis (2004)",
        needs_cues=True,
        side_by_side=True,
    ),
)
