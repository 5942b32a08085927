"""A model of your own: a delta rule whose weights fade. Try `cuelab check --model forgetful.py`."""

from typing import Annotated, NamedTuple

import numpy as np

from cuelab.models import SHARE, Model, Parameter, dot, logistic


class Params(NamedTuple):
    rate: Annotated[float, Parameter("λ", (0.01, 5), "log", "How far each error moves the weights.")] = 0.3
    fading: Annotated[float, Parameter("φ", (0, 0.5), "linear", "Share of a weight lost per trial.", SHARE)] = 0.02


def signed(x):
    return 2 * x.cues - 1  # absent is −1, present is +1


def start(p, n):
    return np.zeros(n)


def predict(p, w, x):
    return logistic(dot(w, signed(x)))


def learn(p, w, x, feedback):
    w *= 1 - p.fading
    w += p.rate * (feedback.outcome - feedback.belief) * signed(x)


MODEL = Model("forgetful", Params, start, predict, learn, title="Forgetful", summary="A delta rule that forgets.")
