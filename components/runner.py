"""Work for a page, kept off the server's one event loop so that it never holds up another visitor."""

import asyncio
import logging
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future, wait
from contextlib import suppress
from contextvars import ContextVar
from functools import partial
from typing import Any, NamedTuple

import panel as pn

from cuelab.components.turns import turn
from cuelab.components.widgets.status import Status
from cuelab.modelcore import work

PATIENCE = 0.3  # seconds before a job is named, with its progress
FIRST_WAIT = 0.05  # a job this quick is part of the page as first sent, which spares the browser a second drawing
CROWD = 3  # with more visitors than this, a job leaves one core to the others

_visitors: set[str] = set()
_after_a_job = ContextVar("after_a_job", default=False)


class Request(NamedTuple):
    job: Callable[[], Any]
    show: Callable[[Any], None]
    label: str
    failed: Callable[[], None]
    stop: threading.Event


class Runner:
    """One job at a time, on a thread. Only the newest request waits behind it, so the last value always wins.

    A job that a script or a notebook's cell starts runs at once, so that what is then displayed is complete.
    """

    def __init__(self, status: Status, cancellable: bool = False) -> None:
        self._status, self._cancellable = status, cancellable
        self._running: Request | None = None
        self._waiting: Request | None = None
        self._reported = 0.0
        self._on_page: Callable[[Callable[[], None]], Any] = lambda callback: callback()
        self._document = pn.state.curdoc if pn.state.curdoc and pn.state.curdoc.session_context else None
        self._context: Any = getattr(self._document, "session_context", None)
        if self._document:
            _visitors.add(self._document.session_context.id)
            self._document.on_session_destroyed(self._left)
        # Until the browser has the page, a callback can be lost, or its changes applied out of order.
        self._opening = threading.Lock()
        self._early: list[Callable[[], None]] | None = None
        if self._document and not pn.state.loaded:
            self._early = []
            pn.state.onload(self._catch_up)

    def _left(self, context: Any) -> None:
        _visitors.discard(context.id)
        self.cancel()

    @property
    def busy(self) -> bool:
        return self._running is not None

    def submit(
        self,
        job: Callable[[], Any],
        show: Callable[[Any], None],
        label: str = "Working",
        interrupt: bool = False,
        failed: Callable[[], None] = lambda: None,
    ) -> None:
        """Run `job` on a thread, then `show` its result on the page. `job` must not touch the page."""
        if interrupt:
            self.cancel()
        self._waiting = Request(job, show, label, failed, threading.Event())
        self._start()

    def cancel(self) -> None:
        self._waiting = None
        if self._running:
            self._running.stop.set()

    def post(self, callback: Callable[[], None]) -> None:
        """From a job: have the page call `callback`."""
        with self._opening:
            if self._early is not None:
                self._early.append(callback)
                return
        self._on_page(callback)

    def _to_document(self, callback: Callable[[], None]) -> None:
        assert self._document
        with suppress(AttributeError, RuntimeError):  # the visitor has left
            self._document.add_next_tick_callback(callback)

    def _to_notebook(self, loop: asyncio.AbstractEventLoop, callback: Callable[[], None]) -> None:
        def hand_over() -> None:
            _after_a_job.set(True)  # for this callback only, which has its own context
            callback()

        loop.call_soon_threadsafe(hand_over)

    def _watched(self) -> bool:
        session = self._context and self._context.session
        return not session or session.connection_count > 0

    def _catch_up(self) -> None:
        with self._opening:
            early, self._early = self._early or [], None
        for callback in early:
            callback()

    def _start(self) -> None:
        if self._running or not self._waiting:
            return
        request = self._running = self._waiting
        self._waiting, self._reported = None, time.monotonic()
        self._status.set_busy(self, True)
        if not self._document and not pn.state.curdoc and not _after_a_job.get():
            self._on_page = lambda callback: callback()
            self._run(request)()
            return
        # A served page's callbacks may run on a thread with no event loop, so only a notebook's loop is asked for.
        self._on_page = self._to_document if self._document else partial(self._to_notebook, asyncio.get_running_loop())
        slow = threading.Timer(PATIENCE, self.post, [partial(self._report, request, request.label, 0.0)])
        ending: Future[Callable[[], None]] = Future()

        def run() -> None:
            slow.start()
            ending.set_result(self._run(request))
            slow.cancel()

        threading.Thread(target=run, daemon=True).start()
        if self._early is not None and wait([ending], FIRST_WAIT).done:
            ending.result()()
        else:
            ending.add_done_callback(lambda ended: self.post(ended.result()))

    def _run(self, request: Request) -> Callable[[], None]:
        """Do the job, and give back what the page must then do."""

        def report(label: str, share: float) -> None:
            if time.monotonic() - self._reported > PATIENCE:
                self._reported = time.monotonic()
                self.post(partial(self._report, request, label, share))

        result, problem = None, ""
        try:
            workers = max(work.CORES - 1, 1) if len(_visitors) > CROWD else None
            own_turn = partial(turn, time.monotonic(), self._watched)
            with work.watching(report=report, stop=request.stop, workers=workers, turn=own_turn):
                result = request.job()
        except work.Cancelled:
            pass
        except ValueError as error:  # the library's messages are written for users
            problem = str(error)
        except Exception as error:
            logging.getLogger("cuelab").exception("A job failed")
            problem = f"Something went wrong in cuelab ({type(error).__name__}). The server's log has the details."
        return partial(self._finish, request, result, problem)

    def _report(self, request: Request, label: str, share: float) -> None:
        if self._running is request:
            self._status.working(self, label, share, self.cancel if self._cancellable else None)

    def _finish(self, request: Request, result: Any, problem: str) -> None:
        self._running, stopped = None, request.stop.is_set()
        try:
            self._status.finished(self, "" if stopped else problem)
            if not problem and not stopped:
                request.show(result)
            elif not self._waiting:
                request.failed()
        finally:
            self._start()
            self._status.set_busy(self, self.busy)
