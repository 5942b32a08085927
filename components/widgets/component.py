"""The base of cuelab's own small controls. Their scripts set text with `textContent`, so users' text stays text."""

from typing import Any

from panel.custom import JSComponent


class Component(JSComponent):
    # Panel waits 50 ms to merge events. `Runner` already merges them, without the wait.
    _debounce = 0

    def __init__(self, **params: Any) -> None:
        super().__init__(**{"margin": 0, "sizing_mode": "stretch_width"} | params)
