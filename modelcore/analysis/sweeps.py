"""How well a model learns a task across the range of one parameter, such as the mixture's η/β."""

from typing import Any

import numpy as np
import pandas as pd

from cuelab.modelcore.contract import Model
from cuelab.modelcore.errors import check_choice
from cuelab.modelcore.learner import Learner
from cuelab.modelcore.parameters import Scale
from cuelab.modelcore.simulation import group_chances
from cuelab.modelcore.tasks.task import Task


def sweep(
    model: str | Model, task: Task, name: str, *, points: int = 25, orders: int = 16, seed: int = 0, **parameters: Any
) -> pd.DataFrame:
    """The mean chance of a correct answer over the whole run, at `points` values of the parameter `name`."""
    trials = task.sequence(orders)
    learner = Learner.of(model, trials.shown_cues, parameters)
    check_choice("parameter to sweep", name, learner.numbers)
    parameter = learner.parameters[name]
    values = Scale.of(parameter, *parameter.usual).value(np.linspace(0, 1, points))
    rows = np.tile(learner.row, (points, 1))
    rows[:, learner.place(name)] = values[:, None]
    chances = group_chances(learner, rows, trials.sequences, np.arange(orders), seed)
    return pd.DataFrame({name: values, "accuracy": 1 - np.abs(chances - trials.outcome[:, None]).mean(axis=0)})
