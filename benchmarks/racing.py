"""What the benchmarks of fitting share: the simulated people, the clock, and the comparison."""

import time

import numpy as np

import cuelab

REPEATS, MISS = 5, 0.01


def cohorts(model, **parameters):
    """40 simulated people × 480 trials, by the order in which they meet them."""
    task = cuelab.tasks.diagnosis(trials=480)
    orders = {"shared": task, "each their own": task.sequence(40)}
    return {order: cuelab.simulate(model, trials, 40, **parameters) for order, trials in orders.items()}


def cpu_time(function, repeats=REPEATS):
    """The result, and the median CPU time after a first call that may compile.

    Only this thread counts, so that scipy is not charged for BLAS threads that spin while they wait.
    """
    result, seconds = function(), []
    for _ in range(repeats):
        start = time.thread_time()
        function()
        seconds.append(time.thread_time() - start)
    return result, np.median(seconds)


def race(model, data, log_likelihoods, seconds):
    """cuelab's default fit, as far as its table, beside a baseline's results."""
    table, own = cpu_time(lambda: cuelab.fit(model, data, workers=1).to_frame())
    gains = table["log_likelihood"].to_numpy() - log_likelihoods
    return {
        "cuelab, s": own,
        "baseline, s": seconds,
        "times faster": seconds / own,
        "least gain": gains.min(),
        "baseline's misses": (gains > MISS).sum(),
    }
