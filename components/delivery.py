"""A repair to Panel 1.9, which now and then leaves a page's last update unsent.

An update that is queued while an earlier one is being written loses its flag when that write ends. It then waits for
the visitor's next action, so a plot stays stale, or an answer gets no feedback.
"""

from typing import Any

from panel.io import document

_dispatch: Any = getattr(document, "_dispatch_msgs", None)


async def _dispatch_all(doc: Any) -> None:
    if doc in document._WRITE_MSGS:
        document._WRITE_BLOCK[doc] = True
    await _dispatch(doc)


def deliver_every_update() -> None:
    if hasattr(document, "_WRITE_MSGS"):  # 1.11 has another queue, without the fault
        document._dispatch_msgs = _dispatch_all
