"""Waiting time, as a user meets it."""

import timeit


def seconds(job, repeats=3):
    """The least of several tries, after one that may compile."""
    job()
    return min(timeit.repeat(job, number=1, repeat=repeats))
