"""Teaching simulated learners the two-bit rule: mean accuracy over all patterns after trial 64."""

import numpy as np
import pandas as pd

import cuelab
from benchmarks.timing import seconds

MIXTURE = {"beta": (1, 4), "ratio": (0.005, 0.08)}
STUDIES = [  # the learners, how many, and the model that the teacher assumes
    ("mixture", 1000, "mixture", MIXTURE),
    ("alcove", 100, "mixture", {"learning_rate": (0.3, 3), "c": (1, 4)}),
    ("alcove", 100, "alcove", {"learning_rate": (0.3, 3), "c": (1, 4)}),
    ("exemplar", 100, "mixture", {"learning_rate": (0.3, 3)}),
]


def run():
    task, rows = cuelab.tasks.rule("two_bit"), []
    for model, count, teacher, ranges in STUDIES:
        table = cuelab.teaching_study(model, task, count, teacher=teacher, seed=11, **ranges).to_frame()
        people = cuelab.simulate(model, task, 10).first(48)
        waits = [seconds(lambda i=i, p=people, t=teacher: cuelab.teach(t, p.take([i]), task), 1) for i in range(10)]
        rows.append((model, count, teacher, *table["accuracy"], *table.iloc[1, 2:], np.median(waits), max(waits)))
    columns = ["learners", "count", "teacher", "standard", "taught", "best", "gain", "gain_se", "seconds", "longest"]
    return pd.DataFrame(rows, columns=columns)
