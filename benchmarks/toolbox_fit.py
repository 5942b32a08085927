"""The other side of `toolbox`: a script for the environment that holds cpm-toolbox, and no cuelab.

It reads the people as JSON, and writes the log likelihoods and CPU times as JSON.
"""

import json
import math
import sys
import time

import numba
import numpy as np
from cpm.generators import Parameters, SessionWrapper, Value
from cpm.optimisation import FminBound, minimise


@numba.njit(fastmath=True)
def delta_rule(rate, theta, cues, outcomes):
    weights, chances = np.zeros(cues.shape[1]), np.empty(len(cues))
    for t in range(len(cues)):
        total = 0.0
        for j in range(len(weights)):
            total += weights[j] * cues[t, j]
        chances[t] = 1 / (1 + math.exp(-theta * total))
        for j in range(len(weights)):
            weights[j] += rate * (2 * outcomes[t] - 1 - total) * cues[t, j]
    return chances


def session(parameters, data):
    rate, theta = math.exp(parameters.learning_rate.value), math.exp(parameters.theta.value)
    return {"dependent": delta_rule(rate, theta, data["cues"], data["outcomes"])}


def timed_fit(people, log_ranges, starts):
    np.random.seed(0)  # noqa: NPY002  # the toolbox draws its starts from the global generator
    start = time.thread_time()
    free = {name: Value(value=low, lower=low, upper=high, prior="uniform") for name, (low, high) in log_ranges.items()}
    optimiser = FminBound(
        model=SessionWrapper(model=session, data=people[0], parameters=Parameters(**free)),
        data=people,
        minimisation=minimise.LogLikelihood.bernoulli,
        number_of_starts=starts,
        hessian="finite_differences",  # much the cheaper of the two; it cannot be turned off
        approx_grad=True,
    )
    optimiser.optimise(display=False)
    return [-float(fit["fun"]) for fit in optimiser.fit], time.thread_time() - start


if __name__ == "__main__":
    job = json.load(sys.stdin)
    people = [{name: np.array(values, float) for name, values in person.items()} for person in job["people"]]
    fits = [timed_fit(people, job["log_ranges"], job["starts"]) for _ in range(1 + job["repeats"])][1:]
    json.dump([fits[0][0], np.median([seconds for _, seconds in fits])], sys.stdout)
