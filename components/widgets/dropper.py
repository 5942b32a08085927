"""A place to drop files. They come in pieces, which the server counts, since a browser's own checks can be skipped."""

import base64
from collections.abc import Callable
from typing import Any

import param

from cuelab.components.widgets.component import Component, asset
from cuelab.datasets.reader.limits import Budget
from cuelab.datasets.reader.sources import Upload


class Dropper(Component):
    hint = param.String()

    _esm = asset("dropper.js")
    _stylesheets = [asset("dropper.css")]  # noqa: RUF012

    def __init__(self, received: Callable[[list[Upload]], None], refused: Callable[[str], None], hint: str) -> None:
        super().__init__(hint=hint)
        self._received, self._refused = received, refused
        self._begin()

    def _begin(self) -> None:
        self._files: dict[str, bytearray] = {}
        self._budget = Budget()

    def _handle_msg(self, message: Any) -> None:
        try:
            self._take(message)
            self._send_msg({"more": True})
        except (ValueError, KeyError, TypeError) as error:
            self._begin()
            self._send_msg({"more": False})
            self._refused(str(error))

    def _take(self, message: Any) -> None:
        if message["step"] == "begin":
            self._begin()
            self._budget.check("bytes", int(message["bytes"]), "That")
        elif message["step"] == "piece":
            name, piece = str(message["name"])[-300:], base64.b64decode(message["content"])
            self._budget.spend("bytes", len(piece), name)
            if message["first"]:
                self._budget.spend("files", 1, "That")
                if name in self._files:
                    raise ValueError(f"Two files are both named {name}. Choose their folder instead, or rename one.")
                self._files[name] = bytearray()
            self._files[name] += piece
        else:
            uploads = [Upload(name, bytes(content)) for name, content in self._files.items()]
            self._begin()
            self._received(uploads)
