"""Handing callbacks from a job's thread to its page: each one once, and in order."""

import asyncio
import threading
from collections.abc import Callable
from contextvars import Context, ContextVar
from typing import Any

import panel as pn

Callback = Callable[[], None]

_delivered_to_notebook = ContextVar("delivered_to_notebook", default=False)


def served_session() -> Any:
    """Bokeh's context for the visitor whose page is running; None in a notebook or a script."""
    return getattr(pn.state.curdoc, "session_context", None)


class Postbox:
    def __init__(self) -> None:
        self._visit = served_session()
        self._notebook_loop: asyncio.AbstractEventLoop | None = None
        # Until the browser has the page, a callback can be lost, or its changes applied out of order.
        self._opening = threading.Lock()
        self._early: list[Callback] | None = None
        if self._visit and not pn.state.loaded:
            self._early = []
            pn.state.onload(self._catch_up)

    @property
    def page_is_opening(self) -> bool:
        return self._early is not None

    def connect(self) -> bool:
        """Called before each job: is there a live page to post to? A script or a notebook's cell has none."""
        if self._visit:
            return True
        live = bool(pn.state.curdoc) or _delivered_to_notebook.get()
        self._notebook_loop = asyncio.get_running_loop() if live else None
        return live

    def post(self, callback: Callback) -> None:
        with self._opening:
            if self._early is not None:
                self._early.append(callback)
                return
        # In an empty context, so that the page's own work does not queue for the cores, or stop, with the job.
        if self._visit:
            Context().run(self._to_server, callback)
        elif self._notebook_loop:
            self._notebook_loop.call_soon_threadsafe(_in_notebook, callback, context=Context())
        else:
            callback()

    def _to_server(self, callback: Callback) -> None:
        # Bokeh allows add_next_tick_callback from any thread, but loses one that comes while Panel is sending
        # changes. The document's lock keeps the two apart.
        session = self._visit.session
        if session and not session.destroyed:
            loop = getattr(session._loop, "asyncio_loop", session._loop)
            adding = self._visit.with_locked_document(lambda document: document.add_next_tick_callback(callback))
            asyncio.run_coroutine_threadsafe(adding, loop)

    def _catch_up(self) -> None:
        with self._opening:
            early, self._early = self._early or [], None
        for callback in early:
            callback()


def _in_notebook(callback: Callback) -> None:
    _delivered_to_notebook.set(True)
    callback()
