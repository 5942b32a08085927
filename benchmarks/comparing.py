"""Whole analyses of speekenbrink2008, on all cores."""

import pandas as pd

import cuelab
from benchmarks.timing import seconds

PAPERS = [
    *cuelab.models.MAIN,
    "bayes_prior",
    "context",
    "kalman",
    "prototype",
    "gluck_bower",
    "estes_network",
    "estes_duplex",
]


def run():
    data = cuelab.datasets.load("speekenbrink2008")
    jobs = {
        "compare the papers' 13 models": lambda: cuelab.compare(PAPERS, data),
        "the same, without AIC and BIC": lambda: cuelab.compare(PAPERS, data, fits=False),
        "compare every model": lambda: cuelab.compare(cuelab.models.names(), data),
        "recover cmp and alcove, 30 people × 200 trials": lambda: cuelab.recover(
            ["cmp", "alcove"], cuelab.tasks.weather()
        ),
    }
    return pd.DataFrame([(name, seconds(job, 1)) for name, job in jobs.items()], columns=["job", "seconds"])
