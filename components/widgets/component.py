"""The base of cuelab's own small controls. Their scripts set text with `textContent`, so users' text stays text."""

from functools import cache
from pathlib import Path
from typing import Any

from panel.custom import JSComponent
from panel.io.state import set_curdoc


@cache
def asset(name: str) -> str:
    return Path(__file__).with_name(name).read_text(encoding="utf-8")


class Component(JSComponent):
    # Panel waits 50 ms to merge events. `Runner` already merges them, without the wait.
    _debounce = 0

    def _process_bokeh_event(self, doc: Any, event: Any) -> None:
        # Without Panel's count of busy events, which cuelab does not show, and which costs more than an answer does
        with set_curdoc(doc):
            self._process_event(event)

    def __init__(self, **params: Any) -> None:
        super().__init__(**{"margin": 0, "sizing_mode": "stretch_width"} | params)
