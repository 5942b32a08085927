"""Long work: spreading it over cores, reporting progress, and cancelling it."""

import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar, copy_context
from dataclasses import dataclass, field, replace
from typing import Any, TypeVar

import joblib
from tqdm import tqdm

Item = TypeVar("Item")
Result = TypeVar("Result")


class Cancelled(Exception):
    """The work was stopped on request."""


@dataclass(frozen=True)
class Watcher:
    report: Callable[[str, float], None] | None = None  # a label, and the share done; None draws a progress bar
    stop: threading.Event = field(default_factory=threading.Event)
    workers: int | None = None


_watcher: ContextVar[Watcher | None] = ContextVar("watcher", default=None)


def _current() -> Watcher:
    return _watcher.get() or Watcher()


@contextmanager
def watching(**changes: Any) -> Iterator[None]:
    """Set where the work inside reports, what stops it, and how many cores it may use. See `Watcher`."""
    token = _watcher.set(replace(_current(), **{name: value for name, value in changes.items() if value is not None}))
    try:
        yield
    finally:
        _watcher.reset(token)


def checkpoint() -> None:
    watcher = _watcher.get()
    if watcher and watcher.stop.is_set():
        raise Cancelled


@contextmanager
def progress(label: str) -> Iterator[Callable[[float], None]]:
    """Gives a function to call with the share done. A bar appears only if the work lasts."""
    report = _current().report
    if report:
        report(label, 0.0)
        yield lambda share: report(label, share)
        return
    layout = "{desc} {percentage:3.0f}%|{bar}| {elapsed}<{remaining}"
    # A text bar needs no widget package. A notebook is no terminal, but redraws a line just as well.
    where: dict[str, Any] = {"file": sys.stdout} if "ipykernel" in sys.modules else {"disable": None}
    with tqdm(total=1.0, desc=label, delay=2, leave=False, bar_format=layout, **where) as bar:
        yield lambda share: bar.update(share - bar.n)


def in_turn(function: Callable[[Item], Result], items: Sequence[Item], label: str) -> list[Result]:
    """`function` of each item, one after another, with the progress inside each folded into one figure."""
    finished: list[Result] = []
    with progress(label) as advance, watching(report=lambda _, share: advance((len(finished) + share) / len(items))):
        for item in items:
            checkpoint()
            finished.append(function(item))
            advance(len(finished) / len(items))
    return finished


def spread(function: Callable[[Item], Result], items: Sequence[Item], label: str) -> list[Result]:
    """`function` of each item, on all cores, or on the cluster named by `joblib.parallel_config`."""
    watcher = _current()
    workers = min(len(items), joblib.effective_n_jobs(watcher.workers or -1))
    backend, _ = joblib.parallel.get_active_backend(prefer="threads")
    abandoned = threading.Event()
    inner = Watcher(report=lambda label, share: None, stop=_Either(watcher.stop, abandoned), workers=1)

    def here(item: Item) -> Result:
        _watcher.set(inner)
        return function(item)

    results: Iterator[Result]
    if not getattr(backend, "uses_threads", False):
        results = joblib.Parallel(-1, return_as="generator")(joblib.delayed(_quietly)(function, item) for item in items)
    elif workers > 1:
        pool = joblib.Parallel(workers, prefer="threads", return_as="generator")
        results = pool(joblib.delayed(copy_context().run)(here, item) for item in items)
    else:
        results = (copy_context().run(here, item) for item in items)
    finished = []
    try:
        with progress(label) as advance:
            for result in results:
                checkpoint()
                finished.append(result)
                advance(len(finished) / len(items))
    finally:
        abandoned.set()  # after Ctrl-C or an error, the other threads stop too
    return finished


def _quietly(function: Callable[[Item], Result], item: Item) -> Result:
    with watching(report=lambda label, share: None, workers=1):
        return function(item)


class _Either(threading.Event):
    def __init__(self, *events: threading.Event) -> None:
        super().__init__()
        self._events = events

    def is_set(self) -> bool:
        return any(event.is_set() for event in self._events)
