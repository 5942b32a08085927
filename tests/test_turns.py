"""Long work can be stopped, and shares the server."""

import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial

import numpy as np
import pytest
from threadpoolctl import threadpool_info, threadpool_limits

import cuelab
from cuelab.components.turns import turn
from cuelab.modelcore import work
from cuelab.modelcore.engine import run

LONG_AGO = time.monotonic() - 60


def test_one_call_to_the_engine_can_be_stopped_part_way(learners, monkeypatch):
    whole, stop, turns = cuelab.predict("cmp", learners), threading.Event(), []

    @contextmanager
    def counted(stop_after):
        yield turns.append(None)
        if len(turns) == stop_after:
            stop.set()

    monkeypatch.setattr(run, "BETWEEN_CHECKS", 1)
    with work.watching(stop=stop, turn=partial(counted, 11)):
        np.testing.assert_array_equal(cuelab.predict("cmp", learners), whole)
        assert len(turns) == len(learners.runs) == 8
        with pytest.raises(work.Cancelled):
            cuelab.predict("cmp", learners)
    assert len(turns) == 11


def test_long_jobs_never_outnumber_the_cores_and_a_quick_one_does_not_queue():
    inside, counts, release = [], [], threading.Event()

    def job(_):
        with turn(LONG_AGO, lambda: True):
            inside.append(None)
            counts.append(len(inside))
            release.wait(30)
            inside.pop()

    with ThreadPoolExecutor(work.CORES + 3) as pool:
        ended = pool.map(job, range(work.CORES + 3))
        while len(counts) < work.CORES:
            time.sleep(0.01)
        with turn(time.monotonic() + 60, lambda: True):
            assert len(inside) == work.CORES
        release.set()
        list(ended)
    assert len(counts) == work.CORES + 3 and max(counts) == work.CORES


def test_a_job_that_nobody_watches_does_no_work_until_it_is_cancelled():
    stop = threading.Event()
    threading.Timer(0.3, stop.set).start()
    with work.watching(stop=stop), pytest.raises(work.Cancelled), turn(LONG_AGO, lambda: False):
        pytest.fail("The job ran")


def test_numpys_threads_are_held_back_during_work_only():
    def threads(_=None):
        return min(each["num_threads"] for each in threadpool_info() if each["user_api"] == "blas")

    with threadpool_limits(2, "blas"):
        assert work.spread(lambda _: (work.spread(threads, [0], ""), threads()), [0, 1], "") == [([1], 1)] * 2
        assert threads() == 2
