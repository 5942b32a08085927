"""Waiting time and memory, as a user meets them."""

import threading
import timeit
from contextlib import contextmanager, suppress

import psutil


def seconds(job, repeats=3):
    """The least of several tries, after one that may compile."""
    job()
    return min(timeit.repeat(job, number=1, repeat=repeats))


@contextmanager
def peak_memory(row, process=None):
    """Puts in `row` the most that the process holds while the block lasts."""
    process = process or psutil.Process()
    done, sizes = threading.Event(), [process.memory_info().rss]

    def watch():
        with suppress(psutil.Error):
            while not done.wait(0.01):
                sizes.append(process.memory_info().rss)

    threading.Thread(target=watch, daemon=True).start()
    try:
        yield
    finally:
        done.set()
        row["peak_mb"] = max(sizes) / 1e6
