"""Buttons that make a file when pressed, and hand it to the browser."""

import asyncio
import base64
import re
from collections.abc import Callable, Sequence
from typing import Any

import param

from cuelab.components.widgets.component import Component, asset

# Given the ending that was asked for: a name for the file, and the work of making it, which is done on a thread
Offer = Callable[[str], tuple[str, Callable[[], bytes]]]


class Download(Component):
    choices = param.List(doc="The label and the file ending of each button.")
    lead = param.String(doc="If set, the buttons are small, and this names what they save.")

    _esm = asset("download.js")
    _stylesheets = [asset("download.css")]  # noqa: RUF012

    def __init__(self, offer: Offer, choices: Sequence[tuple[str, str]], **params: Any) -> None:
        super().__init__(
            choices=[list(choice) for choice in choices], **{"sizing_mode": None, "css_classes": ["files"]} | params
        )
        self._offer, self._making = offer, False

    @classmethod
    def small(cls, offer: Offer, what: str, endings: Sequence[str]) -> "Download":
        return cls(offer, [(ending.upper(), ending) for ending in endings], lead=what, css_classes=["corner"])

    async def _handle_msg(self, ending: Any) -> None:
        if self._making or ending not in [each for _, each in self.choices]:
            return
        self._making = True
        try:
            title, make = self._offer(ending)
            content = base64.b64encode(await asyncio.to_thread(make)).decode()
            name = "-".join(re.findall(r"\w+", title.lower()))[:60] or "cuelab"
            self._send_msg({"name": f"{name}.{ending}", "content": content})
        except ValueError as error:
            self._send_msg({"problem": str(error)})
        finally:
            self._making = False
